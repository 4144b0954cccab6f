#!/bin/sh
# Feeding a real innd, and pulling from a real nnrpd.
. tests/lib/test.sh
. tests/lib/hosts.sh
. tests/lib/mock.sh

# An INN called oak, in $OAK and at $PORT.  It is not yet started.
new_inn() {
	need_root
	inn_fetch || skip 'INN cannot be fetched'
	OAK=$T/oak
	printf '%s 0 1 y\n' misc.test misc.other comp.lang.c rec.pets >active
	inn_configure "$OAK" oak active
	inn_readers "$OAK"
	inn_set "$OAK" wireformat false
	at_exit "inn_stop $OAK"
	PORT=$(inn_run "$OAK" innconfval port)
}

# A batch of 3,000, cross-posts among them, and two that a careless link would change.
mixture() {
	articles 1500 misc.test a
	ARTICLE_BODY=$(printf '.\n..\n#! rnews 5\n\303\251 \377\t \n\n.end') \
	    article dots misc.test 'X-Folded: a' '	b' | framed
	ARTICLE_BODY=$(yes .0123456789 | head -n 30000) article long misc.other | framed
	articles 1498 misc.other,misc.test b
}

# A sum over the texts in a spool, less what a relay may change, in any order.
spool_sum() {
	find "$1/misc" -type f -name '[0-9]*' -exec awk '
		FNR == 1 { head = 1; n = 0; id = "" }
		$0 == "" { head = 0 }
		head && $1 == "Message-ID:" { id = $2 }
		!(head && /^(Path|Xref): /) { print id, ++n, $0 }' {} + | sort | cksum
}

# kill_soon MILLISECONDS COMMAND...: succeeds if the kill came before the end.
kill_soon() {
	soon=$(awk -v n="$1" 'BEGIN { print n / 1000 }')
	shift
	"$@" &
	sleep "$soon"
	kill -KILL $! 2>/dev/null || :
	soon=0
	wait $! || soon=$?
	[ $soon -eq 137 ] || same $soon 0 "the status of $*"
	[ $soon -eq 137 ]
}

test_an_inn_that_was_down_gets_every_article_once() {
	new_inn
	new_site elm misc.test misc.other
	echo 'oak:all/all:f:' >"$NEWSCTL/sys"
	echo "oak 1M - batcher nocomp vianntp nntp://127.0.0.1:$PORT" >"$NEWSCTL/batchparms"
	mixture | rnews
	exits 75 batcher -v
	has '; 3000 left' out
	inn_start "$OAK"
	inn_run "$OAK" ctlinnd -s throttle testing
	exits 75 batcher -v
	has '; 3000 left' out
	inn_run "$OAK" ctlinnd -s go testing
	exits 0 batcher -v
	has '3000 offered, 3000 taken, 0 refused, 0 deferred; 0 left' out
	inn_flush "$OAK"
	same "$(lines "$OAK/db/history")" 3000 'articles at INN'
	same "$(spool_sum "$OAK/spool/articles")" "$(spool_sum "$NEWSARTS")" texts
	exits 0 batcher -v
	has 'nothing is queued' out
}

test_a_pull_is_whole_across_kills() {
	new_inn
	inn_start "$OAK"
	mixture | inn_run "$OAK" rnews -N
	inn_flush "$OAK"
	new_site elm misc.test misc.other
	delay=10 kills=0
	while kill_soon $delay nntppull "nntp://127.0.0.1:$PORT"; do
		kills=$((kills + 1)) delay=$((delay * 5 / 4))
	done
	[ $kills -ge 3 ] || fail "only $kills kills came in time"
	same "$(grep -c '^<' "$NEWSCTL/history") $(links)" '3000 4498'
	same "$(spool_sum "$NEWSARTS")" "$(spool_sum "$OAK/spool/articles")" texts
	exits 0 newscheck
}

