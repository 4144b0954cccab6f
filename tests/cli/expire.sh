# expire: the rules, the options, and what follows an article out.
. tests/lib/expire.sh

test_each_link_goes_by_its_own_group() {
	new_site fir a.one b.two
	rules 'a x 1 -' 'all x 5 -'
	article x a.one,b.two | rnews
	exits 0 expire -n "$(day 0.9)"
	same "$(spool)" 'a/one/1 b/two/1'
	exits 0 expire -n "$(day 2)"
	same "$(cat out err)" '' 'what cron would mail'
	same "$(spool)" b/two/1
	same "$(cut -f 3 "$NEWSCTL/history")" '#.one/1 b.two/1'
	same "$(marks a.one), $(marks b.two)" '1 2, 1 1'
	same "$(overview a/one), $(overview b/two)" ', 1'
	exits 0 newscheck
	exits 0 expire -n "$(day 6)"
	same "$(spool)$(overview b/two)" ''
	exits 0 newscheck
	article x a.one,b.two | rnews
	has '<x@test> duplicate' "$NEWSCTL/log"
	article y a.one | rnews
	same "$(spool)" a/one/2
}

test_moderated_and_unmoderated() {
	new_site fir a.open a.mod:m b.open b.mod:m
	rules 'a m 1 -' 'b u 1 -' 'all x never -'
	article x a.open,a.mod,b.open,b.mod 'Approved: ed@example.org' | rnews
	expire -n "$(day 2)"
	same "$(spool)" 'a/open/1 b/mod/1'
}

test_expires_dates_within_bounds() {
	new_site fir a
	rules '/bounds/ x 2-3-30 -' 'all x 10 -'
	article past a "Expires: $(date_on -5)" | rnews
	article soon a "Expires: $(date_on 4)" | rnews
	article plain a | rnews
	article later a "Expires: $(date_on 20)" | rnews
	article greedy a "Expires: $(date_on 900)" | rnews
	article unreadable a 'Expires: whenever' | rnews
	for step in '1:1 2 3 4 5 6' '3:2 3 4 5 6' '5:3 4 5 6' '11:4 5' 21:5 31:; do
		expire -n "$(day "${step%:*}")"
		same "$(overview a)" "${step#*:}" "day ${step%:*}"
		same "$(spool | sed 's,a/,,g')" "${step#*:}" "day ${step%:*}"
	done
}

test_low_mark_stops_at_what_stays() {
	new_site fir a
	echo 'a 0000099998 99999 y' >"$NEWSCTL/active"
	rules 'all x 1 -'
	article x a | rnews
	article stays a "Expires: $(date_on 9)" | rnews
	article z a | rnews
	expire -n "$(day 2)"
	same "$(marks a)" '100001 100000'
	same "$(overview a)" 100000
	exits 0 newscheck
}

test_nothing_goes_without_a_rule() {
	new_site fir a b
	article x a,b "Expires: $(date_on 1)" | rnews
	exits 0 expire -n "$(day 9999)"
	same "$(spool)$(cat out err)" 'a/1 b/1'
	rules 'a x 1 -'
	exits 0 expire -n "$(day 9999)"
	has 'no rule covers b, so it is kept' err
	same "$(spool)" b/1
}

test_bad_rules_delete_nothing() {
	new_site fir a
	article x a | rnews
	for rule in 'b x 7' 'b q 7 -' 'b x 7days -' 'b x 9-3 -' 'b.* x 7 -' \
	    'b x 7 old' 'b x 7 @' "b x 7 $NEWSARTS"; do
		rules 'a x 0 -' "$rule"
		exits 78 expire -c
		has "^expire: $NEWSCTL/explist:2: " err
		exits 78 expire
		has 'explist:2: ' err
		same "$(spool)" a/1 "$rule"
	done
	same "$(lines "$NEWSCTL/errlog")" 8
	exits 78 expire missing
	has 'no file missing' err
}

test_check_changes_nothing() {
	new_site fir a
	article x a | rnews
	rules 'all x 0 -'
	exits 0 expire -c
	same "$(spool)$(cat out err)" a/1
	exits 0 expire -c "$TOP/conf/explist"
	rules "all x 0 $T/nowhere"
	exits 78 expire -c
	has 'explist:1: there is no directory' err
}

test_check_finds_a_rule_that_comes_too_late() {
	new_site fir a local.talk
	rules 'all x 7 -' 'local x never -'
	exits 0 expire -c
	has 'explist:2: never used for local, which line 1 takes' err
	same "$(lines err)" 1
	rules 'local x never -' 'a,!a.b x 1 -' 'a x 2 -' 'all m 3 -' 'all x 7 -'
	exits 0 expire -c
	same "$(cat err)" ''
}

test_dry_run_lists_what_the_real_one_removes() {
	new_site fir a b c
	mkdir old
	rules 'a x 1 -' "b x 1 $T/old" 'all x 9 -'
	article x a,b,c | rnews
	article y a | rnews
	snapshot >before
	exits 0 expire -t -C -n "$(day 2)"
	same "$(cat out)" "remove a/1 <x@test>
remove a/2 <y@test>
remove b/1 <x@test> (archived in $T/old)"
	snapshot | cmp - before
	absent old/b
	expire -n "$(day 2)"
	same "$(spool)" c/1
}

