# A replica of one of our own sites.
. tests/lib/test.sh
. tests/lib/mock.sh
. tests/lib/nntpd.sh
. tests/lib/replica.sh

# The primary oak, at work, and its replica elm, which is in use.
pair() {
	use_site oak
	newsinit -s "$STORE" oak >made
	for group in a.one a.two a.three; do newsgroup add $group y "About $group"; done
	access 'user:all a.one a.one -' '127.0.0.1 all all - replica'
	setting 'cancels all'
	crossing "${1:-12}" a | rnews
	serve
	PRIMARY=nntp://$AT
	new_replica elm
}

cancel_at_oak() {
	article "c$1" a.one "Control: cancel <$1@test>" | at oak rnews
}

test_has_the_same_numbers_and_bytes() {
	pair 700
	{
		ARTICLE_BODY=$(printf '.\n..\nmixed\r\n\r\r\n.\r\nend\r') article odd a.two | framed
		printf '%s' "$(article unended a.one)" | framed
		article junked no.such | framed
	} | at oak rnews
	exits 0 nntppull -v
	has ': 703 copied, 0 withdrawn$' out
	alike oak elm
	has '^a.two	About a.two$' "$NEWSCTL/newsgroups"
	await grep -Eq 'articles.703( |$)' "$T/oak/ctl/nntplog"
	exits 0 newscheck
	exits 0 nntppull -v
	has ': 0 copied' out
}

test_groups_follow() {
	pair
	nntppull
	at oak newsgroup add b.new m Fresh
	at oak newsgroup set a.one n Closed
	at oak newsgroup add b.old =a.one
	at oak newsgroup remove a.two
	at oak newsgroup skip 500000
	crossing 6 b | at oak rnews
	nntppull
	same "$(groups_of elm)" "$(groups_of oak)"
	has '^a.one	Closed$' "$NEWSCTL/newsgroups"
	has '^<b1@test>.*/5000[0-9][0-9]' "$NEWSCTL/history"
}

test_withdrawals_follow_and_expiry_does_not() {
	pair
	cancel_at_oak a1
	nntppull
	cancel_at_oak a2
	at oak expire -x '<a3@test>'
	nntppull
	alike oak elm
	gone a2
	exits 1 grep -r 'The text of a3\.' "$NEWSARTS"
	has '^<a3@test>' "$NEWSCTL/takedowns"

	echo 'all x 1 -' >"$T/oak/ctl/explist"
	at oak expire -C -n $(($(date +%s) + 3 * 86400))
	at oak gone a4
	at oak expire -x '<a5@test>'
	nntppull
	holds a4
	gone a5
}

test_a_lost_list_of_withdrawals_loses_none() {
	pair
	nntppull
	cancel_at_oak a2
	at oak expire -x '<a3@test>'
	rm "$T/oak/ctl/withdrawals"
	nntppull
	alike oak elm
}

test_its_own_expiry_is_not_undone() {
	pair
	nntppull
	printf '%s\n' '/expired/ x 1 -' 'all x 1 -' >"$NEWSCTL/explist"
	expire -n $(($(date +%s) + 3 * 86400))
	exits 0 nntppull -v
	has ': 0 copied' out
	gone a1
}

test_only_changes_are_listed() {
	pair
	use_site oak
	article next a.two >next
	talk XGROUPS '@wait .' "@run rnews <$T/next; newsgroup remove a.three" XGROUPS
	same "$(sed '1,/^\.$/d' "$T/said" | awk '/^a/ { print $1, $4 }' | xargs)" 'a.two y a.three -'
}

test_stays_and_follows_until_promoted() {
	pair
	nntppull -w 1 2>following &
	follower=$!
	at_exit "kill $follower 2>/dev/null"
	await holds a12
	article late a.one | at oak rnews
	cancel_at_oak a1
	await gone a1
	holds late
	exits 0 nntppull -P
	wait $follower
	same "$(cat following)" ''
	article own a.one | rnews
	has '^<own@test>.*a.one/1000[0-9][0-9]$' "$NEWSCTL/history"
	article a1 a.one | rnews
	gone a1
	exits 0 newscheck
	exits 78 nntppull -P
}

