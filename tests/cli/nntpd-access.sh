# nntpd and newspasswd: who may do what, logins, TLS and compression.
. tests/lib/test.sh
. tests/lib/rnews.sh
. tests/lib/nntpd.sh

two_groups() {
	new_site here
	newsgroup add comp.open y 'For all.'
	newsgroup add staff.plans m 'Secret plans.'
	article open comp.open | rnews
	article plan staff.plans 'Approved: boss' | rnews
	logins ann
}

need_second_address() {
	FROM=127.0.0.2 talk QUIT 2>/dev/null &
	wait $! || skip 'loopback has one address'
}

test_what_may_not_be_read_does_not_exist() {
	two_groups
	newsgroup add comp.alias =staff.plans
	echo staff.plans >"$NEWSCTL/subscriptions"
	echo 'all %s@example.org' >"$NEWSCTL/mailpaths"
	article both comp.open,staff.plans 'Approved: boss' | rnews
	access 'any comp - -'
	say LIST 'LIST ACTIVE staff.plans' 'LIST COUNTS' 'LIST NEWSGROUPS' 'LIST ACTIVE.TIMES' \
	    'LIST SUBSCRIPTIONS' 'LIST MODERATORS' 'XGTITLE *' 'NEWGROUPS 20200101 000000' \
	    'NEWNEWS * 20200101 000000' 'GROUP staff.plans' 'LISTGROUP staff.plans' \
	    'ARTICLE <plan@test>' 'OVER <plan@test>' 'HDR Subject <plan@test>' \
	    'XPAT Subject <plan@test> *' 'STAT <both@test>'
	codes '215 215 215 215 215 215 215 282 231 230 411 411 430 430 430 430 223'
	lacks 'staff|plan' said
	has '^<open@test>$' said
	say 'NEWNEWS staff.* 20200101 000000'
	block_is
}

test_a_login_is_asked_for_where_it_would_help() {
	two_groups
	access 'user:ann all all -' 'any comp - -'
	{
		printf '%s\n' 'GROUP staff.plans' 'GROUP staff.none' 'GROUP comp.none' POST \
		    'IHAVE <a@b>' 'AUTHINFO PASS secret' 'AUTHINFO USER nobody' 'AUTHINFO PASS secret'
		login ann
		printf '%s\n' 'GROUP staff.plans' 'AUTHINFO USER ann' 'MODE READER' CAPABILITIES
	} | say
	codes '480 480 411 480 502 482 381 481 381 281 211 502 200 101'
	lacks '^AUTHINFO' said
	has ' 127.0.0.1 ann - .*bad-logins=1' "$NEWSCTL/nntplog"
	lacks secret "$NEWSCTL/nntplog"
	access 'user:all all all -'
	say CAPABILITIES 'MODE READER' LIST DATE
	codes '101 200 480 111'
}

test_strangers_are_turned_away() {
	two_groups
	serve
	need_second_address
	talk 'IHAVE <a@b>' 'GROUP staff.plans'
	codes '200 502 211'
	access '127.0.0.0/8,!127.0.0.2 all - -'
	FROM=127.0.0.2 talk DATE @closed
	codes 502
	access 'localhost - - oak'
	talk LIST 'CHECK <a@b>'
	codes '201 502 238'
	: >"$NEWSCTL/nntp.access"
	talk @closed
	codes 502
	access 'any all'
	talk @closed
	codes 400
	has 'nntp.access:1: write who' "$NEWSCTL/errlog"
	exits 78 nntpd -l 127.0.0.1:0
}

test_changes_reach_an_open_connection() {
	two_groups
	access 'user:ann all - -' 'any comp - -'
	setting 'nntp-clear-logins 127.0.0.1'
	serve
	{
		login ann
		cat <<-'EOF'
			GROUP staff.plans
			@wait 211
			@run echo broken >>"$NEWSCTL/nntp.access"; sleep 0.05
			STAT
			@wait 223
			@run newspasswd -d ann; sleep 0.05
			STAT
			GROUP staff.plans
			@wait 480
			@run echo 'any staff - -' >"$NEWSCTL/nntp.access"; sleep 0.05
			GROUP staff.plans
		EOF
	} | talk
	codes '201 381 281 211 223 412 480 211'
}

# inetd FROM: give nntpd a connection from that address, and say stdin on it.
inetd() {
	python3 -c 'if True:
		import socket, subprocess, sys
		listener = socket.create_server(("127.0.0.1", 0))
		client = socket.create_connection(listener.getsockname(), None, (sys.argv[1], 0))
		client.sendall(sys.stdin.buffer.read())
		with listener.accept()[0] as end:
			subprocess.run("nntpd", stdin=end, stdout=end, check=True)
		sys.stdout.buffer.write(client.makefile("rb").read())' "$1" >said
}

test_a_socket_on_stdin_has_the_rights_of_its_address() { # on packs
	need python3
	two_groups
	access '127.0.0.9 comp - -' 'any all - -'
	printf 'GROUP staff.plans\r\nQUIT\r\n' >commands
	inetd 127.0.0.1 <commands
	codes '201 211 205'
	inetd 127.0.0.9 <commands
	codes '201 411 205'
}