test_sums_by_rule() {
	new_site fir a b
	article x a,b | rnews
	article y a | rnews
	x=$(($(wc -c <"$(as_spool)/a/1"))) y=$(($(wc -c <"$(as_spool)/a/2")))
	printf '# Mine.\na x 0 -\nb x 0 -\nall x 0 -\n' >mine
	exits 0 expire -v mine
	has "^line 2, a: 2 articles, $((x + y)) bytes" out
	has "^line 3, b: 1 article, $x bytes" out
	has '^line 4, all: 0 articles, 0 bytes' out
	has "^removed: 3 articles, $((x + x + y)) bytes" out
}

test_a_quiet_night_writes_nothing() {
	new_site fir a b
	rules '/expired/ x 30 -' 'a x 0 -' 'all x 9 -'
	articles 20 a,b | rnews
	expire
	find "$NEWSCTL" "$NEWSARTS" -exec touch -t 200101010000 {} +
	touch -t 200201010000 stamp
	exits 0 expire -n "$(day 1)"
	same "$(find "$NEWSCTL" "$NEWSARTS" -newer stamp)$(cat out err)" ''
}

test_opens_no_article() { # on files
	new_site fir a
	rules 'all x 0 -'
	articles 3 a | rnews
	unprivileged
	chmod 0 "$NEWSARTS"/a/[123]
	exits 0 expire -v
	same "$(spool)" ''
}

test_a_removed_group_goes() {
	new_site fir a.gone a.gone.child b.gone
	rules 'a.gone.child x 9 -' 'all x 1 -'
	article x a.gone,a.gone.child,b.gone | rnews
	newsgroup remove a.gone
	newsgroup remove b.gone
	exits 0 expire -n "$(day 2)"
	absent "$NEWSARTS/b/gone" "$NEWSARTS/a/gone/.overview"
	same "$(spool)" a/gone/child/1
	exits 0 newscheck
}

test_trouble_in_one_group_stops_no_other() { # on files
	for mode in 555 000; do
		new_site "fir$mode" a b c
		rules 'all x 0 -'
		article x a,b,c | rnews
		unprivileged
		chmod $mode "$NEWSARTS/b"
		exits 75 expire -v
		has '/b(/.*)?: Permission denied' err
		has '^removed: 2 articles' out
		same "$(cut -f 3 "$NEWSCTL/history")" '#/1 b/1 #/1' "mode $mode"
		same "$(overview a)$(overview c)" ''
		chmod 755 "$NEWSARTS/b"
		exits 0 expire
		same "$(spool)$(overview b)" ''
	done
}

test_finishes_what_a_killed_run_began() { # on files
	new_site fir a
	rules 'all x 0 -'
	articles 3 a | rnews
	rm "$NEWSARTS/a/1" "$NEWSARTS/a/2"
	echo stump >"$NEWSARTS/a/.overview.new"
	article stays a "Expires: $(date_on 9)" | rnews
	exits 0 expire
	same "$(overview a), $(marks a)" '4, 4 4'
	exits 0 newscheck
}

# The first run may have been killed between its marks and their sync.
test_a_second_run_syncs_history() {
	need strace
	strace -o /dev/null true 2>/dev/null || skip 'strace cannot trace'
	new_site fir a
	article x a | rnews
	expire -x x@test
	strace -f -o calls -P "$NEWSCTL/history" expire -x x@test
	has 'sync\(' calls
	rules 'all x 9 -'
	strace -f -o calls -P "$NEWSCTL/history" expire
	has 'sync\(' calls
}

test_take_down() {
	new_site fir a b
	article x a,b | rnews
	article y a | rnews
	rules 'nonsense'
	exits 0 expire -x x@test
	same "$(spool), $(overview a), $(marks b)" 'a/2, 2, 1 2'
	has '!/1 !/1$' "$NEWSCTL/history"
	has ' c <x@test> taken down' "$NEWSCTL/log"
	exits 0 expire -x '<x@test>'
	exits 1 expire -x '<nobody@test>'
	has 'not in history' err
	exits 64 expire -t -x y@test
	article x a,b | rnews
	same "$(spool)" a/2
}

test_bad_days() {
	new_site fir a
	ARTICLE_DATE=garbled article x a | rnews
	expire -n "$(day 99)"
	same "$(find "$NEWSARTS/in.coming/bad" -type f | grep -c .)" 2
	echo 'bad-days 7' | set_conf
	expire -n "$(day 6)"
	expire -t -n "$(day 8)"
	same "$(find "$NEWSARTS/in.coming/bad" -type f | grep -c .)" 2
	exits 0 expire -v -n "$(day 8)"
	has '2 files cleared' out
	same "$(ls "$NEWSARTS/in.coming/bad")" ''
}

test_beside_rnews() {
	new_site fir a b
	rules 'all x 0 -'
	articles 1500 a,b old | rnews
	keep="Expires: $(date_on 9)"
	(for i in $(seq 40); do article "new$i" a,b "$keep" | rnews || exit; done) &
	feeder=$!
	at_exit wait
	for _ in 1 2 3 4 5 6; do expire -C; done
	wait $feeder
	same "$(overview a)" "$(seq 1501 1540 | paste -sd ' ' -)"
	same "$(links), $(marks b), $(lines "$NEWSCTL/history")" '80, 1540 1501, 1540'
	cut -f 1 "$NEWSCTL/history" | newshist -t >states
	same "$(grep -c filed states) $(grep -c expired states)" '40 1500'
	exits 0 newscheck
}

run_cases files packs
