# Real newsreaders against nntpd.  Each is told the address and the port.
. tests/lib/test.sh
. tests/lib/nntpd.sh
. tests/lib/terminal.sh

# A server with two articles, and a home for the reader.
a_server() {
	mkdir programs nobody nobody/.tin nobody/.emacs.d
	make_editor
	PATH=$T/programs:$PATH
	: >nobody/.tin/active.mail
	echo comp.lang.c: | tee nobody/.newsrc >nobody/.jnewsrc
	use_site here
	newsinit -s "$STORE" here >/dev/null
	newsgroup add comp.lang.c y 'Of pointers.'
	ARTICLE_BODY=$(printf 'What is one?\n.profile has a dot.') article Pointers comp.lang.c | rnews
	article Structs comp.lang.c | rnews
}

listen() {
	[ "$(id -u)" -ne 0 ] || chown -R nobody nobody
	serve "$@"
}

# Only ann may read, and only under TLS.
members_only() {
	use_tls
	echo secret | newspasswd ann
	access 'user:ann all all -'
}

# answered AGENT: the third article is that reader's answer to the first.
answered() {
	access 'any all - -'
	say 'GROUP comp.lang.c' 'ARTICLE 3'
	has "^(User-Agent|X-Newsreader): $1" said
	has '^References: <Pointers@test>$' said
	has '^An answer\.$' said
	has '^\.\.profile starts with a dot\.$' said
	absent "$NEWSCTL/errlog"
}

logged() {
	await grep -Eqs "$1" "$NEWSCTL/nntplog"
}

tin_follows_up() {
	echo 'mail_address=Jo Doe <jo@example.org>' | as nobody tee nobody/.tin/tinrc >/dev/null
	start "tin -q -r $* -g 127.0.0.1"
	on 'Group Selection' Enter
	on Pointers Enter
	on '^\.profile has a dot' f
	on p=post p
	on 'Article posted|Posted'
	quit_tin
	answered tin
}

test_tin() {
	a_server
	listen
	tin_follows_up -p "$PORT"
}

test_tin_over_tls_with_a_login() {
	a_server
	members_only
	echo '127.0.0.1 secret ann' >nobody/.newsauth
	chmod 600 nobody/.newsauth
	listen -t 127.0.0.1:0
	PORT=${TLS_AT##*:}
	tin_follows_up -T -k -p "$PORT"
	logged ' ann - .*tls=1 .*posts=1'
}

test_slrn() {
	a_server
	printf 'set %s\n' 'hostname "example.org"' 'username "jo"' 'realname "Jo Doe"' >nobody/.slrnrc
	listen
	start "slrn --nntp -h $AT -f .jnewsrc"
	on 'News Groups' Space
	on Pointers Enter
	on '^\.profile has a dot' f
	on 'Are you sure' y
	on 'Post the' y
	on 'done'
	quit_slrn
	answered slrn
	logged 'overviews=2'
}

test_neomutt() {
	a_server
	listen
	printf 'set %s\n' "news_server=news://$AT" ssl_starttls=no ssl_force_tls=no \
	    from=jo@example.org record= "folder=$T/nobody" "tmpdir=$T/nobody" sendmail=false include=yes \
	    fast_reply=yes user_agent=yes followup_to_poster=no post_moderated=yes >neomuttrc
	echo 'bind pager F followup-message' >>neomuttrc
	start "neomutt -n -F $T/neomuttrc -f news://$AT/comp.lang.c"
	on Pointers Enter
	on '^\.profile has a dot' F
	on 'Compose' y
	on 'Article posted'
	answered NeoMutt
}

# It starts TLS unasked, and logs in when it is told to.
test_gnus_over_starttls_with_a_login() {
	a_server
	members_only
	echo 'machine 127.0.0.1 login ann password secret' >nobody/.authinfo
	listen
	cat >script.el <<-EOF
		(require 'gnus)
		(setq gnus-select-method '(nntp "127.0.0.1" (nntp-port-number $PORT))
		      gnus-agent nil gnus-expert-user t network-security-level 'low
		      gnus-message-archive-group nil gnus-message-highlight-citation nil
		      message-syntax-checks 'dont-check-for-anything-just-trust-me
		      message-send-mail-function 'ignore user-mail-address "jo@example.org")
		(gnus)
		(gnus-summary-read-group "comp.lang.c" t t)
		(gnus-summary-goto-article 1)
		(with-current-buffer gnus-original-article-buffer (princ (buffer-string)))
		(gnus-summary-followup nil)
		(goto-char (point-max))
		(insert "An answer.\n.profile starts with a dot.\n")
		(message-send)
	EOF
	exits 0 as nobody emacs -Q --batch -l "$T/script.el" </dev/null
	has '^\.profile has a dot' out
	answered Gnus
	logged ' ann - .*tls=1 .*posts=1'
}

test_lynx() {
	a_server
	listen
	exits 0 as nobody lynx -dump "nntp://$AT/*"
	has 'Of pointers' out
	exits 0 as nobody lynx -dump "nntp://$AT/comp.lang.c"
	has 'About Structs' out
	for name in comp.lang.c/1 Pointers@test; do
		exits 0 as nobody lynx -dump "nntp://$AT/$name"
		has '^ *\.profile has a dot' out
	done
}

an_answer() {
	printf '%s\n' 'From: jo@example.org' 'Newsgroups: comp.lang.c' 'Subject: Re: Pointers' \
	    'References: <Pointers@test>' "User-Agent: $1" '' 'An answer.' '.profile starts with a dot.'
}

test_suck_and_rpost() {
	a_server
	listen
	mkdir msgs
	echo 'comp.lang.c 0' >sucknewsrc
	exits 0 suck 127.0.0.1 -N "$PORT" -M -H -c -dd . -dt . -dm msgs -m -br batch
	same "$(grep -c '^#! rnews' batch)" 2
	has '^\.profile has a dot' batch
	an_answer rpost | exits 0 rpost 127.0.0.1 -N "$PORT" -M
	answered rpost
}

# This one checks our certificate.
test_nntplib_over_tls_with_a_login() {
	python3 -W ignore -c 'import nntplib' 2>/dev/null || skip 'Python has had no nntplib since 3.13'
	a_server
	members_only
	listen -t 127.0.0.1:0
	an_answer nntplib >answer
	python3 -W ignore - "${TLS_AT##*:}" <<-'EOF'
		import datetime, nntplib, ssl, sys
		s = nntplib.NNTP_SSL("127.0.0.1", int(sys.argv[1]), user="ann", password="secret",
		    usenetrc=False, ssl_context=ssl.create_default_context(cafile="trusted.pem"))
		assert s.description("comp.lang.c") == "Of pointers."
		assert s.group("comp.lang.c")[1:4] == (2, 1, 2)
		assert [o["subject"] for _, o in s.over((1, 2))[1]] == ["About Pointers", "About Structs"]
		assert s.body(1)[1].lines == [b"What is one?", b".profile has a dot."]
		assert s.next()[2] == "<Structs@test>"
		assert s.xhdr("subject", "2")[1] == [("2", "About Structs")]
		assert len(s.newnews("comp.*", datetime.date(2020, 1, 1))[1]) == 2
		s.post(open("answer", "rb"))
		s.quit()
	EOF
	answered nntplib
}

run_cases files packs
