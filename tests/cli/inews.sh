#!/bin/sh
# inews, and the posts that ordinary users leave for rnews -U.
. tests/lib/test.sh

SECRET=000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f

# A site whose sendmail is a mock: it keeps its arguments and the mail in
# $T/mail, and fails while $T/mail/down exists.
posting_site() {
	new_site elm misc.test misc.other misc.closed:n misc.out:x \
	    misc.mod:m misc.mod.two:m misc.old:=misc.closed
	POSTS=$NEWSARTS/in.coming/posts BAD=$NEWSARTS/in.coming/bad
	mkdir -p "$POSTS" "$T/home" "$T/mail"
	chmod 1777 "$POSTS" "$T/mail"
	(umask 077 && echo $SECRET >"$NEWSCTL/secret")
	cat >"$T/mock" <<-EOF
		[ ! -e $T/mail/down ] || { echo 'no route' >&2; exit 75; }
		printf '%s\n' "\$@" >>$T/mail/arguments
		cat >>$T/mail/text
	EOF
	echo "sendmail sh $T/mock -oi" | set_conf
	echo 'all %s@mods.example' >"$NEWSCTL/mailpaths"
	export HOME="$T/home" NAME='Jo Doe'
	unset ORGANIZATION
	FIRST=$NEWSARTS/misc/test/1
}

# The same, owned by daemon; nobody and bin are its ordinary users.
shared_site() {
	need_root
	need setpriv
	for user in daemon nobody bin; do
		id $user >/dev/null 2>&1 || skip "no user $user"
		mkdir -m 700 "$T/$user"
		chown $user "$T/$user"
	done
	posting_site
	chown -R daemon "$T/elm"
	chmod 700 "$HOME"
	# The build folder may be closed to them.
	mkdir "$T/programs"
	cp "$B/bin/inews" "$B/bin/rnews" "$T/programs"
	PATH=$T/programs:$PATH
}

as() {
	as_user=$1
	shift
	setpriv --reuid "$as_user" --regid "$(id -g "$as_user")" --clear-groups \
	    env HOME="$T/$as_user" "$@"
}

# proto GROUPS [HEADER...]: write a proto-article to $T/in.
proto() {
	{
		printf 'From: jo@example.org\nNewsgroups: %s\nSubject: Hello\n' "$1"
		shift
		for header; do printf '%s\n' "$header"; done
		printf '\nThe text.\n'
	} >"$T/in"
}

posters() {
	cut -d ' ' -f 5 "$NEWSCTL/postlog" | xargs
}

# field NAME FILE
field() {
	sed -n "/^\$/q; s/^$1: //p" "$(as_file "$2")"
}

# refuses REASON GROUPS [HEADER...]
refuses() {
	reason=$1
	shift
	proto "$@"
	exits 65 inews -h "$T/in"
	has "$reason" "$T/err"
	cmp "$T/in" "$HOME/dead.article"
	same "$(links)" 0 links
}

# drop USER NAME: leave $T/in in the drop directory, without inews's checks.
drop() {
	{ printf '#! post 1 <%s@drop>\n\n' "$2" && cat "$T/in"; } |
		as "$1" tee "$POSTS/$2" >/dev/null
}

test_a_post_is_injected_filed_and_fed() {
	posting_site
	printf 'ME:all\noak:all:f:\n' >"$NEWSCTL/sys"
	echo 'Elm Club' >"$NEWSCTL/organization"
	printf '.dot\nFrom here' | exits 0 inews -n 'misc.test, misc.other' -t Hi
	same "$(cat "$T/out" "$T/err")" '' output
	same "$(field Path "$FIRST")" 'elm!.POSTED!not-for-mail'
	same "$(field From "$FIRST")" "\"Jo Doe\" <$(id -un)@elm.uucp>"
	same "$(field Newsgroups "$FIRST")" misc.test,misc.other
	same "$(field Organization "$FIRST")" 'Elm Club'
	has '^Injection-Info: elm; posting-account="[0-9a-f]{20}"; mail-complaints-to="usenet@elm.uucp"$' "$FIRST"
	same "$(posters)" "$(id -un)"
	has '^Message-ID: <[0-9a-v]{24}@elm.uucp>$' "$FIRST"
	has '^Date: .* \+0000$' "$FIRST"
	has '^Injection-Date: .* \+0000$' "$FIRST"
	same "$(sed '1,/^$/d' "$(as_file "$FIRST")")" "$(printf '.dot\nFrom here')" body
	same "$(links)" 2 links
	has '^misc/(test|other)/1 ' "$NEWSARTS/out.going/oak/togo"
	absent "$HOME/dead.article"
}

