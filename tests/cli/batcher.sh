#!/bin/sh
# batcher, with mocks for every transport.  tests/interop has the real ones.
. tests/lib/test.sh

# mock NAME: make the script on stdin a program that the batcher finds.
mock() {
	{
		echo '#!/bin/sh'
		echo "T=$T"
		cat
	} >"$T/bin/$1"
	chmod +x "$T/bin/$1"
}

# The site elm, which feeds oak, or the sites named.  Its helpers are those in
# $T/bin alone, so the machine's own transports are out of reach.  The sender
# `keep' stores each batch in $T/sent/SITE, numbered from 1001.
feeding_site() {
	mkdir "$T/bin" "$T/sent"
	for program in cat ls wc sleep mkdir compress bzip2 xz zstd; do
		! found=$(command -v $program) || ln -s "$found" "$T/bin"
	done
	mock keep <<-'EOF'
		cat >"$T/sent/$NEWSSITE/$((1001 + $(ls "$T/sent/$NEWSSITE" | wc -l)))"
	EOF
	new_site elm misc.test misc.other
	echo "path $T/bin" >"$NEWSCTL/news.conf"
	[ $# -gt 0 ] || set -- oak
	for feed; do
		mkdir "$T/sent/$feed"
		echo "$feed:all/all:f:"
	done >"$NEWSCTL/sys"
	TOGO=$NEWSARTS/out.going/oak/togo
	parms '/default/ 500000 - batcher nocomp keep'
}

parms() {
	printf '%s\n' "$@" >"$NEWSCTL/batchparms"
}

# take COUNT [PREFIX]: file that many articles.
take() {
	articles "$1" misc.test "${2:-a}" | rnews
}

# The articles in some plain batches, in order: "a1 a2".
ids() {
	cat "$@" | sed -n 's/^Message-ID: <\(.*\)@.*>$/\1/p' | paste -s -d ' ' -
}

sent() {
	[ "$(count "$T/sent/${1:-oak}")" -eq 0 ] || ids "$T/sent/${1:-oak}"/*
}

count() {
	find "$1" -type f ! -name '.*' | awk 'END { print NR }'
}

# series COUNT: "a1 a2 ...".
series() {
	awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++) printf "%sa%d", (i > 1 ? " " : ""), i }'
}

gone() {
	! ps -o stat= -p "$1" | grep -qv Z
}

# The sender `stall' keeps each batch, but hangs on number $1 until $T/go exists.
stalling_sender() {
	mock stall <<-'EOF'
		keep
		[ "$(ls "$T/sent/$NEWSSITE" | wc -l)" -eq "$1" ] || exit 0
		echo $$ >"$T/stalled"
		while [ -d "$T" ] && [ ! -e "$T/go" ]; do sleep 0.05; done
	EOF
	parms "oak 1 - batcher nocomp stall $1"
}

# Start a batcher, as $BATCHER, and wait until its sender hangs.
start_stalled() {
	batcher >"$T/stalled.out" 2>&1 &
	BATCHER=$!
	at_exit ": >$T/go; wait"
	await test -s "$T/stalled"
}

# Sending.

test_a_batch_is_the_spools_articles_counted() {
	feeding_site
	take 3
	exits 0 batcher
	same "$(cat out err)" '' output
	for n in 1 2 3; do framed <"$NEWSARTS/misc/test/$n"; done >wanted
	cmp wanted sent/oak/1001
	exits 0 batcher -v
	same "$(cat out)" 'oak: nothing is queued'
	same "$(count sent)" 1 batches
}

test_a_site_with_no_queues_has_nothing_to_do() {
	new_site elm misc.test
	exits 0 batcher
	same "$(cat out err)" '' output
}

test_only_the_named_sites_are_served() {
	feeding_site oak ash fir
	take 1
	batcher fir oak
	same "$(sent oak),$(sent ash),$(sent fir)" a1,,a1
}

test_a_sender_gets_the_site_and_runs_in_the_spool() {
	feeding_site
	parms "oak 500000 - batcher nocomp echo \"\$NEWSSITE \$(pwd -P)\" | cat >$T/seen"
	take 1
	batcher
	same "$(cat seen)" "oak $(cd "$NEWSARTS" && pwd -P)"
}

test_verbose_and_batchlog_say_what_went() {
	feeding_site
	mkdir stick
	parms "oak 500 2 batcher gzip viadir $T/stick"
	take 5
	exits 0 batcher -v
	set -- stick/*
	has "^oak: batch 1: 2 articles, $(($(wc -c <"$1"))) bytes\$" out
	plain=$(for n in 1 2 3 4; do framed <"$NEWSARTS/misc/test/$n"; done | wc -c)
	line="oak: sent 4 articles in 2 batches, $((plain)) bytes packed to"
	line="$line $(($(cat stick/* | wc -c))); 1 left \\(at the queue limit\\)\$"
	has "^$line" out
	has "^[A-Z][a-z]{2} [ 0-9]{2} [0-9:.]{12} $line" "$NEWSCTL/batchlog"
}

# Compressors.

# round_trip COMPRESSOR LABEL MAGIC: the far site gets each body intact.
round_trip() {
	feeding_site
	parms "oak 2000 - batcher $1 keep"
	take 20
	{
		article binary misc.test
		dd if=/dev/urandom bs=1000 count=300 2>/dev/null
	} | framed | rnews
	batcher
	printf '%b%b' "$2" "$3" >wanted
	for batch in sent/oak/*; do
		dd if="$batch" bs="$(($(wc -c <wanted)))" count=1 2>/dev/null | cmp - wanted
	done
	new_site oak misc.test
	exits 0 rnews -v sent/oak/*
	has '^21 articles: 21 filed' out
	for n in 1 20 21; do
		sed '1,/^$/d' "$T/elm/arts/misc/test/$n" >body
		sed '1,/^$/d' "$T/oak/arts/misc/test/$n" | cmp - body
	done
}

test_nocomp() {
	round_trip nocomp '' '#! rnews '
}

test_gzip() {
	round_trip gzip '#! gunbatch\n' '\0037\0213'
}

test_compcun() {
	need compress
	round_trip compcun '#! cunbatch\n' '\0037\0235'
}

test_bare_compress() {
	need compress
	round_trip comp '' '\0037\0235'
}

test_bzip2() {
	need bzip2
	round_trip bzip2 '#! bunbatch\n' BZh
}

test_xz() {
	need xz
	round_trip xz '' '\03757zXZ'
}

test_zstd() {
	need zstd
	round_trip zstd '' '\0050\0265\0057\0375'
}

test_a_failing_compressor_sends_and_loses_nothing() {
	feeding_site
	parms 'oak 1 - batcher xz keep'
	take 3
	rm -f bin/xz
	exits 75 batcher
	has 'oak: no program xz' err
	echo 'echo half; echo out of memory >&2; exit 1' | mock xz
	exits 75 batcher
	has 'xz.* status 1: out of memory' err
	echo 'exit 0' | mock xz
	exits 75 batcher
	has 'wrote nothing' err
	same "$(count sent)" 0 batches
	parms 'oak 1 - batcher nocomp keep'
	batcher
	same "$(sent)" 'a1 a2 a3'
}

# The first batch's compressor ends only when the second's has.
test_compressors_run_side_by_side_but_order_is_kept() {
	[ "$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)" -gt 1 ] || skip 'one core'
	feeding_site
	echo 'timeout 10' >>"$NEWSCTL/news.conf"
	rm -f bin/xz
	mock xz <<-'EOF'
		text=$(cat)
		case $text in
		*'<a1@'*) until [ -e "$T/second" ]; do sleep 0.05; done; sleep 0.1 ;;
		*'<a2@'*) : >"$T/second" ;;
		esac
		echo "$text"
	EOF
	parms 'oak 1 - batcher xz keep'
	take 25
	batcher
	same "$(sent)" "$(series 25)"
}

# batchparms.

test_c_news_form_is_read_and_its_pipeline_is_not_run() {
	feeding_site oak ash fir
	echo ': >"$T/ran"' | mock batcher
	echo ': >"$T/ran"' | mock gzip
	parms '/default/ u 100000-400000 - batcher | keep' \
	    'ash u 1 20 batcher | gzip -9 | keep' 'fir u! 100000 20 batcher | keep'
	take 2
	exits 0 batcher -v
	has '^fir: disabled' out
	same "$(sent oak),$(count sent/ash),$(count sent/fir)" 'a1 a2,2,0'
	same "$(tail -c +13 sent/ash/1002 | gzip -d | ids)" a2
	absent ran
}

test_a_bad_line_is_named_and_nothing_is_sent() {
	feeding_site
	take 1
	parms '# feeds' 'oak 500000 - batcher nocomp keep' \
	    'ash u 500000 - batcher | rot13 | keep'
	exits 78 batcher
	has "batchparms:3: unknown compressor .rot13'" err "$NEWSCTL/errlog"
	same "$(count sent)" 0 batches
}

test_a_site_without_a_line_is_served_only_on_request() {
	feeding_site oak ash
	parms 'ash 500000 - batcher nocomp keep'
	take 1
	exits 0 batcher
	exits 78 batcher oak
	has 'oak: .*batchparms has no line' err
	same "$(sent oak),$(sent ash),$(lines "$TOGO")" ,a1,1
}

test_the_example_is_sound_with_every_line_switched_on() {
	feeding_site
	sed 's/^#\([a-z]\)/\1/' "$TOP/conf/batchparms" >"$NEWSCTL/batchparms"
	has '^[a-z].*viadir' "$NEWSCTL/batchparms"
	exits 0 batcher oak
}

# The transports.

mock_uucp() {
	: >"$T/jobs"
	mock uux <<-'EOF'
		printf '[%s]' "$@" >"$T/arguments"
		echo 'oak.d0001 oak news 12-25 10:00 Executing rnews (sending 8 bytes)' >>"$T/jobs"
		keep
	EOF
	mock uustat <<-'EOF'
		[ "$*" = '-s oak -c rnews' ] && cat "$T/jobs"
	EOF
}

test_with_no_batchparms_gzip_goes_by_uux() {
	feeding_site
	mock_uucp
	rm "$NEWSCTL/batchparms"
	take 1
	batcher
	same "$(cat arguments)" '[-][-r][-z][-gd][oak!rnews]'
	same "$(head -n 1 sent/oak/1001)" '#! gunbatch'
}

test_uux_options_for_a_c_news_neighbour() {
	feeding_site
	mock_uucp
	parms 'oak u 100000 - batcher | gzip | viauux -g z -d gunzip'
	take 1
	batcher
	same "$(cat arguments)" '[-][-r][-z][-gz][oak!rnews -d gunzip]'
	same "$(gzip -d <sent/oak/1001 | ids)" a1
}

test_the_queue_limit_is_counted_from_uustat() {
	feeding_site
	mock_uucp
	parms 'oak 1 3 batcher nocomp viauux'
	take 6
	batcher
	batcher
	same "$(sent)" 'a1 a2 a3'
	sed 1,2d jobs >left
	mv left jobs
	batcher
	same "$(sent)" "$(series 5)"
}

test_nothing_goes_when_the_waiting_jobs_cannot_be_counted() {
	feeding_site
	mock_uucp
	echo 'echo uustat: oak: System not found >&2; exit 1' | mock uustat
	parms 'oak 1 3 batcher nocomp viauux'
	take 1
	exits 75 batcher
	has 'oak: count the batches.*System not found' err
	same "$(count sent)" 0 batches
}

test_the_queue_limit_is_counted_from_nncp_stat() {
	feeding_site
	mock nncp-exec <<-'EOF'
		[ "$*" = '-quiet oak rnews' ] && keep
	EOF
	mock nncp-stat <<-'EOF'
		[ "$*" = '-node oak -pkt' ] || exit 1
		printf 'oak\n\trx AAAA 1 KiB (nice: B)\n\ttx BBBB 1 KiB (nice: N)\n'
		printf '\tnice:    N | Rx:    1 KiB,   1 pkts | Tx:    1 KiB,   1 pkts\n'
	EOF
	parms 'oak 1 3 batcher nocomp vianncp'
	take 4
	batcher
	same "$(sent)" 'a1 a2'
}

test_viadir_keeps_order_and_counts_the_directory() {
	feeding_site
	mkdir -p 'my stick/lost+found'
	echo 'left by a crash' >'my stick/.elm-oak'
	parms "oak 1 12 batcher nocomp viadir $T/my stick"
	take 14
	batcher
	absent 'my stick/.elm-oak'
	same "$(ids 'my stick'/[0-9]*)" "$(series 12)"
	mv 'my stick'/[0-9]* sent/oak
	batcher
	new_site oak misc.test
	exits 0 rnews -v sent/oak/* 'my stick'/[0-9]*
	has '^14 articles: 14 filed' out
}

test_viadir_waits_for_a_stick_that_is_not_there() {
	feeding_site
	take 1
	for limit in - 5; do
		parms "oak 500000 $limit batcher nocomp viadir $T/stick/oak"
		exits 75 batcher
		has "oak: .*$T/stick/oak" err
		absent stick
	done
	mkdir -p stick/oak
	batcher
	same "$(ids stick/oak/*)" a1
}

test_viadir_syncs_renames_and_syncs_before_it_dequeues() {
	need strace
	strace -o /dev/null true 2>/dev/null || skip 'strace may not trace'
	feeding_site
	mkdir stick
	parms "oak 500000 - batcher nocomp viadir $T/stick"
	take 1
	# The leak sanitizer cannot work under a tracer.
	ASAN_OPTIONS=detect_leaks=0 strace -y -o trace batcher
	same "$(awk '
		/^f(data)?sync\(.*stick\/\.elm-oak>/ { print "file" }
		/^rename.*\.elm-oak/ { print "rename" }
		/^f(data)?sync\(.*stick>/ { print "directory" }
		/^pwrite.*togo\.sent/ && on { print "dequeue" }
		/elm-oak/ { on = 1 }' trace | paste -s -d ' ' -)" \
	    'file rename directory dequeue'
}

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
	size=$(for n in 1 2; do framed <"$NEWSARTS/misc/test/$n"; done | wc -c)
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
	framed <"$NEWSARTS/misc/test/3" | cmp - sent/oak/1002
}

test_articles_that_have_gone_are_skipped_and_counted() {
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

test_no_empty_batch_is_sent() {
	feeding_site
	parms 'oak 500000 - batcher gzip keep'
	take 2
	rm "$NEWSARTS"/misc/test/[12]
	batcher
	same "$(count sent)" 0 batches
	has 'sent 0 articles.* 2 skipped.* 0 left$' "$NEWSCTL/batchlog"
}

test_sizes_are_hints_and_paths_may_be_absolute() {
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

test_a_size_that_is_nearly_right_cuts_nothing() {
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

test_refill_takes_what_sys_would_give_the_feed() {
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
	    body || !drop' "$NEWSARTS/misc/test/2" | cmp - sent/oak/1001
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

run_cases
