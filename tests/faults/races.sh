# Every use of threads, under ThreadSanitizer, in a build of its own.
. tests/faults/site.sh
. tests/lib/web.sh

sanitized() {
	echo 'int main(void) { return 0; }' >probe.c
	# Older runtimes cannot live with the address randomization of newer kernels.
	{ ${CC:-cc} -fsanitize=thread probe.c -o probe && setarch -R ./probe; } ||
		skip 'ThreadSanitizer does not work here'
	make -s -C "$TOP" B="$B/tsan" CFLAGS='-O1 -g -fsanitize=thread' >/dev/null
	export TSAN_OPTIONS="log_path=$T/race"
}

watch() {
	program=$1
	shift
	setarch -R "$B/tsan/bin/$program" "$@" || fail "$program $*: $(cat "$T"/race.*)"
}

test_no_data_race() {
	sanitized
	lay_out
	groups=$(seq -f 'w.g%g' 30)
	# shellcheck disable=SC2086
	BARRIER=fsync make_site a.b c.d $groups
	sed -i 's/ 500 / 50000 /' "$NEWSCTL/batchparms"
	echo 'all x 1 -' >"$NEWSCTL/explist"
	# Three trays, with both threads setting parts aside.
	echo 'max-article 2k' >>"$NEWSCTL/news.conf"
	for group in $groups; do
		articles 300 "$group,a.b" "$group."
		ARTICLE_DATE=never article "unfit$group" a.b | framed
		ARTICLE_BODY=$(seq 1000) article "large$group" a.b | framed
	done >"$T/batch"
	gzip <"$T/batch" | watch rnews
	same "$(links)" 18000 links
	watch rnews "$T/batch"
	watch batcher
	same "$(grep -c '^#! rnews' "$FAR/elm")" 9000 'articles sent'
	watch newsimport "$NEWSARTS/w" >"$T/imported"
	watch mkhistory
	watch newscheck
	watch expire -C -n $((NOW + 9 * DAY))
	same "$(links)" 0 links

	# A failure in one thread must stop the others cleanly.
	for group in $groups; do articles 20 "$group" "more$group."; done >"$T/batch"
	for point in 20 200 900; do
		exits 75 setarch -R faulty -f eio -n $point "$T/disk" "$T/trace" \
		    "$B/tsan/bin/rnews" "$T/batch"
	done
	absent "$T"/race.*
}

test_no_data_race_in_search_and_the_web() {
	need_web
	sanitized
	new_site here a.b c.d
	articles 2000 a.b,c.d x | rnews
	watch newsindex
	reply late a.b x1 | rnews
	setarch -R "$B/tsan/bin/newsweb" -g all -l 127.0.0.1:0 >web.out &
	WEB_SERVER=$!
	at_exit stop_web
	await grep -q listening web.out
	WEB=$(sed -n 's|^listening on \(.*\)/$|\1|p' web.out)
	for _ in 1 2 3 4 5 6 7 8; do
		for path in / /g/a.b/ /g/c.d/feed.atom /id/late@test /id/x1@test/thread '/search?q=text'; do
			printf 'url = "%s"\noutput = /dev/null\n' "$WEB$path"
		done
	done | fetch --parallel --parallel-immediate --parallel-max 8 -w '%{http_code}\n' -K - >codes
	stop_web || fail "$(cat "$T"/race.*)"
	# Under the sanitizer a page may run out of time.
	same "$(grep -v 503 codes | sort -u)" 200
	absent "$T"/race.*
}

run_cases
