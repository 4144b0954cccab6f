# nntpd: its guide, its examples, and what newscheck and newsstat say of it.
. tests/lib/test.sh
. tests/lib/nntpd.sh

# block PAGE NAME: print the commands of the page that have this name.
block() {
	awk -v mark="<!-- step: $2 -->" '
		$0 == mark { found = 1; getline; next }
		found && /^```/ { exit }
		found' "$TOP/$1" | grep .
}

guide() {
	eval "$(block doc/server.md "$1" || echo false)"
}

# What the ACME client does, and then its hook.
renew() {
	NEWSCTL=$LIVE certify
	mv "$LIVE/key.pem" "$LIVE/privkey.pem"
	mv "$LIVE/cert.pem" "$LIVE/fullchain.pem"
	guide certificate
}

# The guide's addresses become loopback's, and its ports ones that are free.
test_from_nothing_to_a_public_server() {
	need_tls
	use_site public
	HOST=localhost LIVE=$T/live
	mkdir live
	# Only root can give the site away.
	if [ "$(id -u)" = 0 ] && id news >/dev/null 2>&1; then
		chmod 755 "$T"
		guide site >/dev/null
		same "$(find public/ctl ! -user news)" ''
	else
		eval "$(block doc/server.md site | sed 's/ -o news//')" >/dev/null
	fi
	renew
	guide tls
	echo secret | guide login
	guide access >findings
	lacks 'nntp|pem' findings
	options=$(block doc/server.md start |
		sed "s/^nntpd //; s/ -[lt] '[^']*'//g; s/0\.0\.0\.0:[0-9]*/127.0.0.1:0/g")
	same "$options" '-l 127.0.0.1:0 -t 127.0.0.1:0'
	# shellcheck disable=SC2086 # a list of words
	serve $options
	renew
	SSL_CERT_FILE=$T/trusted.pem HOST=$HOST sh -c \
	    "$(block doc/server.md try | sed "s/\"\$HOST:563\"/$TLS_AT/")" >said 2>err
	codes '200 205'
	{
		printf '%s\n' 'GROUP local.announce' 'GROUP local.talk' 'AUTHINFO USER ann' \
		    STARTTLS '@wait 382' @tls
		login ann
		post local.announce 'Approved: ann@example.org'
		printf '%s\n' 'GROUP local.announce' STAT
	} | talk
	codes '200 211 480 483 382 381 281 340 240 211 223'
	run_the_public_server
}

as_member() {
	{ printf '%s\n' STARTTLS '@wait 382' @tls; login "$1"; cat; } | talk
}

run_the_public_server() {
	echo secret | newspasswd bob
	guide private
	guide complaints
	post staff.talk 'Message-ID: <private@test>' | as_member ann
	{
		post local.talk 'Message-ID: <spam@test>'
		printf '%s\n' 'GROUP staff.talk' 'STAT <private@test>' 'HEAD <spam@test>'
	} | as_member bob
	codes '200 382 381 281 340 240 411 430 221'
	has 'complaints-to="abuse@localhost"' said
	ID='<spam@test>' guide who >found
	has '^Poster: user:bob$' found
	if grep -q 'NEWS_CANLOCK 1' "$B/config.h"; then
		POSTER=user:bob guide ban
		{ post local.talk; echo 'STAT <spam@test>'; } | as_member bob
		codes '200 382 381 281 340 441 430'
		POSTER=user:bob guide unban
	fi
	post local.talk | as_member bob
	codes '200 382 381 281 340 240'
	PID=$SERVER guide retire >findings
	lacks 'nntp|pem' findings
	wait "$SERVER"
	SERVER=
}

test_the_readmes_site_can_be_served() {
	mkdir build
	ln -s "$B/bin" build
	ln -s "$TOP/doc" .
	HOME=$T
	eval "$(block README.md site)" >/dev/null
	same "$(block doc/readers.md serve)" 'nntpd -l 127.0.0.1:1119 &'
	serve
	talk 'GROUP example.uucp' ARTICLE
	codes '200 211 220'
}

test_the_example_rules() {
	new_site here comp.a local.announce:m
	cp "$TOP/conf/nntp.access" "$NEWSCTL"
	say 'GROUP comp.a' 'MODE STREAM'
	codes '211 502'
	sed -i.old 's/^#\([a-z]\)/\1/' "$NEWSCTL/nntp.access"
	logins ann
	setting 'nntp-clear-logins 127.0.0.1'
	exits 0 newscheck
	lacks nntp out
}

test_systemd_reads_the_units() {
	need systemd-analyze
	for unit in "$TOP"/conf/nntpd/*; do
		sed "s|=/usr/local/bin/nntpd|=\"$B/bin/nntpd\"|" "$unit" >"${unit##*/}"
	done
	exits 0 systemd-analyze verify --man=no ./tidings-nntpd.service ./tidings-nntpd.socket \
	    ./tidings-nntpd@1.service
	lacks tidings- out err
}

test_newscheck_finds_rules_that_cannot_work() {
	new_site here comp.a
	access 'user:ann,user:bob Comp - -' 'any comp - -' '192.0.2.7 - - oak'
	logins ann
	chmod 644 "$NEWSCTL/nntp.passwd"
	exits 0 newscheck
	has 'nntp.access:1: bob has no password' out
	has 'nntp.access:1: the pattern `Comp' out
	has 'nntp.access:1: nobody can log in' out
	has 'nntp.access:3: it is never reached.* above line 2' out
	has 'nntp.passwd: anyone can read it' out
	lacks 'ann has' out
	access '192.0.2.7/24 all - -'
	echo nonsense >>"$NEWSCTL/nntp.passwd"
	setting 'tls-certificate none.pem' 'nntp-clear-logins all'
	exits 1 newscheck
	has '^damage: .*nntp.access:1: bad client' out
	has '^damage: .*nntp.passwd:2: ' out
	has '^damage: .*nntp-clear-logins' out
	has '^warning: .*(none.pem|no TLS).*nntpd will not start' out
}

