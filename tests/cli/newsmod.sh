# newsmod: naming, banning and cancelling this site's own posters.
. tests/lib/test.sh
. tests/lib/rnews.sh
. tests/lib/nntpd.sh

public_site() {
	new_site here comp.a comp.mod:m
	(umask 077 && seq 100 >"$NEWSCTL/secret")
	logins ann bob
	setting 'nntp-clear-logins any'
	access 'any all all - all'
	echo 'oak:all/all:f:' >"$NEWSCTL/sys"
}

need_locks() {
	grep -q 'NEWS_CANLOCK 1' "$B/config.h" || skip 'built without libcanlock'
}

# post_as USER ID [HEADER...]
post_as() {
	post_user=$1 post_id=$2
	shift 2
	{ login "$post_user"; post "${GROUP:-comp.a}" "Message-ID: <$post_id@test>" "$@"; } | say
}

# here ID...: print those that can be read.
here() {
	printf 'STAT <%s@test>\n' "$@" | say
	sed -n 's/^223 .*<\(.*\)@test>.*/\1/p' said | xargs
}

test_three_commands_deal_with_a_spammer() {
	need_locks
	public_site
	post_as ann a1
	post_as bob b1
	post_as ann a2 'Distribution: local' 'Cancel-Lock: (never closed'
	GROUP=comp.mod post_as ann a3 'Approved: ann@example.org'
	exits 0 newsmod who a1@test
	has '^Poster: user:ann$' out
	same "$(awk '/^  </ { print $1, $NF }' out | xargs)" '<a2@test> comp.a <a3@test> comp.mod'
	exits 0 newsmod ban ann
	post_as ann a4
	has '^441 437 you are banned' said
	# Neither the filter nor a closed group stands in the operator's way.
	setting 'filter false'
	newsgroup set comp.a n
	exits 0 newsmod cancel -u user:ann
	has '^3 cancelled, 0 ' out
	same "$(here a1 a2 a3 b1)" b1
	same "$(grep -c '^control/' "$NEWSARTS/out.going/oak/togo")" 2 'cancels that are fed'
	exits 0 newsmod cancel -u ann
	has '^0 cancelled, 3 ' out
	exits 0 newscheck
}

test_an_address() {
	need_locks
	public_site
	serve
	post comp.a 'Message-ID: <a@test>' | FROM=127.0.0.2 talk
	post comp.a 'Message-ID: <b@test>' | FROM=127.0.0.3 talk
	{ login bob; post comp.a 'Message-ID: <c@test>'; } | FROM=127.0.0.2 talk
	exits 0 newsmod who '<a@test>'
	has '^Poster: 127.0.0.2$' out
	has '^Other posts: none' out
	exits 0 newsmod cancel -u 127.0.0.2
	same "$(here a b c)" 'b c'
	{
		login bob
		printf '%s\n' '@wait 281' '@run newsmod ban 127.0.0.0/30 >/dev/null'
		post comp.a
		printf '%s\n' '@wait 441' '@run newsmod unban 127.0.0.0/30 >/dev/null'
		post comp.a
	} | FROM=127.0.0.2 talk
	codes '200 381 281 340 441 340 240'
}

test_only_our_own_posts_are_cancelled() {
	need_locks
	public_site
	echo 'all mod@example.org' >"$NEWSCTL/mailpaths"
	setting 'sendmail true'
	article far comp.a | rnews
	post_as bob b1
	GROUP=comp.mod post_as ann b1
	GROUP=comp.mod post_as ann far
	codes '381 281 340 240'
	exits 0 newsmod who b1@test
	has '^Poster: user:bob$' out
	exits 0 newsmod cancel -u ann
	has '^0 cancelled' out
	exits 65 newsmod cancel far@test unknown@test
	has '<far@test>: it was not posted here' err
	has '<unknown@test>: it is not here' err
	same "$(here far b1)" 'far b1'
	exits 65 newsmod who unknown@test
	exits 65 newsmod who "$(printf 'a\033[2J@test')"
	lacks "$(printf '\033')" err
}

test_a_post_that_has_gone_from_here_is_cancelled_elsewhere() {
	need_locks
	public_site
	post_as ann a1
	say 'ARTICLE <a1@test>'
	sed '1d; $d' said >copy
	expire -x '<a1@test>'
	exits 0 newsmod cancel a1@test
	say 'GROUP control' ARTICLE
	sed '1,2d; $d' said >cancel
	new_site oak comp.a
	rnews copy
	same "$(here a1)" a1
	rnews cancel
	same "$(here a1)" ''
}

test_a_post_that_stays_is_reported() {
	public_site
	setting 'cancels none'
	post_as ann a1
	exits 65 newsmod cancel a1@test
	has 'obeys no cancels' err
}

test_a_local_user() {
	public_site
	echo Text. | inews -n comp.a -t Hello
	exits 0 newsmod who "$(cut -d ' ' -f 4 "$NEWSCTL/postlog")"
	has "^Poster: local:$(id -un)\$" out
	exits 0 newsmod ban "$(id -un)"
	echo Text. | exits 65 inews -n comp.a -t Again
	has banned err
	logins "$(id -un)"
	exits 65 newsmod unban "$(id -un)"
	has 'both a login and an account' err
}

test_a_ban_reaches_a_post_that_an_ordinary_user_has_left() {
	need_users nobody
	cp "$B/bin/inews" programs
	public_site
	mkdir -p "$NEWSARTS/in.coming/posts"
	chmod 1777 "$NEWSARTS/in.coming/posts"
	echo Text. | as nobody inews -n comp.a -t Hello
	exits 0 newsmod ban local:nobody
	rnews -U 2>err || :
	absent "$NEWSARTS/comp/a/1"
	has 'post by nobody: you are banned' err
}

test_held_posts_go_too_whatever_the_rules_say() {
	need_locks
	public_site
	post_as ann a1
	echo 'hold all always' >"$NEWSCTL/rules"
	post_as ann a2
	exits 0 newsmod held
	has '<a2@test>' out
	echo 'no such rule' >"$NEWSCTL/rules"
	exits 0 newsmod cancel -u ann
	has '^2 cancelled' out
	exits 0 newsmod held
	lacks @test out
	same "$(here a1 a2)" ''
}

test_the_file_of_bans() {
	public_site
	exits 0 newsmod ban 2001:DB8::7
	same "$(find "$NEWSCTL/bans" -perm 600)" "$NEWSCTL/bans"
	printf '\357\273\277# Ours\r\n\r\n USER:ann # spam\r2001:db8::/64' >"$NEWSCTL/bans"
	exits 0 newsmod ban 192.0.2.7
	same "$(newsmod ban | xargs)" 'user:ann 2001:db8::/64 192.0.2.7'
	exits 0 newsmod unban 2001:db8::9
	exits 65 newsmod unban bob
	for bad in nobody-at-all 192.0.2.7/24 any 192.0.2.7,any user:all; do exits 65 newsmod ban $bad; done
	has '^USER:ann # spam$' "$NEWSCTL/bans"
	echo bob >>"$NEWSCTL/bans"
	post_as bob b1
	has '^441 436 ' said
	exits 1 newscheck
	has 'bans:5: write one poster' out
}

run_cases files packs
