# rnews: slow input, slow children, and what may wait in in.coming.
. tests/lib/test.sh
. tests/lib/rnews.sh

has_filed() {
	[ "$(filed)" = "$1" ]
}

test_articles_on_an_open_pipe_are_filed_while_it_waits() {
	new_site here a.b
	{
		articles 2 a.b
		await has_filed 'a1 a2' >&2
		articles 1 a.b z | sed 1q
		sleep 0.2
		articles 1 a.b z | sed 1d
	} | exits 0 rnews
	same "$(filed)" 'a1 a2 z1'
	nothing_kept
}

# The pause comes just where the count would end if it included the CRs.
test_a_pause_does_not_cut_an_article_with_crs_short() {
	new_site here a.b
	ARTICLE_BODY=$(printf 'One.\n1234567') article one a.b >plain
	crlf <plain >long
	{
		echo "#! rnews $(size plain)"
		head -c "$(size plain)" long
		sleep 0.7
		tail -c +"$(($(size plain) + 1))" long
	} | exits 0 rnews
	as_received "$(as_spool)/a/b/1" | cmp - plain
}

test_a_filter_that_dribbles_has_a_deadline() {
	new_site here a.b
	printf 'filter while sleep 0.2; do printf x; done\nfilter-timeout 1\n' \
	    | set_conf
	articles 1 a.b | exits 75 rnews
	has 'timed out after 1 seconds' err
}

test_a_snapshot_does_not_hold_up_what_waits() {
	new_site here a.b
	mkdir "$NEWSARTS/in.coming" snapshot
	touch "$NEWSARTS/in.coming/stop"
	articles 1 a.b | exits 0 rnews
	ln "$NEWSARTS"/in.coming/[0-9]* snapshot
	rm "$NEWSARTS/in.coming/stop"
	exits 0 rnews -U
	same "$(filed) $(waiting)" 'a1 0'
}

limited_site() {
	need_users daemon bin
	use_site here
	echo a.b >groups
	exits 0 newsinit -a groups -o daemon -g "$(id -gn bin)" here
	echo 'max-batch 100K' >>"$NEWSCTL/news.conf"
}

test_the_transport_cannot_queue_more_than_max_batch() {
	limited_site
	yes | exits 75 as bin rnews
	has 'too large to queue' err
	same "$(find "$NEWSARTS/in.coming" -type f)" ''
	articles 1 a.b | exits 0 as bin rnews
	same "$(waiting)" 1
}

test_max_batch_holds_for_a_stranger_who_names_no_sender() {
	limited_site
	articles 2000 a.b | gzip | exits 0 as bin rnews
	exits 0 rnews -U
	kept_because max-batch
	same "$(links)" 0
}

# drop NUMBER GROUP: leave a post as a user's inews would.
drop() {
	mkdir -p "$NEWSARTS/in.coming/posts"
	printf '#! post 1 <p%s@test>\n\nFrom: a@example.org\nNewsgroups: %s\nSubject: s\n\n%s\n' \
	    "$1" "$2" "$(seq 200)" >"$NEWSARTS/in.coming/posts/$1"
}

test_refused_posts_leave_room_in_bad_for_the_feeds() {
	new_site here a.b
	echo 'max-bad 4K' | set_conf
	for n in 1 2 3 4 5 6; do drop $n no.such; done
	exits 0 rnews -U
	same "$(waiting) $(find here -name 'refused.*' | grep -c .)" '0 4'
	echo rubbish | exits 65 rnews
}

test_a_mailer_that_hangs_costs_cron_one_timeout_and_a_transport_none() {
	new_site here a.b a.mod:m
	echo 'all %s@example.org' >"$NEWSCTL/mailpaths"
	printf 'timeout 1\nsendmail echo >>%s/ran; sleep 20; :\n' "$T" | set_conf
	drop 1 a.mod
	drop 2 a.mod
	drop 3 a.b
	articles 1 a.b | exits 0 rnews
	same "$(filed) $(lines ran)" 'a1 p3 0'
	exits 75 rnews -U
	same "$(waiting) $(lines ran)" '2 1'
}

test_a_file_from_1970_is_judged_by_the_present() {
	fresh_site a.b
	mkdir -p "$NEWSARTS/in.coming"
	articles 1 a.b >"$NEWSARTS/in.coming/1"
	touch -t 197001030000 "$NEWSARTS/in.coming/1"
	exits 0 rnews -U
	same "$(filed)" a1
}

run_cases files packs