test_another_replica_follows_the_promoted_one() {
	pair
	nntppull
	at ash newsinit -s "$STORE" -r "$PRIMARY" ash >made
	at ash nntppull
	cancel_at_oak a1
	nntppull
	stop_server
	nntppull -P
	crossing 6 b | rnews
	cp "$T/oak/ctl/nntp.access" "$NEWSCTL"
	serve
	at ash setting "primary nntp://$AT"
	at ash nntppull
	alike elm ash
}

# It has no commands for replicas, and lists a group that it cannot open.
test_follows_a_plain_server() {
	start_mock
	PRIMARY=$URL
	new_replica elm
	mkdir mock/groups/a.one mock/groups/a.two
	article first a.one >mock/groups/a.one/4
	article shut a.two >mock/groups/a.two/1
	set -- '* LIST => 215 follows|a.one 4 1 y|a.two 1 1 y|.' \
	    "* ARTICLE <first@* => 220 0 %|$(tr '\n' '|' <mock/groups/a.one/4)." \
	    "* ARTICLE <shut@* => 220 0 %|$(tr '\n' '|' <mock/groups/a.two/1)."
	script "$@" '* GROUP a.two => 411 No such group'
	nntppull
	cmp mock/groups/a.one/4 "$(as_spool)/a/one/4"
	gone shut
	script "$@"
	nntppull
	cmp mock/groups/a.two/1 "$(as_spool)/a/two/1"
	exits 0 newscheck
}

test_promotion_passes_what_it_has_not_copied() {
	pair
	exits 78 nntppull -P
	nntppull
	ARTICLE_BODY=$(yes 0123456789 | head -n 400) article large a.one | at oak rnews
	at oak newsgroup skip 5000000
	setting 'max-article 1K' 'max-header 1K'
	exits 78 nntppull
	has 'raise max-article' err
	nntppull -P
	[ "$(groups_of elm | awk '$1 == "a.one" { print $2 }')" -gt 5100000 ]
}

test_takes_no_other_news() {
	pair
	nntppull
	article other a.one >other
	exits 75 rnews other
	has 'replica' err
	access '127.0.0.1 all all far'
	say 'IHAVE <other@test>'
	codes 502
	alike oak elm
}

test_a_post_is_its_posters() {
	pair
	nntppull
	logins ann bob
	access 'user:all all all -'
	{ login ann && post a.one 'Message-ID: <mine@test>' && echo 'HEAD <mine@test>'; } | say
	codes '381 281 340 240 221'
	has '<mine@test>.* user:ann ' "$T/oak/ctl/postlog"
	has '^Path: oak!\.POSTED!' "$T/said"
	same "$(grep -c '^Injection-Info: oak;' "$T/said")" 1
	# The primary's rules hold too.
	{ login ann && post a.two && post a.one 'Message-ID: <mine@test>'; } | say
	has '^441 437 you may not post to a.two' "$T/said"
	has '^441 435 ' "$T/said"
	{ login bob && post a.one 'Control: cancel <mine@test>'; } | say
	has '^441 437 you may cancel' "$T/said"
	{ login ann && post a.one 'Control: cancel <mine@test>'; } | say
	codes '381 281 340 240'
	access 'any all all -'
	nntppull
	await gone mine
	printf 'Newsgroups: a.one\nSubject: Local\nMessage-ID: <local@test>\n\nText.\n' | inews -h
	holds local
	nntppull
	alike oak elm
}

test_only_the_primarys_rules_count() {
	pair
	echo 'refuse all size 1' >"$NEWSCTL/rules"
	nntppull
	alike oak elm
	printf '%s\n' 'refuse a.two size 1' 'hold a.one size 1' >"$T/oak/ctl/rules"
	{ post a.one && post a.two && post a.three; } | say
	codes '340 240 340 441 340 240'
	same "$(grep -c '^240 .* Held for the moderator' "$T/said")" 1
	has '^441 437 ' "$T/said"
}

