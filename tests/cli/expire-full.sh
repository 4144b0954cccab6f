# expire: on a disk with no free block.
. tests/lib/expire.sh

test_whole_site_on_a_full_disk() {
	small_disk "$T/fir" 2m
	new_site fir a b
	rules 'a x 0 -' 'all x 9 -'
	articles 100 a | rnews
	article stays a "Expires: $(date_on 9)" | rnews
	rm -f "$NEWSCTL"/history.*
	fill fir
	exits 0 expire
	same "$(spool), $(overview a), $(marks a)" 'a/101, 101, 101 101'
	article new b | rnews
	exits 0 newscheck
}

test_filled_by_rnews_in_mid_commit() { # on files
	small_disk "$T/fir" 2m
	new_site fir a b
	rules 'a x 0 -' 'all x 9 -'
	articles 300 a | rnews
	articles 300 b new >input
	exits 75 rnews <input
	fill fir
	exits 0 expire
	same "$(spool)" ''
	rm fir/filler
	rnews <input
	same "$(links), $(lines "$NEWSARTS/b/.overview")" '300, 300'
	exits 0 newscheck
}

commit_is_pending() {
	[ "$(links)" -gt 20 ] && head -n 1 "$NEWSCTL/journal" | grep -q ' L '
}

test_filled_after_rnews_was_killed_in_mid_commit() {
	need strace
	strace -o /dev/null true 2>/dev/null || skip 'strace cannot trace'
	small_disk "$T/fir" 2m
	new_site fir a b
	rules 'a x 0 -' 'all x 9 -'
	articles 20 a | rnews
	articles 20 b new >input
	strace -f -o /dev/null -P "$NEWSCTL/history" -e trace=write,writev \
	    -e inject=write,writev:signal=KILL rnews <input || :
	commit_is_pending || fail 'rnews was not stopped within its commit'
	fill fir
	exits 0 expire
	same "$(spool)" ''
	rnews <input
	same "$(links)" 20
	exits 0 newscheck
}

test_only_history_is_on_the_full_disk() {
	small_disk "$T/fir/ctl" 1m
	new_site fir a
	rules '/expired/ x 1 -' 'all x 0 -'
	articles 200 a | rnews
	fill fir/ctl
	exits 0 expire -n "$(day 3)"
	has 'left to be compacted when there is room' err
	same "$(spool), $(grep -c '#/' "$NEWSCTL/history")" ', 200'
	absent "$NEWSCTL/history.new" "$NEWSCTL/reach"
	exits 75 expire -C
	rm fir/ctl/filler
	exits 0 expire -n "$(day 3)"
	# The IDs themselves are too young to be forgotten.
	lacks '#/' "$NEWSCTL/history"
	same "$(lines "$NEWSCTL/history")" 200
}

test_no_room_for_the_index() {
	small_disk "$T/fir/ctl" 2m
	new_site fir a
	article first a | rnews
	awk 'BEGIN { for (i = 0; i < 30000; i++) print "<old" i "@test>\t1~-" }' >>"$NEWSCTL/history"
	rm "$NEWSCTL"/history.db*
	head -c 100000 "$NEWSCTL/history" >fir/ctl/room
	fill fir/ctl
	rm fir/ctl/room
	{ articles 3 a old && articles 2 a new; } | exits 0 rnews -v
	has ' 2 filed.* 3 duplicate' out
	absent "$NEWSCTL/history.db" "$NEWSCTL/history.db.new"
}

test_too_little_freed_for_a_new_overview() { # on files
	small_disk "$T/fir" 2m
	new_site fir a
	rules 'all x 9 -'
	article first a "Expires: $(date_on 1)" | rnews
	articles 200 a | rnews
	fill fir
	exits 75 expire -n "$(day 2)"
	absent "$NEWSARTS/a/1" "$NEWSARTS/a/.overview.new"
	same "$(lines "$NEWSARTS/a/.overview"), $(marks a)" '201, 201 2'
	rm fir/filler
	exits 0 expire -n "$(day 2)"
	same "$(lines "$NEWSARTS/a/.overview")" 200
	exits 0 newscheck
}

run_cases files packs
