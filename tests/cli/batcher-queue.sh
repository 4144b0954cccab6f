#!/bin/sh
# What batcher does with a queue: sizes, failures, dropping and refilling.
. tests/lib/test.sh
. tests/lib/batcher.sh
. tests/lib/mock.sh

# Sizes, and what a queue may hold.

test_batches_are_full_and_within_the_size() {
	feeding_site
	parms 'oak 1000 - batcher nocomp keep'
	take 40
	batcher
	same "$(sent)" "$(series 40)"
	for batch in sent/oak/*; do
		size=$(($(wc -c <"$batch")))
		[ $size -le 1000 ] && [ $size -gt 750 ] || fail "$batch has $size bytes"
	done
}

test_a_batch_may_be_exactly_the_size() {
	feeding_site oak ash
	take 4
	size=$(for n in 1 2; do framed <"$(as_spool)/misc/test/$n"; done | wc -c)
	parms "oak $((size)) - batcher nocomp keep" \
	    "ash $((size - 1)) - batcher nocomp keep"
	batcher
	same "$(count sent/oak) $(count sent/ash)" '2 4' batches
}

# It is also too large to be built in memory.
test_an_article_above_the_size_goes_alone() {
	feeding_site
	parms 'oak u 1000-2000 - batcher | keep'
	take 2
	{
		article big misc.test
		awk 'BEGIN { for (i = 0; i < 60000; i++) printf "%079d\n", i }'
	} | rnews
	take 2 b
	batcher
	same "$(ids sent/oak/1001),$(ids sent/oak/1003)" 'a1 a2,b1 b2'
	framed <"$(as_spool)/misc/test/3" | cmp - sent/oak/1002
}

test_articles_that_have_gone_are_skipped_and_counted() { # on files
	feeding_site
	take 5
	rm "$NEWSARTS/misc/test/1" "$NEWSARTS/misc/test/5"
	: >"$NEWSARTS/misc/test/3"
	printf 'no/such/group/1 10\nmisc/test 10\nmisc/test/2/3 10\n' >>"$TOGO"
	batcher
	same "$(sent)" 'a2 a4'
	has 'sent 2 articles.* 6 skipped, gone from the spool; 0 left$' \
	    "$NEWSCTL/batchlog"
}

test_no_empty_batch_is_sent() { # on files
	feeding_site
	parms 'oak 500000 - batcher gzip keep'
	take 2
	rm "$NEWSARTS"/misc/test/[12]
	batcher
	same "$(count sent)" 0 batches
	has 'sent 0 articles.* 2 skipped.* 0 left$' "$NEWSCTL/batchlog"
}

test_sizes_are_hints_and_paths_may_be_absolute() { # on files
	feeding_site
	take 5
	mv "$NEWSARTS/misc/test/5" elsewhere
	printf '%s\n' 'misc/test/1 1' 'misc/test/2 99999999999' '' \
	    "$NEWSARTS/misc/test/3" 'misc/test/4 <a4@test>' >"$TOGO"
	printf '%s 7' "$T/elsewhere" >>"$TOGO"
	batcher
	for file in "$NEWSARTS"/misc/test/[1-4] elsewhere; do
		framed <"$file"
	done | cmp - sent/oak/1001
}

test_a_size_that_is_nearly_right_cuts_nothing() { # on files
	feeding_site
	take 6
	: >"$NEWSARTS/misc/test/5"
	n=0
	for error in 0 -1 1 0 0 0; do
		n=$((n + 1))
		echo "misc/test/$n $(($(wc -c <"$NEWSARTS/misc/test/$n") + error))"
	done >"$TOGO"
	batcher
	for file in "$NEWSARTS"/misc/test/[1-46]; do
		framed <"$file"
	done | cmp - sent/oak/1001
}

test_a_queue_of_message_ids_is_left_alone() {
	feeding_site
	echo 'oak:all/all:I:' >"$NEWSCTL/sys"
	take 2
	exits 0 batcher
	same "$(lines "$TOGO")" 2
	exits 78 batcher oak
	has 'lists Message-IDs' err
	same "$(lines "$TOGO")" 2 'lines left for the program that reads them'
}

test_c_news_leftovers_go_first_and_in_order() {
	feeding_site
	take 6
	n=0
	for suffix in .1 .2 .7 .next .more ''; do
		echo "misc/test/$((n += 1)) 200" >"$TOGO$suffix"
	done
	: >"$TOGO.3"
	batcher
	same "$(sent)" "$(series 6)"
	absent "$TOGO.1" "$TOGO.2" "$TOGO.7" "$TOGO.next" "$TOGO.more" "$TOGO.work"
}

test_a_million_lines_take_little_memory() {
	[ "$(uname)" = Linux ] || skip 'needs /proc'
	! grep -q __asan_init "$B/bin/batcher" || skip 'the sanitizer takes memory'
	feeding_site
	take 1
	awk 'BEGIN { for (i = 0; i < 1000000; i++) print i % 5 ? "gone" : "misc/test/1", 200 }' \
	    >"$TOGO"
	parms "oak 4000000 - batcher nocomp cat /proc/\$PPID/status >$T/status"
	exits 0 batcher -v
	has '^oak: sent 200000 articles.* 800000 skipped.* 0 left$' out
	peak=$(awk '$1 == "VmHWM:" { print $2 }' status)
	[ "$peak" -lt 32768 ] || fail "it took $peak KB"
}

# Failures.

test_a_failing_sender_keeps_the_queue_and_stops_its_site_alone() {
	feeding_site ash oak
	parms 'ash 500000 - batcher nocomp cat >/dev/null; echo no carrier >&2; exit 75' \
	    'oak 500000 - batcher nocomp keep'
	take 3
	exits 75 batcher
	has '^batcher: ash: .*status 75: no carrier$' err
	has 'ash: .*no carrier' "$NEWSCTL/errlog"
	has 'ash: sent 0 articles.* 3 left \(failed' "$NEWSCTL/batchlog"
	same "$(sent oak)" 'a1 a2 a3'
	parms '/default/ 500000 - batcher nocomp keep'
	batcher
	same "$(sent ash),$(sent oak)" 'a1 a2 a3,a1 a2 a3'
}

test_what_went_before_a_failure_is_not_sent_again() {
	feeding_site
	parms "oak 1 - batcher nocomp [ ! -e $T/sent/oak/1002 ] || kill -KILL \$\$; keep"
	take 5
	exits 75 batcher
	has 'killed by signal 9' err
	parms 'oak 1 - batcher nocomp keep'
	batcher
	same "$(sent)" "$(series 5)"
}

test_a_hung_sender_is_timed_out_with_its_children() {
	feeding_site ash oak
	echo 'timeout 1' >>"$NEWSCTL/news.conf"
	parms "ash 1 - batcher nocomp echo dialling >&2; sleep 30 & echo \$! >$T/pid; wait" \
	    'oak 1 - batcher nocomp keep'
	take 1
	exits 75 batcher
	has '^batcher: ash: .*timed out after 1 seconds?: dialling$' err
	await gone "$(cat pid)"
	has 'ash: sent 0 articles.* 1 left' "$NEWSCTL/batchlog"
	same "$(sent oak)" a1
}

test_after_a_kill_one_batch_goes_again_and_none_is_lost() {
	feeding_site
	stalling_sender 3
	take 5
	start_stalled
	kill -KILL $BATCHER
	wait $BATCHER || :
	take 1 new
	# The orphaned sender is still there, and must not hold the lock.
	batcher
	same "$(sent)" 'a1 a2 a3 a3 a4 a5 new1'
}

test_a_stop_signal_ends_the_sender_and_keeps_the_queue() {
	feeding_site
	stalling_sender 2
	take 3
	start_stalled
	kill -TERM $BATCHER
	! wait $BATCHER || fail 'it reported success'
	gone "$(cat stalled)"
	batcher
	same "$(sent)" 'a1 a2 a2 a3'
}

test_a_batch_is_whole_though_the_batcher_dies_before_it_is_read() {
	feeding_site
	parms "oak 2M - batcher nocomp kill -KILL \$PPID; sleep 0.2; keep; : >$T/done"
	take 1000
	exits 137 batcher
	await test -e "$T/done"
	same "$(sent)" "$(series 1000)"
}

test_a_busy_sender_holds_up_neither_rnews_nor_other_sites() {
	feeding_site oak yew
	stalling_sender 1
	echo 'yew 1 - batcher nocomp keep' >>"$NEWSCTL/batchparms"
	take 2
	start_stalled
	take 1 new
	present "$NEWSARTS/misc/test/3"
	exits 0 batcher -v
	has '^oak: another batcher' out
	same "$(sent oak),$(sent yew)" 'a1,a1 a2 new1'
	: >go
	wait $BATCHER
	batcher
	same "$(sent oak)" 'a1 a2 new1'
}

test_batchers_and_rnews_at_once_send_each_article_once() {
	feeding_site
	parms 'oak 1000 - batcher nocomp keep'
	for worker in a b c; do
		(for n in 1 2 3 4; do take 10 "$worker$n-" && batcher || : >failed; done) &
	done
	wait
	absent failed
	batcher
	sent | tr ' ' '\n' >all
	same "$(lines all) $(($(sort -u all | wc -l)))" '120 120'
}

test_a_damaged_record_of_progress_means_starting_again() {
	feeding_site
	mkdir stick
	parms "oak 1 1 batcher nocomp viadir $T/stick"
	take 3
	batcher
	echo 'tidings-sent 1 00000000000000099999' >"$TOGO.sent"
	parms 'oak 1 - batcher nocomp keep'
	batcher
	same "$(sent)" 'a1 a2 a3'
}

# Dropping and refilling.

test_drop_empties_one_feed_begun_or_not() {
	feeding_site oak ash
	mkdir stick
	parms "oak 1 1 batcher nocomp viadir $T/stick"
	take 3
	batcher
	take 2 b
	echo 'misc/test/1 200' >"$TOGO.more"
	exits 0 batcher -d oak
	same "$(cat out)" 'oak: dropped 5 articles'
	has 'oak: dropped 5' "$NEWSCTL/batchlog"
	take 1 c
	parms '/default/ 500000 - batcher nocomp keep'
	batcher
	same "$(sent oak),$(sent ash)" 'c1,a1 a2 a3 b1 b2 c1'
	exits 65 batcher -d typo
}

test_refill_takes_what_sys_would_give_the_feed() { # on files
	feeding_site
	rm "$NEWSCTL/sys"
	{
		article wanted misc.test | framed
		article other misc.other | framed
		ARTICLE_PATH='oak!poster' article seen misc.test | framed
		article local misc.test 'Distribution: local' | framed
		article removed misc.test | framed
		article crossed misc.other,misc.test | framed
	} | rnews
	rm "$NEWSARTS/misc/test/4"
	exits 78 batcher -r 1h oak
	has 'no entry in .*sys' err
	echo 'oak:misc.test:f:' >"$NEWSCTL/sys"
	exits 0 batcher -r 1h oak
	same "$(cat out)" 'oak: refilled with 2 articles'
	batcher
	same "$(sent)" 'wanted crossed'
}

test_refill_keeps_to_its_span() {
	feeding_site
	take 4
	batcher -d oak
	# They came at the start of 1, 2, 3 and 4 January 2020.
	awk -F '\t' -v OFS='\t' '/^</ { sub(/^[0-9]+/, 1577836800 + 86400 * n++, $2) } 1' \
	    "$NEWSCTL/history" >aged
	cat aged >"$NEWSCTL/history"
	batcher -r 1577923200 -u 1578009600 oak
	batcher -r 7d oak
	TZ=EST5 batcher -r 2020-01-04 oak
	batcher -r 0 -u '1 Jan 2020 12:00 GMT' oak
	batcher
	same "$(sent)" 'a2 a3 a4 a1'
}

test_refill_queues_what_filing_did() {
	feeding_site
	ARTICLE_BODY=$(series 9000) article big misc.test >big
	size=$(($(wc -c <big)))
	cat >"$NEWSCTL/sys" <<-EOF
		under:all:f,<$size:
		upto:all:f,<$((size + 1)):
		from:all:f,>$((size - 1)):
		over:all:f,>$size:
		near:all:fL2:
		here:all:nL:
	EOF
	rnews big
	{ echo 'Xref: up misc.test:7' && sed s/big/bog/ big; } | rnews
	ARTICLE_PATH='a!b!c!poster' article far misc.test | rnews
	echo Text. | inews -n misc.test -t mine -f jo@example.org
	ARTICLE_DATE='1 Apr 1993 12:00 GMT' article old misc.test | rnews -i
	ARTICLE_PATH=not-for-mail article mail misc.test | rnews -i
	(cd "$NEWSARTS/out.going" && grep . ./*/togo) >filed
	same "$(cut -d / -f 2 filed | uniq -c | xargs)" '2 from 1 here 3 near 2 under 4 upto'
	for loss in log history; do
		rm -r "${NEWSCTL:?}/$loss" "$NEWSARTS/out.going"
		mkhistory
		exits 0 batcher -r 1h under upto from over near here
		(cd "$NEWSARTS/out.going" && grep . ./*/togo) | diff filed -
	done
}

test_refill_leaves_out_imports_and_what_was_restored() {
	feeding_site
	take 1
	batcher -d oak
	echo 'all x 0 -' >"$NEWSCTL/explist"
	expire
	articles 2 misc.test | rnews -i -r
	same "$(links)" 2
	mkhistory
	exits 0 batcher -r 1h oak
	has 'with 0 articles' out
}

test_refill_gives_no_provider_its_own_news() {
	start_mock
	new_site elm misc.test
	printf '%s\n' 'oak:all:f:' 'ash:all:f:' >"$NEWSCTL/sys"
	mkdir mock/groups/misc.test
	article pulled misc.test >mock/groups/misc.test/1
	nntppull -h oak "$URL"
	take 1
	expire -C
	mkhistory
	exits 0 batcher -r 1h oak ash
	same "$(xargs <out)" 'oak: refilled with 1 article ash: refilled with 2 articles'
}

test_bad_usage() {
	feeding_site
	take 1
	for words in -d '-r 1h' '-u 1h oak' '-d -r 1h oak' '-r soon oak' \
	    '-r 1h -u 2h oak' ../oak -x; do
		# shellcheck disable=SC2086
		exits 64 batcher $words
	done
	same "$(lines "$TOGO")" 1
}

test_a_stranger_may_not_run_it() {
	need_root
	need setpriv
	feeding_site
	take 1
	# The build folder may be closed to others.
	cp "$B/bin/batcher" .
	exits 77 setpriv --reuid 65534 --regid 65534 --clear-groups ./batcher
	same "$(lines "$TOGO")" 1
}

# The builder `post'.

test_post_sends_each_local_post_as_a_server_will_take_it() {
	feeding_site
	parms 'oak 500000 - post nocomp keep'
	take 1
	for n in 1 2; do
		printf '%s\n' 'From: jo@example.org' 'Newsgroups: misc.test' \
		    "Subject: Post $n" ' folded' "Message-ID: <p$n@test>" '' \
		    'Path: in the body' '.' | HOME=$T inews -h
	done
	batcher
	same "$(ids sent/oak/1001),$(ids sent/oak/1002)" p1,p2
	has 'sent 2 articles in 2 batches.* 1 skipped, not posted here; 0 left' \
	    "$NEWSCTL/batchlog"
	has '^Injection-Info:' "$NEWSARTS/misc/test/2"
	awk '/^$/ { body = 1 }
	    /^[^ \t]/ { drop = !body && /^(Path|Xref|Injection-Info):/ }
	    body || !drop' "$(as_spool)/misc/test/2" | cmp - sent/oak/1001
	has '^Injection-Date:' sent/oak/1001
}

test_refill_knows_moderated_groups() {
	feeding_site
	newsgroup set misc.other m
	{
		article open misc.test | framed
		article approved misc.other 'Approved: moderator@example.org' | framed
	} | rnews
	batcher -d oak
	echo 'oak:all:mf:' >"$NEWSCTL/sys"
	exits 0 batcher -r 1h oak
	batcher
	same "$(sent)" approved
}

test_eight_digits_are_not_taken_for_seconds() {
	feeding_site
	take 2
	exits 0 batcher -d oak
	exits 64 batcher -r 20991231 oak
	same "$(lines "$NEWSARTS/out.going/oak/togo")" 0
}

run_cases files packs
