# Articles that the rules hold, and newsmod's verbs for them.
. tests/lib/test.sh
. tests/lib/rnews.sh
. tests/lib/nntpd.sh

holding_site() {
	new_site here a.b own.group:m far.group:m
	printf '%s\n' "$@" >"$NEWSCTL/rules"
	echo 'oak:all/all:I:' >"$NEWSCTL/sys"
	access 'any all all up'
}

held() {
	newsmod held | sed -n 's/^<\(.*\)@test>$/\1/p' | sort | xargs
}

post_id() {
	post_id=$1 post_groups=$2
	shift 2
	post "$post_groups" "Message-ID: <$post_id@test>" "$@" | say
}

test_hold_release_and_drop() {
	holding_site 'hold all header Subject h[0-9]'
	ARTICLE_BODY=$(printf 'a\tb\033[2J') article h1 a.b >text
	exits 0 rnews -v -h up <text
	has '^1 held' out
	{ takethis h2 a.b && takethis h2 a.b && echo 'CHECK <h1@test>' && echo 'STAT <h1@test>'; } | say
	codes '239 439 438 430'
	same "$(held) $(links) $(lines "$NEWSARTS/out.going/oak/togo")" 'h1 h2 0 0'
	has "up h <h1@test> held by line 1 of rules .header'" "$NEWSCTL/log"
	exits 0 newshist h1@test
	has ': held' out
	exits 0 newsmod show h1@test
	has '^a.b\\x1b\[2J$' out
	sound

	exits 65 newsmod forget h1@test
	exits 1 newsmod release none@test h1@test
	newsmod drop h2@test
	same "$(held)" ''
	as_received "$(as_file "$NEWSARTS/a/b/1")" | cmp - text
	same "$(cat "$NEWSARTS/out.going/oak/togo")" '<h1@test>'
	article h2 a.b | rnews
	same "$(held) $(links)" ' 1'
	sound
}

test_held_outlasts_history_and_cutoff() {
	holding_site 'hold all always'
	ARTICLE_DATE=$(ago 864000) article a a.b >text
	rnews <text
	: >"$NEWSCTL/history"
	rnews <text
	same "$(held)" a
	printf '%s\n' '/expired/ x 2 -' 'all x never -' >"$NEWSCTL/explist"
	newsmod release a@test
	same "$(filed)" a
}

test_cancels_and_takedowns_reach_it() {
	holding_site 'hold all always'
	for id in a b; do article $id a.b | rnews; done
	article c1 a.b 'Control: cancel <a@test>' 'Cancel-Key: sha256:AAAA' | rnews
	same "$(held)" 'a b'
	echo 'cancels all' | set_conf
	article c2 a.b 'Control: cancel <a@test>' | rnews
	same "$(held)" b
	expire -x b@test
	same "$(ls "$NEWSARTS/on.hold")" ''
	sound
}

test_damage_is_reported_and_not_released() {
	holding_site 'hold all always'
	article a a.b | rnews
	echo more >>"$(echo "$NEWSARTS"/on.hold/*)"
	exits 65 newsmod held
	has '<a@test> is damaged' err
	exits 65 newsmod release a@test
	same "$(links)" 0
}

test_new_posters() {
	need_canlock
	holding_site 'hold all new-poster 2'
	(umask 077 && repeated 40 s >"$NEWSCTL/secret")
	article peer a.b | rnews -h up
	post_id p1 a.b
	has '^240 <p1@test> Held' said
	post_id c1 a.b 'Control: cancel <p1@test>'
	post_id c2 a.b 'Control: cancel <p1@test>'
	for id in p2 p3 p4; do post_id $id a.b; done
	newsmod drop p2@test
	newsmod release p3@test
	printf 'Newsgroups: a.b\nSubject: S\nMessage-ID: <p5@test>\n\nText.\n' | exits 0 inews -h
	has 'is held for the moderator' err
	newsmod release p4@test
	post_id p6 a.b
	has '^240 <p6@test> Posted' said
	same "$(held)" p5
	newsmod cancel p5@test
	same "$(held)" ''
}

