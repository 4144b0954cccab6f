# batcher's sender vianntp, and batcher -w.  nntpsend.sh has the wire.
. tests/lib/test.sh
. tests/lib/mock.sh

# feeder COUNT [BUILDER]: a site with so many articles queued for the mock.
feeder() {
	new_site elm misc.test
	start_mock
	echo 'oak:all/all:f:' >"$NEWSCTL/sys"
	echo "oak 1000 1 ${2:-batcher} gzip vianntp $URL" >"$NEWSCTL/batchparms"
	articles "$1" misc.test | rnews
}

is_drained() {
	exits 0 batcher -v oak
	has 'nothing is queued' out
}

# post ID
post() {
	printf 'From: jo@example.org\nNewsgroups: misc.test\nSubject: Hi\nMessage-ID: <%s@test>\n\nHello.\n' \
	    "$1" | HOME=$T inews -h
}

has_received() {
	[ "$(received)" = "$1" ]
}

test_a_backlog_goes_over_one_connection() {
	feeder 1500
	echo misc/test/9999 >>"$NEWSARTS/out.going/oak/togo"
	script '* CHECK <a2@* => 438 %'
	exits 0 batcher -v
	has '^oak: 1500 offered, 1499 taken, 1 refused, 0 deferred; 1 skipped, gone.*; 0 left$' out
	same "$(heard ^call) $(heard ^TAKETHIS)" '1 1499'
	is_drained
	exits 0 newsstat
	has '^oak +send +1500 +1499 +1 +0 +2' out
}

test_a_failed_call_loses_nothing_and_repeats_nothing() {
	feeder 4
	script '0 call => 400 not now'
	exits 75 batcher -v
	has '4 left' out
	script '* . <a3@* => close'
	exits 75 batcher -v
	has '2 left' out
	script
	exits 0 batcher
	same "$(received) $(heard ^CHECK)" 'a1 a2 a3 a4 2'
	is_drained
}

# never_goes ACTION: that is how the server meets the first article.
never_goes() {
	feeder 2
	script "* CHECK <a1@* => $1"
	exits 75 batcher
	FIRST=$(received)
	articles 1 misc.test b | rnews
	exits 75 batcher -v
	has '; 1 left' out
	has 'deferred 1 of .*(431|hung up|reset)' err
	same "$(received)" 'a2 b1'
	script
	exits 0 batcher
	same "$(received)" 'a2 b1 a1'
	is_drained
}

test_an_article_that_is_always_deferred_holds_up_no_other() {
	never_goes '431 %'
	same "$FIRST" a2 'after the first run'
}

test_nor_does_one_that_ends_every_call() {
	never_goes close
}

test_a_server_that_defers_all_is_not_offered_all() {
	feeder 1
	yes misc/test/1 | head -n 5999 >>"$NEWSARTS/out.going/oak/togo"
	script '* CHECK * => 431 %'
	exits 75 batcher -v
	has '; 6000 left' out
	[ "$(heard ^CHECK)" -lt 4000 ]
	for round in 1 2 3 4 5 6; do
		exits 75 batcher -v
		has '; 6000 left' out
	done
	[ "$(cat "$NEWSARTS"/out.going/oak/*.work | wc -l)" -lt 19000 ] ||
		fail "the queue's files have grown, after $round rounds"
	script '* CHECK * => 438 %'
	exits 0 batcher
	same "$(heard ^CHECK)" 6000
}

test_a_leaf_posts_its_own_articles() {
	feeder 1 post
	for id in refused known good; do post $id; done
	script '* . <refused@* => 441 no such group' '* . <known@* => 441 435 duplicate'
	exits 0 batcher -v
	has '3 offered, 2 taken, 1 refused, 0 deferred; 1 skipped, not posted here; 0 left' out
	same "$(received)" good
	lacks '^(Path|Xref|Injection-Info):' mock/received
	has 'no such group' "$NEWSARTS"/in.coming/bad/*
	is_drained
}

test_a_post_stays_queued_until_it_is_taken() {
	feeder 0 post
	for id in slow good; do post $id; done
	script '* . <slow@* => 441 Not now'
	exits 75 batcher
	has 'Not now' err
	post next
	exits 75 batcher
	same "$(received)" 'good next'
	# Nor does it hold up others if it is refused, and cannot be set aside.
	echo 'max-bad 1' | set_conf
	mkdir -p "$NEWSARTS/in.coming/bad"
	echo full >"$NEWSARTS/in.coming/bad/old"
	script '* . <slow@* => 441 437 no'
	post last
	exits 75 batcher
	script
	exits 0 batcher
	same "$(received)" 'good next last slow'
	is_drained
}

test_a_post_that_a_peer_rejects_is_kept() {
	feeder 1
	for id in no later known; do post $id; done
	script '* . <no@* => 439 %' '* . <a1@* => 439 %' \
	    '* . <later@* => 439 % try again' '* . <known@* => 439 % duplicate'
	exits 75 batcher
	same "$(cat "$NEWSARTS"/in.coming/bad/* | grep '^Message-ID')" 'Message-ID: <no@test>'
	script
	exits 0 batcher
	same "$(received)" later
}

test_a_bad_url_is_named_and_stops_that_site_alone() {
	feeder 1
	echo 'ash:all/all:f:' >>"$NEWSCTL/sys"
	echo 'ash 1M - batcher nocomp vianntp 127.0.0.1:1' >>"$NEWSCTL/batchparms"
	articles 1 misc.test b | rnews
	exits 78 batcher
	has 'batchparms:2: bad URL' err
	same "$(received)" 'a1 b1'
	exits 1 newscheck
	has 'batchparms:2: bad URL' out
}

test_a_watching_batcher_sends_news_as_it_comes() {
	feeder 1
	batcher -w 60 oak &
	watcher=$!
	at_exit "kill $watcher 2>/dev/null"
	await has_received a1
	post new
	await has_received 'a1 new'
	kill $watcher
	wait $watcher
	same "$(heard ^call)" 2
}

test_a_watching_batcher_ends_and_spares_a_failing_site() {
	feeder 1
	script '0 call => 400 not now'
	exits 75 batcher -w 1
	same "$(heard ^call)" 1
	exits 64 batcher -w soon
	exits 64 batcher -w 1 -d oak
}

test_a_watching_batcher_does_not_take_what_was_deferred_for_news() {
	feeder 2
	script '* CHECK <a1@* => 431 %'
	batcher -w 1 oak || :
	same "$(heard '^CHECK <a1')" 1
	exits 1 test -s "$NEWSARTS/out.going/oak/togo.work"
	same "$(lines "$NEWSARTS/out.going/oak/togo")" 1
}

run_cases files packs