test_header_options_replace_the_input() {
	posting_site
	proto misc.other 'Keywords:' 'Distribution: world'
	echo Mail.Example >"$NEWSCTL/mailname"
	exits 0 inews -n misc.test -t "$(printf 'Two\nApproved: me')" \
	    -f 'al@b.example' -a m@c.example -o Org -r r@d.example \
	    -F '<p@q>' -e "$TODAY" "$T/in"
	for wanted in 'Subject: Two Approved: me' 'From: al@b.example' \
	    'Approved: m@c.example' 'Organization: Org' 'References: <p@q>' \
	    'Reply-To: r@d.example' 'Expires: .*' 'Message-ID: .*@mail.example>'; do
		has "^$wanted\$" "$FIRST"
	done
	lacks 'Hello|Keywords|Distribution|misc.other' "$FIRST"
	exits 64 inews -Z
	exits 66 inews "$T/missing"
}

test_a_body_that_looks_like_a_header_stays_a_body() {
	posting_site
	echo 'Note: this is text' | inews -n misc.test -t Hi -d local
	same "$(sed '1,/^$/d' "$(as_file "$FIRST")")" 'Note: this is text'
	same "$(field Distribution "$FIRST")" local
}

test_untidy_input_is_tidied() {
	posting_site
	references=$(awk 'BEGIN { for (i = 0; i < 200; i++) printf " <%d@x.y>", i }')
	printf 'Newsgroups:misc.test\r\nSubject: Gr\303\274\303\237e da\r\n%s\r\n\r\nx\r\n' \
	    "References:$references" | NAME=$(printf 'Zo\303\253') inews -h
	same "$(field Subject "$FIRST")" '=?UTF-8?Q?Gr=C3=BC=C3=9Fe_da?='
	same "$(field From "$FIRST")" '=?UTF-8?Q?Zo=C3=AB?='
	lacks "$(printf '\r')" "$FIRST"
	same "$(awk 'length > 998' "$FIRST")" '' 'long lines'
	grep -qF "${references# }" "$(as_spool)/misc/test/.overview"
}

test_the_signature_is_added_once() {
	posting_site
	printf '%s\n' one two three four five >"$HOME/.signature"
	proto misc.test
	exits 0 inews -N "$T/in"
	same "$(sed '1,/^$/d' "$T/out" | tr '\n' /)" 'The text./-- /one/two/three/four/'
	exits 0 inews -N -S "$T/in"
	lacks '^-- $' "$T/out"
	printf -- '-- \nmine\n' >>"$T/in"
	exits 0 inews -N "$T/in"
	same "$(tail -n 1 "$T/out")" mine
	same "$(links)" 0 'links after -N'
}

test_a_refusal_names_its_cause_and_saves_the_article() {
	posting_site
	refuses 'none of the groups `no.such' no.such
	refuses 'no posting to misc.closed' misc.test,misc.closed
	refuses 'no posting to misc.out' misc.mod,misc.out
	refuses 'no posting to misc.old' misc.old
	for name in junk poster control control.cancel to.oak example.a a.all a.ctl; do
		refuses "$name is reserved" "misc.test,$name"
	done
	refuses 'only a news server' misc.test 'Injection-Info: oak'
	refuses 'days ago' misc.test 'Date: 1 Jan 2001 00:00 GMT'
	has Injection-Info "$HOME/dead.article.old"
	echo 'max-article 100' >>"$NEWSCTL/news.conf"
	refuses 'too large' misc.test
	absent "$T/mail/text" "$NEWSCTL/errlog"
}

test_a_message_id_is_kept_and_taken_once() {
	posting_site
	proto misc.test,no.such 'Message-ID: <Mine@Here>' "Date: $TODAY"
	exits 0 inews "$T/in"
	same "$(field Message-ID "$FIRST")" '<Mine@Here>'
	lacks Injection-Date "$FIRST"
	exits 65 inews "$T/in"
	has 'already has <Mine@Here>' "$T/err"
}

test_a_moderated_post_is_mailed() {
	posting_site
	proto misc.test,misc.mod.two,misc.mod 'Bcc: $(touch x)@example.org'
	exits 0 inews "$T/in"
	same "$(tr '\n' ' ' <"$T/mail/arguments")" '-oi misc-mod-two@mods.example '
	same "$(field To "$T/mail/text")" misc-mod-two@mods.example
	has '^Message-ID: <' "$T/mail/text"
	lacks 'Injection|POSTED|Bcc' "$T/mail/text"
	has 'mailed to the moderator' "$NEWSCTL/log"
	same "$(links)" 0 links
	exits 0 inews -a mod@example.org "$T/mail/text"
	same "$(field Message-ID "$FIRST")" "$(field Message-ID "$T/mail/text")"
}