test_a_post_fails_unless_the_primary_has_it() {
	pair
	nntppull
	at oak access '127.0.0.1 all all -'
	post a.one | say
	has '^441 436 ' "$T/said"
	has 'does not say replica' "$NEWSCTL/errlog"
	stop_server
	printf 'Newsgroups: a.one\nSubject: Local\n\nText.\n' >draft
	exits 75 inews -h draft
	alike oak elm
}

test_a_users_post_waits_for_rnews_and_for_the_primary() {
	need_root
	need setpriv
	id nobody >/dev/null 2>&1 || skip 'no user nobody'
	pair
	nntppull
	# The build folder may be closed to that user.
	cp "$B/bin/inews" "$T/inews"
	printf 'Newsgroups: a.one\nSubject: Left\nMessage-ID: <left@test>\n\nText.\n' |
		setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups "$T/inews" -h -S
	at oak access '127.0.0.1 all all -'
	exits 75 rnews -U
	has 'stays queued' err
	at oak access '127.0.0.1 all all - replica'
	exits 0 rnews -U
	holds left
	same "$(ls "$NEWSARTS/in.coming/posts")" ''
	alike oak elm
}

test_a_reader_is_not_told_what_was_withdrawn() {
	pair
	cancel_at_oak a2
	at oak expire -x '<a3@test>'
	at oak access 'any all all -'
	talk 'XGONE 0 0' 'XGROUPS <a3@test> 2000000000'
	codes '200 502 502'
	absent "$T/oak/ctl/withdrawals"
	exits 78 nntppull -w 1
	has 'does not know us as a replica' err
}

test_a_mirror_follows_but_cannot_post() {
	pair
	at oak access 'user:all all all -' '127.0.0.1 all - - replica'
	nntppull
	at oak expire -x '<a3@test>'
	logins ann
	access 'user:all all all -'
	{ login ann && post a.one; } | say
	has '^441 437 This mirror' "$T/said"
	nntppull
	alike oak elm
}

test_descriptions_are_listed_only_when_they_change() {
	pair
	nntppull
	echo 'a.one	Ours' >"$NEWSCTL/newsgroups"
	article next a.one | at oak rnews
	nntppull
	same "$(cat "$NEWSCTL/newsgroups")" 'a.one	Ours'
	at oak newsgroup set a.two y Changed
	nntppull
	has '^a.two	Changed$' "$NEWSCTL/newsgroups"
}

test_takes_no_provider_and_no_group() { # on files
	pair
	exits 78 newsgroup add b.ours
	has "change them at $PRIMARY" err
	exits 78 newsinit -p "$PRIMARY"
	absent "$NEWSCTL/providers"
}

test_closed_groups_do_not_leak() {
	pair
	at oak newsgroup add secret.plans
	at oak access '127.0.0.1 a,control,junk - - replica'
	nntppull
	{
		for id in s1 s2 s3; do article $id secret.plans | framed; done
		article both a.one,secret.plans | framed
		article s4 secret.plans 'Control: cancel <s1@test>' | framed
	} | at oak rnews
	at oak expire -x '<s2@test>'
	at oak expire -x '<a3@test>'
	nntppull
	holds both
	gone a3
	exits 1 grep -rE '<s[1-4]@|secret.plans[:/ ]' "$T/elm"
	talk 'XCOPY <s3@test> secret.plans:3' 'XCOPY <a1@test> secret.plans:3' 'XGONE 0 0' XGROUPS
	lacks 's[1-4]|secret' "$T/said"
}

# stops_for PATTERN: and goes on saying so, with all that it had.
stops_for() {
	contents >before
	for _ in 1 2; do
		exits 78 nntppull -w 1
		has "gone back to a backup: .*$1" err
	done
	contents | cmp - before
}

# Take the primary back to before the news that the replica has just copied.
go_back() {
	cp -a "$T/oak" "$T/backup"
	crossing 6 b | at oak rnews
	nntppull
	rm -r "$T/oak"
	mv "$T/backup" "$T/oak"
}

