#!/bin/sh
# mkhistory: what it rebuilds, and what it keeps.
# shellcheck source=tests/lib/test.sh
. tests/lib/test.sh

filled_site() {
	new_site here news.misc news.test
	{
		articles 3 news.misc
		article x news.misc,news.test 'Expires: 1 Jan 2040 00:00:00 GMT' |
		    framed
	} >input
	rnews <input
	H=$NEWSCTL/history M=$NEWSARTS/news/misc
	cp "$M/.overview" overview.sound
}

is_sound() {
	exits 0 newscheck
	lacks 'damage|history' out
}

test_usage() {
	exits 64 mkhistory extra
	exits 0 mkhistory --help
	has '^usage: mkhistory' out
	use_site nowhere
	exits 78 mkhistory
}

test_an_empty_site() {
	new_site here news.misc
	exits 0 mkhistory
	same "$(cat out err "$NEWSCTL/history")" ''
	is_sound
}

test_all_is_rebuilt_from_the_spool_alone() {
	filled_site
	rm "$H"* "$M/.overview"
	printf 'news.misc 0 1 y\nnews.test 0 1 y\n' >"$NEWSCTL/active"
	TZ=UTC0 touch -t 200109090146.40 "$M/4"
	exits 0 mkhistory -v
	has 'files adopted: 5' out
	has 'high marks raised: 2' out
	same "$(lines "$H")" 4
	has "^<x@test>	1000000000~2208988800~$(($(wc -c <"$M/4")))	[^ ]+ [^ ]+$" "$H"
	cmp "$M/.overview" overview.sound
	is_sound
	rnews <input
	article new news.misc | rnews
	same "$(links)" 6
	has '<new@test>' "$M/5"
}

test_what_history_knew_is_kept() {
	filled_site
	sed 's/^\(<a[12]@test>.\)[0-9]*~-\(~[0-9]*\)/\1500~600\2~imported/' "$H" >old
	printf '<gone@test>\t7~-~9\t#ews.misc/9\n<no@test>\t8~-~~refused\n' >>old
	printf '<b@test>\t01/17/95 12:26\tcancelled\n' >>old
	cp old "$H"
	exits 0 mkhistory
	same "$(cat out err)" ''
	cmp old "$H"
	mv "$M/1" "$M/7"
	mkhistory
	has '^<a1@test>	500~600~[0-9]+~imported	#ews.misc/1 news.misc/7$' "$H"
	is_sound
}

test_overview_is_rebuilt_even_if_it_looks_sound() {
	filled_site
	sed 's/About/Tampered/' overview.sound >"$M/.overview"
	mkhistory
	cmp "$M/.overview" overview.sound
}

test_a_header_longer_than_one_read() {
	new_site here news.misc
	mkdir -p "$NEWSARTS/news/misc"
	{
		awk 'BEGIN { for (i = 0; i < 9000; i++) print "X-Filler: " i }'
		article long news.misc
	} >"$NEWSARTS/news/misc/1"
	mkhistory
	has '^<long@test>' "$NEWSCTL/history"
	is_sound
}

test_the_index_alone() {
	filled_site
	cp "$H" old
	rm "$H.db" "$M/.overview" "$M/1"
	exits 0 mkhistory -i
	present "$H.db"
	absent "$M/.overview"
	cmp old "$H"
	exits 1 newscheck
	lacks index out
}

test_a_failure_midway_is_finished_by_the_next_run() {
	filled_site
	head -c 230 "$M/4" >stump
	cat stump >"$M/4"
	mkdir "$H.new"
	exits 75 mkhistory
	rmdir "$H.new"
	mkhistory
	lacks '<x@' "$H"
	has '<x@test>' "$NEWSARTS"/in.coming/bad/*
	is_sound
}

# Each link of x is cut off, a1 is missing, a2 has no line, and history is torn.
damaged_site() {
	rm -rf here
	filled_site
	head -c 230 "$M/4" >stump
	cat stump >"$M/4"
	rm "$M/1"
	grep -v '^<a2@' "$H" >old
	printf '<torn' | cat old - >"$H"
}

test_a_kill_at_any_step_is_finished_by_the_next_run() {
	need strace
	strace -o /dev/null true || skip 'strace cannot trace here'
	for call in 'rename.*' unlinkat 'f.*sync' 'p?write.*'; do
		nth=1
		while damaged_site && ! strace -o trace -e trace="/^$call\$" \
		    -e inject="/^$call\$:signal=KILL:when=$nth" mkhistory; do
			has 'killed by SIGKILL' trace
			mkhistory
			is_sound
			same "$(cut -f1,3 "$H" | sort | xargs)" \
			    '<a1@test> #ews.misc/1 <a2@test> news.misc/2 <a3@test> news.misc/3'
			same "$(links)" 2
			has '<x@test>' "$NEWSARTS"/in.coming/bad/*
			has '^<torn' "$H.rejects"
			nth=$((nth + 1))
		done
		[ $nth -gt 1 ] || fail "no kill at $call"
	done
}

test_it_waits_for_expire() {
	need flock
	filled_site
	flock "$NEWSCTL/LOCKexpire" sh -c ': >held; sleep 0.5; : >done' &
	await test -f held
	mkhistory
	present "done"
	wait
}

run_cases