# An nnrpd that wants TLS and a password, at $TLS_PORT.
start_provider() {
	certificate "$OAK/etc" IP:127.0.0.1
	inn_set "$OAK" tlscertfile "$OAK/etc/cert"
	inn_set "$OAK" tlskeyfile "$OAK/etc/key"
	echo "ann:$(openssl passwd -6 'correct horse')" >"$OAK/etc/users"
	sed -i "s|default:.*|auth: \"ckpasswd -f $OAK/etc/users\"|" "$OAK/etc/readers.conf"
	inn_own "$OAK/etc"
	inn_start "$OAK"
	TLS_PORT=$(inn_free_port)
	# shellcheck disable=SC2016 # for the inner shell
	inn_run "$OAK" sh -c 'echo $$ >run/tls.pid; exec nnrpd -D -f -S -4 127.0.0.1 -p $1' \
	    sh "$TLS_PORT" </dev/null >"$OAK/log/nnrpd.out" 2>&1 &
	await test -s "$OAK/run/tls.pid"
	at_exit "kill $(cat "$OAK/run/tls.pid"); wait $!"
	await test -s "$OAK/run/nnrpd-$TLS_PORT.pid"
}

test_the_leaf_of_the_guide_reads_and_posts() {
	new_host elm oak
	new_inn
	start_provider
	{ articles 103 misc.test && articles 1 rec.pets p; } | inn_run "$OAK" rnews -N
	# The system's authorities, on this host, are the provider alone.
	mkdir -p elm/etc/ssl/certs
	cp "$OAK/etc/cert" "elm/etc/ssl/certs/$(openssl x509 -hash -noout <"$OAK/etc/cert").0"
	cp "$B/bin/expire" elm/usr/local/bin
	echo "NEWSCTL=/etc/news HOST=127.0.0.1:$TLS_PORT LOGIN=ann PASSWORD='correct horse'" >elm/names
	awk '/step: login/ { found = 1; getline; next } found && /^```/ { exit } found' \
	    "$TOP/doc/leaf.md" | cat elm/names - | on elm sh -e
	printf 'LISTGROUP misc.test\r\n' | on elm nntpd >said
	has '^211 100 ' said

	on elm newsgroup add misc.unknown
	echo misc.unknown >>"elm/etc/news/nntp.marks/127.0.0.1:$TLS_PORT.groups"
	for group in misc.unknown misc.test; do
		printf '.\n..two\nend\n' | on elm inews -n $group -t Dots -f jo@example.org
	done
	exits 0 on elm batcher -v
	has '2 offered, 1 taken, 1 refused, 0 deferred; 0 left' out
	has '441 .*misc.unknown' elm/var/spool/news/in.coming/bad/*
	same "$(sed '1,/^$/d' "$OAK/spool/articles/misc/test/104")" "$(printf '.\n..two\nend')"

	# As after a kill: a post that the server has counts as sent.
	on elm batcher -r 1h 127.0.0.1
	exits 0 on elm batcher -v
	has '2 offered, 1 taken, 1 refused' out
	exits 0 on elm nntppull -v
	has '1 offered, 0 taken, 1 refused' out
	has '^<refused\..*misc.unknown/' elm/etc/news/history
}

test_the_peering_of_the_guide_carries_news_both_ways() {
	new_host elm oak
	new_inn
	echo "ME=elm PEER=oak HOST=127.0.0.1 PORT=$PORT" >elm/names
	for name in site feed nntp-link; do step $name elm; done
	unshare -m --propagation private sh "$TOP/tests/interop/enter" "$T/elm" \
	    nntpd -l 127.0.0.1:0 >listening &
	at_exit "kill $!; wait $!"
	await grep -q listening listening
	printf '%s\n' 'elm:*,!local.*:Tm:innfeed!' \
	    "innfeed!:!*:Tc,Wnm*:$inn_lib/bin/innfeed" >>"$OAK/etc/newsfeeds"
	printf 'peer elm {\n ip-name: 127.0.0.1\n port-number: %s\n}\n' \
	    "$(sed 's/.*://' listening)" >"$OAK/etc/innfeed.conf"
	install -d -o news "$OAK/spool/innfeed"
	inn_start "$OAK"

	step try elm
	await grep -rqs '^Hello from elm' "$OAK/spool/articles"
	articles 1 misc.test | inn_run "$OAK" rnews -N
	await grep -qs '<a1@test>' elm/etc/news/history
	exits 0 on elm batcher -v
	has 'nothing is queued' out
}

run_cases