test_a_restored_primary_stops_it() {
	pair
	go_back
	at oak newsgroup skip
	stops_for 'it has lost <b'
	rm "$NEWSCTL/replica"
	nntppull
	holds b1
}

test_marks_that_fall_stop_it() {
	pair
	go_back
	rm "$NEWSCTL/replica"
	stops_for 'ends at'
}

test_numbers_used_again_stop_it() {
	pair
	go_back
	rm "$NEWSCTL/replica"
	crossing 24 c | at oak rnews
	stops_for 'is <c[0-9]*@test>, and ours <b'
}

test_a_lost_spool_stops_it() {
	pair
	nntppull
	find "$T/oak/arts" -type f \( -name '[0-9]*' -o -name .overview \) -exec rm {} +
	stops_for 'it has lost <a'
}

test_a_plain_servers_lost_spool_stops_it() {
	start_mock
	PRIMARY=$URL
	new_replica elm
	mkdir mock/groups/a.one
	for i in $(seq 12); do
		article "a$i" a.one >"mock/groups/a.one/$i"
		set -- "$@" "* ARTICLE <a$i@* => 220 0 %|$(tr '\n' '|' <"mock/groups/a.one/$i")."
	done
	script '* LIST => 215 follows|a.one 12 1 y|.' "$@"
	nntppull
	# All but one have been removed.
	script '* LIST => 215 follows|a.one 12 1 y|.' '* STAT <a3@* => 223 0 %' '* STAT * => 430 No'
	exits 0 nntppull
	script '* LIST => 215 follows|a.one 12 13 y|.' '* STAT * => 430 No'
	# In time all would expire.
	awk -F '\t' -v OFS='\t' '{ sub(/^[0-9]+/, $2 - 2 * 86400, $2); print }' CONVFMT=%d \
	    "$NEWSCTL/history" >aged
	cp "$NEWSCTL/history" fresh
	cp aged "$NEWSCTL/history"
	exits 0 nntppull
	cp fresh "$NEWSCTL/history"
	stops_for 'none of our 12 newest'
}

test_lost_rights_remove_no_group() {
	pair
	nntppull
	at oak access '127.0.0.1 a.one - - replica'
	exits 78 nntppull
	has 'lists only 1 of the 3 groups' err
	alike oak elm
}

test_mirrors_an_archive_that_was_imported_in_any_order() {
	pair 0
	{
		article three a.one,a.two 'Xref: old a.one:30 a.two:9' | framed
		article one a.one 'Xref: old a.one:10' | framed
		ARTICLE_DATE='1 Jan 1987 00:00 GMT' article two a.one,a.two 'Xref: old a.one:20 a.two:2' | framed
	} | at oak rnews -i -k
	nntppull
	alike oak elm
	exits 0 newscheck
}

test_an_import_below_its_marks_is_warned_of() { # on packs
	pair 0
	article later a.one 'Xref: old a.one:30' | exits 0 at oak rnews -i -k
	same "$(cat err)" ''
	nntppull
	article earlier a.one 'Xref: old a.one:10' | exits 0 at oak rnews -i -k
	has 'a replica does not copy' err
}

test_numbers_that_fit_no_order_are_reported() {
	pair 0
	{
		article one a.one,a.two 'Xref: old a.one:1 a.two:2' | framed
		article two a.one,a.two 'Xref: old a.one:2 a.two:1' | framed
	} | at oak rnews -i -k
	exits 0 nntppull
	has '<one@test> fit no order' err
	holds one
	holds two
	exits 0 newscheck
}

test_the_guide() {
	new_site oak a.one a.two a.three
	crossing 12 a | rnews
	access 'any all - -'
	REPLICA_ADDRESS=127.0.0.1 step doc/replicas.md allow
	serve
	PRIMARY=nntp://$AT
	use_site elm
	step doc/replicas.md make
	alike oak elm
	step doc/replicas.md promote
	article own a.one | rnews
	holds own
}

run_cases files packs
