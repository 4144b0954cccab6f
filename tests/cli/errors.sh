# Rare inputs, unusable files and terminals, across the programs.
. tests/lib/expire.sh

# on_terminal COMMAND: run it, with what the terminal shows in $T/screen.
on_terminal() {
	need_terminal
	SHELL=/bin/sh script -qec "$1" /dev/null </dev/null >"$T/screen"
}

need_terminal() {
	need script
	script -qec true /dev/null </dev/null >/dev/null 2>&1 ||
		skip "script is not util-linux's, or has no terminal to give"
}

CR=$(printf '\r')

test_progress_is_a_share_of_the_work_and_is_wiped() {
	new_site elm a.b
	echo 'oak:all/all:f:' >"$NEWSCTL/sys"
	# The second of three batches takes long enough for progress to show.
	echo "cat >>'$T/sent'; [ \$(grep -c '^Path' '$T/sent') != 2 ] || sleep 1.1" >slow
	echo "oak 1 - batcher nocomp sh $T/slow" >"$NEWSCTL/batchparms"
	articles 3 a.b | rnews
	on_terminal batcher
	has "oak: [0-9]+%$CR +$CR" screen
}

test_progress_is_a_count_where_the_end_is_unknown() {
	mkdir news
	articles 1 a.b >news/1
	articles 1 a.b b >later
	# Only a terminal gets it, so the two runs share the wait.
	slowly='{ sleep 1.5; cat later; } | newsimport -q news -'
	sh -c "$slowly >piped 2>err" &
	on_terminal "$slowly >shown"
	wait $!
	same "$(cat err)" '' 'stderr, when it is a file'
	cmp shown piped
	[ -s screen ] || skip 'newsimport started too late to find the wait long'
	has "articles read: 2$CR +$CR" screen
}

test_rnews_sums_up_on_a_terminal() {
	new_site elm a.b
	articles 2 a.b >input
	on_terminal 'rnews input'
	has '^2 articles: 2 filed' screen
}

# types PASSWORD AGAIN: answer each of newspasswd's prompts once it shows.
types() {
	: >screen
	{
		await grep -q 'New password: ' screen
		echo "$1"
		await grep -q 'Again: ' screen
		echo "$2"
		await grep -q status screen
	} | SHELL=/bin/sh script -qc 'newspasswd ann; s=$?; stty -a; echo status $s' /dev/null >screen
}

test_newspasswd_asks_twice_and_shows_nothing() { # on files
	need_terminal
	new_site elm
	types hidden hiding
	has 'the two differ' screen
	absent "$NEWSCTL/nntp.passwd"
	types hidden hidden
	has '^status 0' screen
	lacks hidden screen
	has ' echo ' screen
	printf 'AUTHINFO USER ann\r\nAUTHINFO PASS hidden\r\n' | nntpd >said
	has '^281 ' said
}

test_output_that_cannot_be_written_is_an_error() {
	[ -c /dev/full ] || skip 'no /dev/full'
	new_site elm a.b
	exits 74 sh -c 'newsgroup list >/dev/full'
	has 'write standard output: No space' err
}

test_options_that_do_not_go_together() {
	new_site elm a.b
	for command in 'expire -t -x a@b' 'expire -c -x a@b' 'expire -x a@b rules' \
	    'expire one two' 'rnews -c' 'rnews -k' 'rnews -U -i' 'rnews -U file' \
	    'newscheck extra' 'mkhistory extra' 'newsinit one two'; do
		# shellcheck disable=SC2086
		exits 64 $command
		has "^usage: ${command%% *}" err
	done
}

test_a_missing_or_bad_site_name() {
	new_site elm a.b
	echo 'elm!oak' >"$NEWSCTL/whoami"
	exits 78 newsgroup list
	has 'whoami:1: bad site name' err
	rm "$NEWSCTL/whoami"
	exits 78 newsgroup list
	has 'there is no .*/whoami' err
}

test_a_garbled_reach_stops_filing() {
	new_site elm a.b
	echo rubbish >"$NEWSCTL/reach"
	articles 1 a.b >input
	exits 75 rnews input
	has 'reach:1: it must read' err
	rm "$NEWSCTL/reach"
	rnews input
	same "$(spool)" a/b/1
}

