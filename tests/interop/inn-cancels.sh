#!/bin/sh
# Cancel-Lock, and a peer's password, between this site and a real INN.
. tests/lib/test.sh
. tests/lib/inn.sh
. tests/lib/nntpd.sh

# An INN called oak, in $OAK, that obeys only cancels with a key.  It is not yet started.
new_inn() {
	need_root
	inn_fetch || skip 'INN cannot be fetched'
	OAK=$T/oak
	echo 'misc.test 0 1 y' >active
	inn_configure "$OAK" oak active
	inn_readers "$OAK"
	inn_set "$OAK" wireformat false
	inn_set "$OAK" docancels require-auth
	at_exit "inn_stop $OAK"
	INN_AT=127.0.0.1:$(inn_run "$OAK" innconfval port)
}

feed_inn() {
	echo 'oak:all/all:f:' >"$NEWSCTL/sys"
	echo "oak 1M - batcher nocomp vianntp nntp://$INN_AT" >"$NEWSCTL/batchparms"
}

# The IDs in misc.test of a spool.
kept_in() {
	find "$1/misc/test" -name '[0-9]*' -exec sed -n 's/^Message-ID: <\(.*\)@test>/\1/p' {} + | sort | xargs
}

both_keep() {
	batcher
	inn_flush "$OAK"
	same "$(kept_in "$NEWSARTS")" "$1" 'articles here'
	same "$(kept_in "$OAK/spool/articles")" "$1" 'articles at INN'
}

post_as() {
	post_user=$1
	shift
	{ login "$post_user"; post misc.test "$@"; } | say
}

test_the_guides_commands_take_a_spammer_off_both_sites() {
	new_inn
	inn_start "$OAK"
	use_site elm
	newsinit elm
	newsgroup add misc.test
	feed_inn
	logins ann spammer
	post_as ann 'Message-ID: <good@test>'
	post_as spammer 'Message-ID: <s1@test>'
	# Locks of the poster's own must not get in the way of ours.
	n=1
	for lock in '(never closed' :A 'sha256:' 'md4:eA==' "$(yes sha1:eA== | head -n 60 | xargs)"; do
		post_as spammer "Message-ID: <s$((n += 1))@test>" "Cancel-Lock: $lock"
	done
	both_keep 'good s1 s2 s3 s4 s5 s6'
	ID='<s1@test>' step doc/server.md who >found
	POSTER=$(sed -n 's/^Poster: //p' found) step doc/server.md ban
	both_keep good
	post_as spammer
	has '^441 .*banned' said

	# Without the secret, the same cancel does nothing at INN.
	seq 100 >"$NEWSCTL/secret"
	exits 65 newsmod cancel '<good@test>'
	both_keep good
}

test_a_post_made_on_inn_is_cancelled_after_the_move() {
	new_inn
	NEWSCTL=$OAK/etc logins ann bob
	inn_own "$OAK/etc"
	cat >"$OAK/etc/readers.conf" <<-END
		auth users {
		    auth: "ckpasswd -f $OAK/etc/nntp.passwd"
		    default-domain: example.org
		}
		access users {
		    newsgroups: "*"
		}
	END
	cat >"$OAK/etc/inn-secrets.conf" <<-'END'
		cancels {
		    canlockadmin: [ "rH5L8geEzk+/=" ]
		    canlockuser:  [ "an old one"
		                    TSrg41qEbp6AyZuQoIIHo6sU ]
		}
	END
	inn_start "$OAK"
	{
		printf '%s\n' 'MODE READER' '@wait 20' '@wait 20'
		login ann
		for id in one two; do
			printf '%s\n' POST '@wait 340'
			post misc.test "Message-ID: <$id@test>" | sed 1d
			echo '@wait 240'
		done
	} | nntptalk "$INN_AT" >said
	inn_flush "$OAK"

	use_site elm
	newsinit -a "$OAK/db/active" elm
	newsimport "$OAK/spool/articles" | rnews -i
	newsmigrate "$OAK/etc"
	feed_inn
	both_keep 'one two'
	post_as bob 'Control: cancel <one@test>'
	has '^441 ' said
	post_as ann 'Control: cancel <one@test>'
	both_keep two
	newsmod cancel '<two@test>'
	both_keep ''
}

test_innfeed_keeps_its_password_and_its_groups() {
	new_inn
	printf 'peer oak {\n hostname: 127.0.0.1\n password: hush\n patterns: "misc.*"\n}\n' \
	    >"$OAK/etc/incoming.conf"
	rm "$OAK/etc/readers.conf"
	new_site elm misc.test comp.a
	newsmigrate "$OAK/etc"
	serve
	article a misc.test >"$OAK/tmp/a"
	article b comp.a >"$OAK/tmp/b"
	printf '%s\n' "$OAK/tmp/a <a@test>" "$OAK/tmp/b <b@test>" | inn_backlog "$OAK" "$PORT"
	sed -i 's/^}/ username: whoever\n password: hush\n}/' "$OAK/etc/innfeed.conf"
	inn_run "$OAK" timeout 20 innfeed -x
	await grep -qs ' oak@peer oak ' "$NEWSCTL/nntplog"
	has '^<a@test>' "$NEWSCTL/history"
	has '<b@test> the peer may not feed' "$NEWSCTL/log"
}

run_cases
