# Whatever stops newsindex, at whichever call, loses nothing but work.
. tests/lib/search.sh

# sweep FAULT JOB...: from the saved site, for each call that changes the disk.
sweep() {
	fault=$1 call=$((1 + ${SEED:-1} % ${ONE_IN:-1})) tried=0
	shift
	while :; do
		rm -rf fir
		cp -a saved fir
		status=0
		faulty -f "$fault" -n $call "$T/fir" trace "$@" >said 2>&1 || status=$?
		[ $status -ne 124 ] || break
		case $fault:$status in
		kill:137 | torn:137 | *:0 | *:75) ;;
		*) fail "$fault at $call: exit $status: $(cat said)" ;;
		esac
		same "$(found text)" "$want" "after $fault at $call"
		exits 0 newsindex -e
		same "$(found text)" "$want" "once mended, after $fault at $call"
		! grep -aq qxjkw "$NEWSARTS"/words.d/* || fail "a word is left, after $fault at $call"
		call=$((call + ${ONE_IN:-1})) tried=$((tried + 1))
	done
	[ $tried -gt 0 ] || fail 'no fault was tried'
}

test_a_first_run_is_stopped_anywhere() {
	search_site a
	articles 3 a | rnews
	want='a1 a2 a3'
	cp -a fir saved
	for fault in kill torn enospc+; do sweep $fault newsindex -s 2; done
}

test_erasing_is_stopped_anywhere() {
	search_site a control
	echo 'cancels all' | set_conf
	saying bad 'text yqxjkw'
	articles 2 a | rnews
	newsindex -s 2
	(ARTICLE_BODY=no && article c a 'Control: cancel <bad@test>') | rnews
	articles 1 a b | rnews
	want='a1 a2 b1'
	cp -a fir saved
	for fault in kill torn enospc+; do sweep $fault newsindex -e -s 2; done
}

run_cases