test_only_old_unfinished_input_is_swept() {
	new_site elm a.b
	rnews -U
	: >"$NEWSARTS/in.coming/.part.new"
	touch -t 202001010000 "$NEWSARTS/in.coming/.part.old"
	rnews -U
	present "$NEWSARTS/in.coming/.part.new"
	absent "$NEWSARTS/in.coming/.part.old"
}

test_newscheck_tells_of_a_pause_and_what_waits() {
	new_site elm a.b
	rnews -U
	: >"$NEWSARTS/in.coming/stop"
	articles 1 a.b | rnews
	exits 0 newscheck
	has 'stop: filing is paused' out err
	has 'input waits \(1 in all\)' out err
}

test_a_refill_reads_a_long_header_to_its_end() {
	new_site elm a.b
	echo 'oak:all/world:f:' >"$NEWSCTL/sys"
	long="X-Long: $(awk 'BEGIN { while (n++ < 2000) printf "\n %060d", n }')"
	article near a.b "$long" 'Distribution: local' | rnews
	article far a.b "$long" | rnews
	batcher -d oak
	batcher -r 1d oak
	same "$(cut -d ' ' -f 1 "$NEWSARTS/out.going/oak/togo")" a/b/2
}

test_a_new_group_starts_above_files_that_are_there() { # on files
	new_site elm a.b
	mkdir -p "$NEWSARTS/a/c"
	article old a.c >"$NEWSARTS/a/c/41"
	newsgroup add a.c
	same "$(marks a.c)" '41 41'
}

test_expire_does_not_list_what_it_would_spare() {
	new_site elm a.b a.c
	echo 'oak:a.b/all:f:' >"$NEWSCTL/sys"
	rules 'all x 1 -'
	{ articles 1 a.b; articles 1 a.c c; } | rnews
	exits 0 expire -t -n "$(day 2)"
	has 'a[./]c/1' out
	lacks 'a[./]b/1' out
	has '^1 spared, still queued for oak' out
}

test_expire_does_not_archive_what_it_spares() {
	new_site elm a.b
	mkdir old
	rules "all x 1 $T/old"
	articles 1 a.b | rnews
	echo 'oak:a.b/all:f:' >"$NEWSCTL/sys"
	articles 1 a.b queued | rnews
	expire -n "$(day 2)"
	same "$(spool)" a/b/2
	same "$(find old -type f)" old/a/b/1
}

test_expire_takes_links_that_history_has_out_of_order() {
	new_site elm a.b
	rules 'all x 1 -'
	articles 3 a.b | rnews
	{
		grep -v '^<' "$NEWSCTL/history" || :
		grep '^<' "$NEWSCTL/history" | sort -r
	} >reversed
	mv reversed "$NEWSCTL/history"
	expire -n "$(day 2)"
	same "$(spool)$(overview a/b)" ''
	same "$(marks a.b)" '3 4'
}

test_a_take_down_is_summed_up() {
	new_site elm a.b a.c
	article one a.b,a.c | rnews
	exits 0 expire -v -x one@test
	same "$(cat out)" '<one@test>: 2 removed'
}

test_newscontrol_goes_past_articles_that_are_gone_or_replaced() { # on files
	new_site elm a.b
	echo 'all all n nq' >"$NEWSCTL/controlperm"
	for id in gone replaced garbled; do
		article $id a.b "Control: newgroup a.$id" 'Approved: boss' | rnews
	done
	rm "$NEWSARTS/control/1"
	article other a.b >"$NEWSARTS/control/2"
	echo rubbish >"$NEWSARTS/control/3"
	exits 0 newscontrol
	has '<gone@test>.*the article is gone' "$NEWSCTL/log"
	has '<replaced@test>.*another article is in its place' "$NEWSCTL/log"
	same "$(grep -c '<garbled@test>' "$NEWSCTL/log")" 2
	exits 0 newscontrol
	same "$(cat out err)" ''
}

test_newsimport_leaves_the_seven_bit_code_to_rnews() {
	{ echo '#! c7unbatch'; articles 1 a.b | c7encode; } >input
	exits 65 newsimport input
	has '7-bit code; give it to .rnews -i' err
}