test_mail_that_cannot_be_sent_is_saved() {
	posting_site
	: >"$T/mail/down"
	proto misc.mod
	exits 75 inews "$T/in"
	has 'mail to misc-mod@mods.example.*no route' "$T/err"
	cmp "$T/in" "$HOME/dead.article"
	echo 'misc.*:%s@mods.example' >"$NEWSCTL/mailpaths"
	exits 78 inews "$T/in"
	has 'mailpaths:1:' "$T/err"
	rm "$NEWSCTL/mailpaths"
	refuses 'misc.mod is moderated, and .* no address' misc.mod
	cp "$TOP/conf/mailpaths" "$NEWSCTL"
	exits 0 inews -N "$T/in"
	same "$(field To "$T/out")" misc-mod@moderators.isc.org
}

test_the_filter_judges_posts() {
	posting_site
	cat >"$T/filter" <<-'EOF'
		while read -r _ _ count; do
			dd bs=1 count="$count" 2>/dev/null >"$1"
			echo refuse too dull
		done
	EOF
	echo "filter sh $T/filter $T/seen" >>"$NEWSCTL/news.conf"
	refuses 'too dull' misc.test
	has posting-account "$T/seen"
	refuses 'too dull' misc.mod
	absent "$T/mail/text"
	echo 'exit 1' >"$T/filter"
	exits 75 inews "$T/in"
}

test_a_stopped_site_queues_the_post() {
	posting_site
	: >"$NEWSARTS/in.coming/stop"
	proto misc.test
	exits 0 inews "$T/in"
	same "$(links)" 0 links
	rm "$NEWSARTS/in.coming/stop"
	rnews -U
	same "$(field Path "$FIRST")" 'elm!.POSTED!not-for-mail'
}

test_a_queued_post_that_is_refused_is_kept() {
	posting_site
	: >"$NEWSARTS/in.coming/stop"
	proto misc.test
	exits 0 inews "$T/in"
	newsgroup set misc.test x
	rm "$NEWSARTS/in.coming/stop"
	rnews -U
	has '^Path: \.POSTED' "$NEWSARTS"/in.coming/bad/*[0-9a-f]
}

test_newscheck_names_a_short_secret() {
	posting_site
	(umask 077 && echo short >"$NEWSCTL/secret")
	exits 0 newscheck
	has 'secret must hold' "$T/out" "$T/err"
}

test_the_least_site_takes_posts() {
	new_site elm misc.test
	proto misc.test
	HOME=$T exits 0 inews "$T/in"
	lacks Cancel-Lock "$NEWSARTS/misc/test/1"
	exits 0 rnews -U
	absent "$NEWSARTS/in.coming/posts"
}

test_a_weak_secret_is_not_used() {
	need_canlock
	posting_site
	proto misc.test
	chmod 644 "$NEWSCTL/secret"
	exits 78 inews "$T/in"
	has 'chmod it to 600' "$T/err"
	chmod 600 "$NEWSCTL/secret"
	echo short >"$NEWSCTL/secret"
	exits 78 inews "$T/in"
	has 'at least 32' "$T/err"
}

test_an_author_can_supersede_and_cancel() {
	need_canlock
	posting_site
	proto misc.test
	inews "$T/in"
	proto misc.test "Supersedes: $(field Message-ID "$FIRST")"
	inews "$T/in"
	absent "$FIRST"
	second=$NEWSARTS/misc/test/2
	inews -n misc.test -t cancel -c "cancel $(field Message-ID "$second")" </dev/null
	absent "$second"
}

test_root_posts_as_root_and_keeps_its_own_files() {
	shared_site
	proto misc.test
	chmod 600 "$T/in"
	echo 'The boss' >"$HOME/.signature"
	exits 0 inews "$T/in"
	same "$(posters)" root
	lacks root "$FIRST"
	has '^The boss$' "$FIRST"
	same "$(find "$T/elm" ! -user daemon)" '' "files not the owner's"
	exits 65 inews -n no.such "$T/in"
	has no.such "$HOME/dead.article"
}

test_a_users_post_waits_for_rnews() {
	shared_site
	proto misc.test
	exits 0 as nobody env USER=root LOGNAME=root inews "$T/in"
	same "$(links)" 0 links
	lacks 'Injection|Cancel-Lock|POSTED' "$POSTS"/*
	: >"$NEWSARTS/in.coming/stop"
	rnews -U
	same "$(links)" 0 'links while stopped'
	rm "$NEWSARTS/in.coming/stop"
	exits 0 rnews -U
	same "$(posters)" nobody
	lacks nobody "$FIRST"
	exits 1 as nobody cat "$NEWSCTL/postlog"
	has '^Injection-Date' "$FIRST"
	same "$(ls -A "$POSTS")" '' 'left in posts'

	exits 65 as nobody inews -n misc.closed "$T/in"
	present "$T/nobody/dead.article"
	rmdir "$POSTS"
	exits 78 as nobody inews "$T/in"
	has 'in.coming/posts with mode 1777' "$T/err"
}

test_a_user_learns_of_a_later_refusal() {
	shared_site
	proto misc.test 'Message-ID: <twice@test>' 'Bcc: secret@example.org'
	inews "$T/in"
	as nobody inews "$T/in"
	lacks secret "$POSTS"/*
	same "$(as nobody inews -l)" "waiting $(echo "$POSTS"/*)"
	same "$(as bin inews -l)" '' "another user's list"
	rnews -U
	exits 0 as nobody inews -l
	has "^refused $BAD/[^ ]*: <twice@test> duplicate: " "$T/out"
	present "$(sed 's/^refused //; s/: .*//' "$T/out")"
	same "$(as bin inews -l)" '' "another user's list"
}

