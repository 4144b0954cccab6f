#!/bin/sh
# batcher, with mocks for every transport.  tests/interop has the real ones.
. tests/lib/test.sh
. tests/lib/batcher.sh

# Sending.

test_a_batch_is_the_spools_articles_counted() {
	feeding_site
	take 3
	exits 0 batcher
	same "$(cat out err)" '' output
	for n in 1 2 3; do framed <"$(as_spool)/misc/test/$n"; done >wanted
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
	plain=$(for n in 1 2 3 4; do framed <"$(as_spool)/misc/test/$n"; done | wc -c)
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
	[ "$STORE" = packs ] || for n in 1 20 21; do
		sed '1,/^$/d' "$T/elm/arts/misc/test/$n" >body
		sed '1,/^$/d' "$T/oak/arts/misc/test/$n" | cmp - body
	done
	newsexport | grep -av -e '^#! rnews' -e '^Path:' -e '^Xref:' >arrived
	use_site elm
	newsexport | grep -av -e '^#! rnews' -e '^Path:' -e '^Xref:' | cmp - arrived
	[ "$(wc -c <arrived)" -gt 300000 ] || fail 'the binary article was cut'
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

test_a_compressor_that_hangs_is_given_up() { # on packs
	feeding_site
	echo 'timeout 1' >>"$NEWSCTL/news.conf"
	rm -f bin/xz
	echo 'exec sleep 60' | mock xz
	parms 'oak 1M - batcher xz keep'
	take 3
	exits 75 batcher
	has 'xz.* 1 second' err
	same "$(count sent)" 0 batches
	parms 'oak 1M - batcher nocomp keep'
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

test_a_bad_line_is_named_and_stops_its_site_alone() {
	feeding_site oak ash
	take 1
	parms '# feeds' 'oak 500000 - batcher nocomp keep' \
	    'ash u 500000 - batcher | rot13 | keep'
	exits 78 batcher
	has "batchparms:3: unknown compressor .rot13'" err "$NEWSCTL/errlog"
	same "$(sent oak),$(sent ash)" a1,
	exits 0 batcher oak
	exits 78 batcher ash
	has batchparms:3: err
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

run_cases files packs
