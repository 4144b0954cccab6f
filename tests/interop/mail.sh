#!/bin/sh
# doc/mail.md, with Debian's OpenSMTPD and mlmmj on a private host.  They are
# unpacked and never installed.  The server listens on loopback and relays nothing.
. tests/lib/test.sh
. tests/lib/hosts.sh

GUIDE=doc/mail.md

unpack_mailers() {
	need apt-get dpkg setpriv
	apt-get download opensmtpd mlmmj 'libevent-2.1-7*' >apt.log 2>&1 ||
		skip "cannot download OpenSMTPD and mlmmj: $(tail -n 1 apt.log)"
	for deb in ./*.deb; do dpkg -x "$deb" root; done
	bin=fir/usr/local/bin
	mkdir -p $bin/lib fir/usr/libexec/opensmtpd
	cp root/usr/libexec/opensmtpd/mail.mda fir/usr/libexec/opensmtpd
	cp root/usr/bin/mlmmj-* root/usr/sbin/smtpd "$B/bin/newsmail" $bin
	cp root/usr/lib/*/libevent-* $bin/lib
	cp root/usr/sbin/smtpctl $bin/lib/sendmail
	cat >$bin/sendmail <<-'EOF'
		#!/bin/sh
		LD_LIBRARY_PATH=/usr/local/bin/lib exec /usr/local/bin/lib/sendmail "$@"
	EOF
}

# new_list NAME: Ann is on it.  It tags subjects and adds a footer.
new_list() (
	mkdir -p "fir/var/spool/mlmmj/$1" && cd "fir/var/spool/mlmmj/$1" || exit
	mkdir -p incoming queue/discarded archive subconf unsubconf bounce control \
	    moderation subscribers.d digesters.d nomailsubs.d requeue
	cp -R "$T/root/usr/share/mlmmj/text.skel/en" text
	: >index
	echo "$1@lists.example.org" >control/listaddress
	echo ann@example.org | tee control/owner >subscribers.d/a
	echo 127.0.0.1 >control/relayhost
	echo "$port" >control/smtpport
	echo "[$1]" >control/prefix
	echo "The $1 list" >control/footer
	chown -R uucp .
	cat >>"$T/fir/etc/smtpd.conf" <<-EOF
		action "$1-list" mda "/usr/local/bin/mlmmj-receive -F -L /var/spool/mlmmj/$1" virtual <lists>
		match from any for rcpt-to regex "^$1(\\\\+.*)?@lists" action "$1-list"
	EOF
)

start_smtpd() {
	mkdir -p fir/var/lib/opensmtpd/empty
	# shellcheck disable=SC2016 # for the inner shell
	unshare -m --propagation private sh -c 'mount -n -c --bind "$0/var/lib" /var/lib &&
		mount -n -c --bind "$0/usr/libexec" /usr/libexec &&
		exec sh "$1" "$0" env LD_LIBRARY_PATH=/usr/local/bin/lib /usr/local/bin/smtpd -d' \
	    "$T/fir" "$TOP/tests/interop/enter" 2>smtpd.log &
	at_exit "kill $!; wait $!; cat $T/smtpd.log"
	await grep -q "0100007F:$(printf %04X "$port") 00000000:0000 0A" /proc/net/tcp
}

# The guide's group and list, and the same again for coffee.
two_lists() {
	new_host fir none
	unpack_mailers
	port=${PORT:-$(inn_free_port)}
	echo 'export NEWSCTL=/etc/news' >fir/names
	echo example.org >fir/etc/mailname
	printf '%s:x:%s:%s::/:/usr/sbin/nologin\n' opensmtpd 65531 65531 opensmtpq 65532 65532 >>fir/etc/passwd
	# Its sendmail must run in that group, and the scratch disk may ignore setgid.
	printf '%s:x:%s:\n' opensmtpd 65531 opensmtpq "$(id -g news)" >>fir/etc/group
	# So that nothing can ask a real server for a name.
	echo 'lookup file' >fir/etc/resolv.conf
	mkdir fir/var/spool/ann
	chown uucp fir/var/spool/ann
	on fir newsinit -o news fir >out
	cat >fir/etc/smtpd.conf <<-EOF
		listen on 127.0.0.1 port $port
		table lists { "@" = "uucp" }
	EOF
	for list in tea coffee; do
		new_list $list
		for name in join smtpd subscribe; do
			# shellcheck disable=SC2016 # for the inner shell
			step $name fir sh -c 'exec sh -ec "$(printf %s "$3" | sed "s/tea/$0/g")"' $list
		done
	done
	chown -R uucp fir/var/spool/mlmmj
	cat >>fir/etc/smtpd.conf <<-'EOF'
		action "ann" mda "cat >/var/spool/ann/$$" virtual <lists>
		match from any for domain "example.org" action "ann"
	EOF
	start_smtpd
}