test_a_user_cannot_read_the_secret() {
	need_canlock
	shared_site
	exits 1 as nobody cat "$NEWSCTL/secret"
	proto misc.test 'Supersedes: <a@b>'
	exits 0 as nobody inews -N "$T/in"
	lacks 'Cancel-' "$T/out"
	as nobody ln -s "$NEWSCTL/secret" "$POSTS/1"
	as nobody inews "$T/in"
	exits 0 rnews -U
	has '^Cancel-Key: sha256:' "$FIRST"
	same "$(grep -rl $SECRET "$T/elm" "$T/err")" "$NEWSCTL/secret"
}

test_a_user_cannot_forge_the_injection() {
	shared_site
	n=0
	for forged in 'Injection-Info: elm; posting-account="root"' \
	    'Path: oak!.POSTED!root' 'Xref: elm misc.test:9' \
	    'Injection-Date: 1 Jan 2001 00:00 GMT' 'Control: rmgroup misc.test'; do
		proto misc.test "$forged"
		exits 65 as nobody inews "$T/in"
		drop nobody $((n += 1))
	done
	# All that rnews would need, were it given this one from bad.
	proto misc.test 'Path: oak!x' 'Message-ID: <f@g>' "Date: $TODAY" \
	    'Injection-Info: oak'
	drop nobody 6
	exits 0 rnews -U
	same "$(cat "$BAD"/*.why | grep -c 'post by nobody: ')" 6 reasons
	has '<1@drop> post by nobody: only a news server' "$BAD"/*.why
	same "$(ls -A "$POSTS")" '' 'left in posts'
	rnews "$BAD"/*
	same "$(links)" 0 links

	proto misc.test 'Path: oak!x'
	drop nobody 7
	rnews -U
	same "$(field Path "$FIRST")" 'elm!.POSTED!oak!x'
}

test_only_the_author_can_cancel() {
	need_canlock
	shared_site
	proto misc.test
	as nobody inews "$T/in"
	rnews -U
	proto misc.test "Control: cancel $(field Message-ID "$FIRST")"
	as bin inews "$T/in"
	rnews -U
	present "$FIRST"
	has 'post by bin: you may cancel or supersede only your own' "$BAD"/*.why
	as nobody inews "$T/in"
	rnews -U
	absent "$FIRST"
}

test_a_user_cancels_only_their_own_where_all_cancels_are_obeyed() {
	shared_site
	rm "$NEWSCTL/secret"
	echo 'cancels all' >>"$NEWSCTL/news.conf"
	proto misc.test 'Message-ID: <a@test>'
	as nobody inews "$T/in"
	rnews -U
	# To have used its ID, for a duplicate or a moderator, proves nothing.
	as bin inews "$T/in"
	as bin inews -n misc.mod "$T/in"
	for header in 'Control: cancel' Supersedes:; do
		proto misc.test "$header <a@test>"
		as bin inews "$T/in"
	done
	rnews -U
	present "$FIRST"
	same "$(links)" 1 links
	as nobody inews "$T/in"
	rnews -U
	absent "$FIRST"
}

# denied REASON: neither inews nor rnews -U lets nobody post $T/in.
denied() {
	exits 65 as nobody inews "$T/in"
	has "$1" "$T/err"
	drop nobody 1
	exits 0 rnews -U
	has "post by nobody: .*$1" "$T/err"
	same "$(links)" 0 links
}

test_a_user_has_the_rights_of_loopback() {
	shared_site
	proto misc.mod 'Approved: me@example.org'
	denied 'may not approve'
	echo '192.0.2.1 all all - all' >"$NEWSCTL/nntp.access"
	denied 'may not approve'
	proto misc.test,misc.other
	for line in '127.0.0.1 all none -' '::1 all misc.test -' 'any all - -'; do
		echo "$line" >"$NEWSCTL/nntp.access"
		denied 'may not post to misc'
	done
	# What the user cannot read, the owner still applies.
	chown daemon "$NEWSCTL/nntp.access"
	chmod 600 "$NEWSCTL/nntp.access"
	exits 0 as nobody inews "$T/in"
	rnews -U
	same "$(links)" 0 links
	exits 0 as daemon inews "$T/in"
	echo '127.0.0.1 all all - misc.mod' >"$NEWSCTL/nntp.access"
	as nobody inews -n misc.mod -a me@example.org "$T/in"
	rnews -U
	present "$NEWSARTS/misc/mod/1"
}

test_what_is_no_post_is_set_aside_once() {
	shared_site
	proto misc.test
	drop nobody hidden
	as nobody ln -s hidden "$POSTS/1"
	as nobody mkfifo "$POSTS/2"
	as nobody mkdir "$POSTS/3"
	as nobody cp "$T/in" "$POSTS/4"
	as nobody ln "$POSTS/hidden" "$POSTS/5"
	drop nobody 6
	chmod 600 "$POSTS/6"
	drop nobody 7
	dd if=/dev/null of="$POSTS/7" bs=1048576 seek=17 2>/dev/null
	drop nobody 8
	exits 0 rnews -U
	same "$(grep -c 'is not posted' "$T/err")" 7 complaints
	same "$(links)" 1 links
	same "$(field Message-ID "$FIRST")" '<8@drop>'
	absent "$BAD"
	exits 0 rnews -U
	same "$(cat "$T/err")" '' 'complaints the second time'
}

test_a_planted_drop_directory_is_not_used() {
	shared_site
	proto misc.test
	drop nobody 1
	chown nobody "$POSTS"
	exits 75 rnews -U
	chown daemon "$POSTS"
	mv "$POSTS" "$T/elsewhere"
	ln -s "$T/elsewhere" "$POSTS"
	exits 75 rnews -U
	has 'no link' "$T/err"
	same "$(links)" 0 links
}

test_a_post_taken_twice_is_filed_once() {
	shared_site
	proto misc.test "Date: $TODAY"
	as nobody inews "$T/in"
	cp -p "$POSTS"/* "$T/copy"
	rnews -U
	has '^Injection-Date' "$FIRST"
	# As a crash before its removal would leave it.
	cp -p "$T/copy" "$POSTS/1"
	exits 0 rnews -U
	same "$(links)" 1 links
	same "$(ls -A "$POSTS")" '' 'left in posts'
	same "$(as nobody inews -l)" '' refusals
}

test_a_user_can_leave_only_so_much() {
	shared_site
	echo 'max-batch 3K' >>"$NEWSCTL/news.conf"
	seq 500 >"$T/in"
	exits 0 as nobody inews -n misc.test -t One "$T/in"
	exits 75 as nobody inews -n misc.test -t Two "$T/in"
	has 'would pass max-batch' "$T/err"
	exits 0 as bin inews -n misc.test -t Other "$T/in"
	rnews -U
	exits 0 as nobody inews "$T/nobody/dead.article"
}

test_a_users_post_waits_for_the_mailer() {
	shared_site
	proto misc.mod
	as nobody inews "$T/in"
	as nobody inews -n misc.test "$T/in"
	: >"$T/mail/down"
	exits 75 rnews -U
	has 'stays queued.*no route' "$T/err"
	present "$FIRST"
	rm "$T/mail/down"
	exits 0 rnews -U
	rnews -U
	same "$(grep -c '^To: misc-mod@' "$T/mail/text")" 1 mails
}

run_cases files packs