test_newscheck_names_passwords_that_cannot_work() {
	new_site here
	logins ann
	echo secret | newspasswd bob
	printf '%s\n' 'apache:$apr1$abcdefgh$0123456789012345678901' plain:secret \
	    thirteen:correcthorse1 'cut:$6$tidings$UOwQrNjx' 'locked:!' 'off:*' >>"$NEWSCTL/nntp.passwd"
	exits 0 newscheck
	same "$(sed -n 's/.*nntp.passwd: .* password of \([a-z]*\) .*/\1/p' out | xargs)" \
	    'apache plain thirteen cut'
}

test_lists_with_any_line_end() {
	new_site here comp.a staff.pay
	access 'any comp - -'
	for end in '\n' '\r\n' '\r'; do
		printf '%b' "\0357\0273\0277Hello.$end$end  .Indented$end.dot" >"$NEWSCTL/motd"
		printf '%b' "# new${end}comp.a # first${end}staff.pay$end" >"$NEWSCTL/subscriptions"
		printf '%b' "comp.a Open.${end}staff.pay Closed.$end" >"$NEWSCTL/newsgroups"
		printf '%b' "comp.a 1700000000 jo${end}staff.pay 1700000000 jo" >"$NEWSCTL/active.times"
		printf '%b' "${end}local Here.$end" >"$NEWSCTL/distributions"
		printf '%b' "1:comp.*:world$end${end}2:de.*:de$end" >"$NEWSCTL/distrib.pats"
		say 'LIST MOTD' 'LIST SUBSCRIPTIONS' 'LIST NEWSGROUPS' 'LIST ACTIVE.TIMES' \
		    'LIST DISTRIBUTIONS' 'LIST DISTRIB.PATS'
		same "$(grep -v '^215 ' said | tr '\n' '|')" \
		    'Hello.||  .Indented|..dot|.|comp.a|.|comp.a Open.|.|comp.a 1700000000 jo|.|local Here.|.|1:comp.*:world|2:de.*:de|.|'
	done
	printf '\377\376H\0i\0' >"$NEWSCTL/motd"
	say 'LIST MOTD' DATE
	codes '403 111'
	exits 1 newscheck
	has 'motd:1: the file is in UTF-16' out
}

test_newsstat_shows_readers_and_peers() {
	new_site here comp.a
	logins ann
	access 'any - - oak'
	{ takethis a comp.a; takethis a comp.a; echo 'CHECK <a@test>'; } | say
	mv "$NEWSCTL/nntplog" "$NEWSCTL/nntplog.1"
	access 'any all all -'
	say 'BODY <a@test>'
	say 'BODY <a@test>' 'ARTICLE <a@test>'
	{ login ann; post comp.a; } | say
	exits 0 newsstat
	has '^oak +peer +1 +[0-9]+ +0 +0 +1 +2$' out
	has '^127.0.0.1 +reader +2 +[0-9]+ +3 +0 +0 +0$' out
	has '^ann +reader +1 +[0-9]+ +0 +1 +0 +0$' out
	lacks '.{81}' out
	exits 0 newsstat -n 1
	has '^\(all others\) +4 +[0-9]+ +3 +1 +1 +2$' out
	exits 0 newsstat -j
	has '\{"name":"oak","peer":true,"connections":1,[^}]*"accepted":1,"refused":1,"rejected":1\}' out
}

run_cases