ann_sends() {
	on fir runuser -u news -- sendmail -f ann@example.org "$@"
}

# ann_writes ID LIST... [<FIELDS]
ann_writes() {
	ann_id=$1
	shift
	{
		printf 'From: ann@example.org\nMessage-ID: <%s@test>\nSubject: Brewing\n' "$ann_id"
		printf 'To: %s@lists.example.org\n' "$1"
		[ $# -eq 1 ] || printf 'Cc: %s@lists.example.org\n' "$2"
		cat
		printf '\nThe text of %s.\n' "$ann_id"
	} >letter
	# shellcheck disable=SC2046 # a list of words
	ann_sends $(printf '%s@lists.example.org ' "$@") <letter
}

# bob_posts ID GROUPS PARENT
bob_posts() {
	printf '%s\n' 'From: bob@example.org' "Newsgroups: $2" 'Subject: Re: Brewing' \
	    "Message-ID: <$1@test>" "References: <$3@test>" '' '.' "The text of $1." |
		on fir inews -h
	on fir batcher
}

# delivered COUNT: has the server delivered so many mails in all?
delivered() {
	[ "$(grep -c 'result=Ok stat=Delivered' smtpd.log)" -eq "$1" ]
}

# texts FOLDER: the messages in it, by name.
texts() {
	cat "fir/var/spool/$1"/* | sed -n 's/^The text of \(.*\)\./\1/p' | sort | paste -s -d ' ' -
}

# A message to a list is three deliveries: to it, to Ann and to newsmail.
test_a_thread_goes_back_and_forth() {
	two_lists
	ann_writes a1 tea </dev/null
	await delivered 3
	bob_posts b2 example.tea a1
	await delivered 6
	echo 'In-Reply-To: <b2@test>' | ann_writes a3 tea coffee
	await delivered 12
	bob_posts b4 example.tea,example.coffee a3
	await delivered 18
	on fir batcher -v >out
	same "$(cut -d ' ' -f 2- out | sort -u)" 'nothing is queued'

	same "$(texts news/example/tea)" 'a1 a3 b2 b4'
	same "$(texts news/example/coffee)" 'a3 b4'
	same "$(texts mlmmj/tea/archive)" 'a1 a3 b2 b4'
	same "$(texts mlmmj/coffee/archive)" 'a3 b4'
	same "$(texts ann)" 'a1 a3 a3 b2 b4 b4'
	has '^Subject: \[tea\] Brewing' fir/var/spool/news/example/tea/1
	has '^References: <b2@test>$' fir/var/spool/news/example/tea/3
	has '^In-Reply-To: <a1@test>' fir/var/spool/mlmmj/tea/archive/2
	lacks 'gate@|bounces' fir/var/spool/news/example/tea/*
	on fir newscheck
}

test_the_server_keeps_or_bounces_as_it_is_told() {
	two_lists
	on fir newsgroup set example.tea m
	printf 'From: ann@example.org\nSubject: Direct\n\nThe text of direct.\n' >letter
	ann_sends tea-gate@example.org <letter
	await grep -rq 'example.tea is moderated' fir/var/spool/ann

	echo 'no-such-setting 1' >>fir/etc/news/news.conf
	ann_sends coffee-gate@example.org <letter
	await grep -q 'result=TempFail.*news.conf' smtpd.log
	sed -i /no-such/d fir/etc/news/news.conf
	cp root/usr/sbin/smtpctl fir/usr/local/bin
	on fir env LD_LIBRARY_PATH=/usr/local/bin/lib \
	    setpriv --regid=news --clear-groups smtpctl schedule all
	await delivered 2
	same "$(texts news/example/coffee)" direct
}

run_cases