test_inews_posts_without_a_signature_that_it_cannot_read() {
	new_site elm a.b
	mkdir .signature
	echo Text. >draft
	exits 0 env HOME="$T" inews -N -n a.b -t Test -f me@example.org draft
	has 'no signature: .*\.signature' err
	same "$(tail -n 1 out)" Text.
}

test_inews_says_when_it_cannot_save_a_refused_post() {
	new_site elm a.b:n
	echo Text. >draft
	exits 65 env HOME="$T/none" inews -n a.b -t Test -f me@example.org draft
	has 'allows no posting to a.b' err
	has 'could not be saved: .*/none' err
}

test_inews_folds_long_encoded_headers() {
	new_site elm a.b
	echo Text. >draft
	subject=$(awk 'BEGIN { while (n++ < 60) printf "\303\251" }')
	exits 0 env HOME="$T" inews -N -n a.b -t "$subject" -f me@example.org draft
	sed -n '/^Subject:/,/^[^ ]/p' out | grep '=?' >subject
	[ "$(lines subject)" -gt 1 ] || fail "one line: $(cat out)"
	lacks '.{77}' subject
	same "$(grep -Ec '^(Subject:)? =\?[^ ]*\?=$' subject)" "$(lines subject)"
}

test_an_odd_file_name_reaches_a_feed_command_whole() {
	new_site elm 'a.b;c'
	echo "oak:all/all::cat %s >$T/sent" >"$NEWSCTL/sys"
	article one 'a.b;c' | rnews
	cmp sent "$(as_spool)/a/b;c/1"
}

test_an_expiry_before_1970_is_not_taken_for_none() {
	new_site elm a.b
	article old a.b 'Expires: 31 Dec 1969 00:00:00 GMT' | rnews
	has '^<old@test>.[0-9]+~1[^0-9]' "$NEWSCTL/history"
	rm "$NEWSCTL/history"
	mkhistory
	has '^<old@test>.[0-9]+~1[^0-9]' "$NEWSCTL/history"
}

test_a_broken_seven_bit_batch_is_set_aside() {
	new_site elm a.b
	printf '#! c7unbatch\n\001\002\003\377\n' >input
	exits 65 rnews input
	has 'the 7-bit code is broken' "$NEWSARTS"/in.coming/bad/*.why
}

test_expire_counts_uncovered_groups_past_the_first_few() {
	groups=$(awk 'BEGIN { while (n++ < 12) print "b.g" n }')
	# shellcheck disable=SC2086
	new_site elm a.b $groups
	rules 'a x 1 -'
	article wide "$(echo "$groups" | paste -sd , -)" | rnews
	expire -n "$(day 2)" 2>err || :
	has '12 groups in all that no rule covers' err
	same "$(links)" 12
}

test_newsstat_sums_the_feeds_that_it_has_no_rows_for() {
	new_site elm a.b
	printf '%s:all/all:f:\n' ash fir oak yew >"$NEWSCTL/sys"
	ARTICLE_BODY=$(awk 'BEGIN { while (n++ < 4000) printf "%079d\n", n }')
	article large a.b | rnews
	exits 0 newsstat -n 2
	has '^\(all others\) +3 +960k ' out
}

test_newsstat_wants_a_count_of_one_or_more() {
	new_site elm a.b
	for count in 0 many 99999999999; do
		exits 64 newsstat -n $count
		has "^newsstat: -n is .$count'; it must be from 1 to" err
	done
}

# As root, inews posts in a child, to which it must pass the signal on.
test_inews_stopped_as_it_waits_for_the_site_saves_the_post() {
	need flock
	[ -r /proc/locks ] || skip 'cannot see who waits for a lock'
	new_site elm a.b
	rnews -U
	echo Text. >draft
	exec 9>>"$NEWSCTL/LOCK"
	flock 9
	HOME=$T inews -n a.b -t Test -f me@example.org draft 2>err 9>&- &
	poster=$! status=0
	# shellcheck disable=SC2012
	await grep -q -e "->.*:$(ls -i "$NEWSCTL/LOCK" | awk '{ print $1 }') " /proc/locks
	kill $poster
	wait $poster || status=$?
	same $status 75 'exit status'
	has 'stopped by a signal' err
	has '^Text\.$' dead.article
	same "$(spool)" ''
}

run_cases files packs
