# What nntpd takes is one synced record in the journal, until a checkpoint.
. tests/lib/test.sh
. tests/lib/rnews.sh
. tests/lib/nntpd.sh

# A site that has been at work, with a copy of it as it then was on disk.
peering() {
	new_site here a.b c.d
	access 'any all all up'
	echo 'oak:all/all:f:' >"$NEWSCTL/sys"
	setting 'min-free 0'
	article old a.b,c.d | rnews
	cp -a here before
}

all_filed() {
	same "$(filed)" 'old one two'
	same "$(links_of two)" 'a.b/3 c.d/2'
	same "$(cut -d ' ' -f 1 "$NEWSARTS/out.going/oak/togo" | xargs)" 'a/b/1 a/b/2 a/b/3'
	sound
}

two_are_taken() {
	call
	taken one a.b
	taken two a.b,c.d
	has '^tidings-journal 2 C' "$NEWSCTL/journal"
}

test_a_checkpoint_comes_at_the_end_or_in_a_lull() {
	peering
	two_are_taken
	hang_up
	has '^tidings-journal 1 I' "$NEWSCTL/journal"
	all_filed
	call
	taken three a.b
	await grep -aq '^tidings-journal 1 I' "$NEWSCTL/journal"
	hang_up
}

test_others_see_them_before_the_checkpoint() {
	peering
	two_are_taken
	say 'GROUP a.b' 'BODY 3' 'STAT <one@test>' 'IHAVE <two@test>'
	codes '211 222 223 435'
	has '^tidings-journal 2 C' "$NEWSCTL/journal"
	exits 0 newscheck
	lacks journal out
	hang_up
}

test_what_the_cache_held_is_redone() {
	peering
	two_are_taken
	lose_cache
	same "$(filed)" old
	rnews -U
	all_filed
}

test_redoing_twice_does_no_harm() {
	peering
	two_are_taken
	cut_off
	cp "$NEWSCTL/journal" journal
	for _ in 1 2; do cp journal "$NEWSCTL" && rnews -U; done
	all_filed
}

test_a_reader_is_not_shown_less_than_was_taken() {
	peering
	two_are_taken
	lose_cache
	say 'BODY <two@test>'
	codes 222
	all_filed
}

test_a_reader_who_cannot_redo_is_sent_away() {
	need_users nobody
	cp "$B/bin/nntpd" programs
	peering
	two_are_taken
	printf 'STAT <two@test>\r\n' | as nobody nntpd >said
	has '^223 ' said
	lose_cache
	printf 'STAT <two@test>\r\n' | as nobody nntpd >said 2>err
	codes 400
	has 'must run rnews -U' err
}

test_a_queue_that_was_emptied_or_edited_keeps_whole_lines() {
	for text in '' 'a/b/1 100\nc/d/1 100 by hand\n'; do
		rm -rf here before
		peering
		two_are_taken
		cut_off
		printf %b "$text" >"$NEWSARTS/out.going/oak/togo"
		rnews -U
		same "$(sed 's/ [0-9][0-9]*//' "$NEWSARTS/out.going/oak/togo" | xargs)" \
		    "${text:+a/b/1 c/d/1 by hand }a/b/2 a/b/3"
	done
}

test_a_queue_that_is_moved_away_is_not_written_to() {
	peering
	call
	for id in 1 2 3 4; do taken $id a.b; done
	mv "$NEWSARTS/out.going/oak/togo" moved
	taken 5 a.b
	hang_up
	same "$(lines moved)" 5
	has '^a/b/6 ' "$NEWSARTS/out.going/oak/togo"
}

test_what_is_removed_is_not_redone() {
	peering
	two_are_taken
	expire -x one@test
	lacks 'text of one' "$NEWSCTL/journal"
	taken three a.b
	cut_off
	rnews -U
	exits 1 newshist -a one@test
	exits 0 newshist -a three@test
	sound
}

test_an_article_that_cannot_be_applied_is_undone_alone() {
	need_users daemon
	peering
	echo 'elm:c.d/all:f:' >>"$NEWSCTL/sys"
	mkdir "$NEWSARTS/out.going/elm"
	chown -R daemon here
	chmod 555 "$NEWSARTS/out.going/elm"
	call
	taken one a.b
	ihave stuck a.b,c.d
	await grep -q '^436 ' heard
	taken two a.b
	hang_up
	same "$(filed)" 'old one two'
	same "$(links_of two)" a.b/4 'a number was used again'
	chmod 755 "$NEWSARTS/out.going/elm"
	sound
}

test_the_journal_is_as_closed_as_the_spool() {
	peering
	chmod 750 "$NEWSARTS"
	two_are_taken
	hang_up
	same "$(mode "$NEWSCTL/journal")" -rw-r-----
	chmod 700 "$NEWSARTS/$([ "$STORE" = files ] && echo c || echo packs.d)"
	call
	taken private c.d
	hang_up
	lacks 'text of private' "$NEWSCTL/journal"
}

# They offer the same articles, each starting at another place.
test_peers_at_once_file_each_article_once() {
	peering
	serve
	for peer in 0 1 2 3 4 5; do
		for half in $((peer % 2)) $((1 - peer % 2)); do
			articles 100 a.b,c.d "x$half-" | streamed
		done | nntptalk "$AT" >"said$peer" &
		peers="${peers-} $!"
	done
	for peer in $peers; do wait "$peer"; done
	stop_server
	same "$(cat said? | grep -c '^239 ')" 200 taken
	same "$(cat said? | grep -c '^439 .* duplicate')" 1000 refused
	same "$(marks c.d)" '201 1'
	same "$(sort -u "$NEWSARTS/out.going/oak/togo" | wc -l | xargs)" 201 queued
	sound
}

# calls COUNT: print the syncs, and then all calls, that so many IHAVEs take.
calls() {
	articles "$1" a.b "n$1-" | streamed |
		awk '{ sub(/^TAKETHIS/, "IHAVE"); print } /^IHAVE/ { print "@wait 335" }
		    /^\.$/ { print "@wait 235" }' |
		nntptalk "$AT" >said
	same "$(grep -c '^235 ' said)" "$1"
	await grep -aq '^tidings-journal 1 I' "$NEWSCTL/journal"
	echo "$(grep -Ec '^[0-9]+ +[a-z]*sync[a-z]*\(' trace) $(grep -Ec '^[0-9]+ +[a-z_0-9]+\(' trace)"
}

test_a_warm_ihave_keeps_to_its_budget() {
	need strace
	strace -o /dev/null true 2>/dev/null || skip 'cannot trace'
	peering
	awk 'BEGIN { for (i = 0; i < 4000; i++) print "idle.group" i, "0000000000 00001 y" }' \
	    >>"$NEWSCTL/active"
	# Twenty feeds, of which four get these articles.
	seq 19 | awk '{ print "feed" $1 ":" ($1 < 4 ? "a" : "other") "/all:f:" }' >>"$NEWSCTL/sys"
	serve
	strace -f -o trace -p "$SERVER" 2>attached &
	# Asked politely, strace can wait for ever on threads that are exiting.
	at_exit kill -s KILL $!
	await grep -q attached attached
	calls 200 >counts
	read -r syncs all <counts
	most=300
	# Without syncfs, the checkpoint must sync each article's file.
	[ "$STORE" != files ] || ! grep -q 'NEWS_PORTABLE 1' "$B/config.h" || most=500
	[ "$syncs" -le $most ] || fail "$syncs syncs for 200 articles"
	[ "$all" -le 16000 ] || fail "$all system calls for 200 articles"
}

run_cases files packs