test_release_approves_only_our_groups() {
	holding_site 'hold own.group unapproved' 'hold all always'
	echo 'all %s@example.org' >"$NEWSCTL/mailpaths"
	echo 'sendmail cat >>mailed; :' | set_conf
	post_id ours own.group,a.b
	post_id theirs far.group
	post_id both own.group,far.group
	same "$(held) $(grep -c '^To: ' "$NEWSCTL/mailed")" 'ours 2'
	newsmod held | has '; a release approves it$'
	newsmod release ours@test
	has '^Approved: usenet@here.uucp$' "$NEWSARTS/own/group/1"
	sound
}

test_release_keeps_a_peer_to_its_groups() {
	holding_site 'hold all always'
	newsgroup add staff.talk
	echo 'ash:staff/all:I:' >>"$NEWSCTL/sys"
	access 'any - - up groups=all,!staff'
	takethis a a.b,staff.talk | say
	newsmod release a@test
	has '^<a@test>.*	a.b/1$' "$NEWSCTL/history"
	same "$(cat "$NEWSARTS"/out.going/*/togo)" '<a@test>'
}

test_post_that_waited_is_not_too_old_for_peers() {
	need_faketime
	holding_site 'hold all always'
	printf 'Newsgroups: a.b\nSubject: S\nMessage-ID: <p@test>\n\nText.\n' | faketime -f -20d inews -h
	newsmod release p@test
	cp "$(as_file "$NEWSARTS/a/b/1")" released
	same "$(grep -c '^Injection-Date: ' released)" 1
	new_site oak a.b
	printf '%s\n' '/expired/ x 10 -' 'all x 5 -' >"$NEWSCTL/explist"
	rnews -h here <released
	same "$(filed)" p
}

test_poster_withdraws_a_held_post_past_the_quota() {
	need_canlock
	holding_site 'hold all always'
	(umask 077 && repeated 40 s >"$NEWSCTL/secret")
	setting 'nntp-posts 1'
	post_id p a.b
	post_id c a.b 'Control: cancel <p@test>'
	codes '340 240'
	same "$(held)" ''
}

test_a_nameless_poster_withdraws_only_with_a_key_of_their_own() {
	need_canlock
	holding_site 'hold all always'
	(umask 077 && repeated 40 s >"$NEWSCTL/secret")
	serve
	key=$(printf mine | openssl base64)
	lock=$(printf %s "$key" | openssl dgst -sha256 -binary | openssl base64)
	post a.b 'Message-ID: <p@test>' "Cancel-Lock: sha256:$lock" | talk
	same "$(held)" p
	post a.b 'Control: cancel <p@test>' 'Cancel-Key: sha256:AAAA' | talk
	codes '200 340 441'
	same "$(held)" p
	post a.b 'Control: cancel <p@test>' "Cancel-Key: sha256:$key" | talk
	codes '200 340 240'
	same "$(held)" ''
}

test_ordinary_user_is_told() {
	need_users nobody
	cp "$B/bin/inews" programs
	holding_site 'hold all body wait' 'hold a.b new-poster 1'
	newsgroup add c.d
	mkdir -p "$NEWSARTS/in.coming/posts"
	chmod 1777 "$NEWSARTS/in.coming/posts"
	echo Wait. | exits 0 as nobody inews -n c.d -t One
	has '^inews: the post is held' err
	echo Text. | exits 0 as nobody inews -n a.b -t Two
	has 'if you are new here, the post is held' err
	echo Text. | exits 0 as nobody inews -n c.d -t Three
	lacks held err
	rnews -U
	same "$(newsmod held | sed -n 's/  Subject: //p' | sort | xargs) $(grep -c 'c.d/1$' "$NEWSCTL/history")" 'One Two 1'
}

run_cases files packs