test_a_new_password_holds_at_once() {
	two_groups
	setting 'nntp-clear-logins 127.0.0.1'
	serve
	login ann | talk
	codes '200 381 281'
	echo other | newspasswd ann
	{ login ann; printf 'AUTHINFO USER ann\nAUTHINFO PASS other\n'; } | talk
	codes '200 381 481 381 281'
}

test_guessing_is_limited() {
	two_groups
	setting 'nntp-login-failures 4'
	set -- 'AUTHINFO USER ann' 'AUTHINFO PASS guess'
	login ann | say
	say "$@" "$@" "$@" "$@"
	codes '381 481 381 481 381 481'
	{ printf '%s\n' "$@"; login ann; } | say
	codes '381 481 381 400'
}

test_newspasswd() {
	new_site here
	printf 'two  words\r\n' | newspasswd ann
	printf secret | newspasswd bob@example.org
	same "$(newspasswd -l | xargs)" 'ann bob@example.org'
	same "$(mode "$NEWSCTL/nntp.passwd")" -rw-------
	lacks 'secret|words' "$NEWSCTL/nntp.passwd"
	say 'AUTHINFO USER ann' 'AUTHINFO PASS two' 'authinfo user ann' 'authinfo pass two  words'
	codes '381 481 381 281'
	echo secret | newspasswd ann
	newspasswd -d bob@example.org
	{ login bob@example.org; login ann; } | say
	codes '381 481 381 281'
	exits 65 newspasswd -d bob@example.org
	exits 65 newspasswd ann </dev/null
	echo ' x' | exits 65 newspasswd ann
	echo x | exits 65 newspasswd a:b
	exits 64 newspasswd -l ann
	printf 'locked:*\nbroken:$9$\n' >>"$NEWSCTL/nntp.passwd"
	say 'AUTHINFO USER locked' 'AUTHINFO PASS *' 'AUTHINFO USER broken' 'AUTHINFO PASS *0'
	codes '381 481 381 481'
}

test_without_a_certificate_no_password_crosses() {
	two_groups
	serve
	{ echo CAPABILITIES; echo STARTTLS; login ann; } | talk
	codes '200 101 580 483 483'
	has '^AUTHINFO$' said
	exits 78 nntpd -t 127.0.0.1:0
	has 'set tls-certificate' err
	setting 'tls-certificate none.pem'
	exits 78 nntpd -t 127.0.0.1:0
	has 'none.pem: No such file|this build has no TLS' err
}

test_starttls() {
	two_groups
	use_tls
	serve
	{
		printf '%s\n' CAPABILITIES 'GROUP comp.open' STARTTLS DATE '@wait 382' @tls STAT STARTTLS
		login ann
	} | talk
	codes '200 101 211 382 412 502 381 281'
	has '^STARTTLS$' said
	talk STARTTLS '@wait 382' 'no handshake' @closed
	await grep -q 'TLS handshake' "$NEWSCTL/nntplog"
}

test_tls_from_the_first_byte_and_a_renewal() {
	two_groups
	use_tls
	serve -t 127.0.0.1:0
	AT=$TLS_AT
	talk @tls '@repeat 2000 DATE\r\n' QUIT '@wait 205'
	same "$(grep -c '^111 ' said)" 2000
	printf '%s\n' @tls '@wait 200' '@run until [ -f go ]; do sleep 0.02; done' DATE |
		nntptalk -c trusted.pem "$AT" >old &
	await grep -q '^200' old
	echo half >"$NEWSCTL/key.pem"
	talk @tls DATE
	has 'read PEM key' "$NEWSCTL/errlog"
	certify
	talk @tls DATE
	codes '200 111'
	: >go
	wait $!
	has '^111 ' old
}

test_root_is_dropped_once_the_key_is_read() {
	need_users daemon nobody
	cp "$B/bin/nntpd" programs
	two_groups
	use_tls
	chown -R daemon here
	chown root "$NEWSCTL/key.pem"
	serve -t 127.0.0.1:0
	post comp.open | sed '1i @tls' | AT=$TLS_AT talk
	codes '200 340 240'
	same "$(find here ! -user daemon)" here/ctl/key.pem
	printf 'POST\nARTICLE <open@test>\n' | as nobody nntpd >said
	codes '201 440 220'
}

test_compression() {
	two_groups
	use_tls
	serve
	{
		printf '%s\n' STARTTLS '@wait 382' @tls 'COMPRESS LZW' 'COMPRESS DEFLATE' '@wait 206' @deflate
		post comp.open "X: $(repeated 900 x)"
		printf '%s\n' '@wait 240' 'COMPRESS DEFLATE' 'AUTHINFO USER ann' 'BODY <open@test>'
	} | talk
	codes '200 382 503 206 340 240 502 502 222'
	has '^The text of open' said
}

run_cases files packs
