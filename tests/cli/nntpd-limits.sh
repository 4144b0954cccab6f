# nntpd: listening, stopping, and input that is bad or endless.
. tests/lib/test.sh
. tests/lib/rnews.sh
. tests/lib/nntpd.sh

one_group() {
	new_site here comp.a
	article a comp.a "X-A: $(repeated 9000 a)" | rnews
}

ended() {
	await grep -qs " : $1" "$NEWSCTL/nntplog"
}

# Hold a connection open until the case ends or the server closes it.
idle() {
	printf '@wait 2\n@run :>idle%s\n@closed\n' "$1" | nntptalk "$AT" >"said$1" &
	await test -f "idle$1"
}

test_bad_lines() {
	one_group
	say "GROUP $(repeated 505 x)" "$(repeated 100000 x) DATE" "GROUP $(repeated 504 x)"
	codes '501 501 411'
	printf 'GROUP comp.a\0x\r\n\377\376\r\nDATE\nQUIT' | nntpd >said
	codes '200 501 500 111'
	yes | head -n 200 | say
	same "$(lines said) $(tail -n 1 said)" '100 400 Too many unknown commands'
}

test_an_endless_line() {
	one_group
	tr '\0' x </dev/zero | nntpd >said
	codes '200 400'
}

test_an_endless_article() {
	one_group
	setting 'max-article 1M'
	{ printf 'POST\r\n'; cat /dev/zero; } | nntpd >said
	codes '200 340 400'
}

test_a_deflate_bomb_and_bad_data() {
	one_group
	setting 'max-article 100k'
	serve
	talk 'COMPRESS DEFLATE' '@wait 206' @deflate POST "@repeat 20000 $(repeated 998 x)\\r\\n" . \
	    "@repeat 20000 $(repeated 100 x)"
	codes '200 206 340 441 400'
	talk 'COMPRESS DEFLATE' '@wait 206' 'not compressed at all' '@run sleep 0.1'
	ended 'bad compressed data'
}

test_an_endless_article_takes_little_memory() { # on packs
	need_memory_measured
	one_group
	{ printf 'POST\r\n'; cat /dev/zero; } | within_64m 0 nntpd
	has '^400 ' out
}

# What deflate sends is gzip's output less its first ten bytes.
test_a_deflate_bomb_takes_little_memory() { # on packs
	need_memory_measured
	need gzip
	one_group
	{ printf 'POST\r\n'; head -c 100000000 /dev/zero; printf '\r\n.\r\nQUIT\r\n'; } |
		gzip -1 | tail -c +11 >bomb
	: >out
	{ printf 'COMPRESS DEFLATE\r\n'; await grep -q '^206' out; cat bomb; } | within_64m 0 nntpd
	has ' posts-refused=1 : quit$' "$NEWSCTL/nntplog"
}

# The reader's replies fill a pipe that is not read until the others are done.
test_a_reader_who_does_not_read_holds_up_nobody() {
	one_group
	echo 'all x 0 -' >"$NEWSCTL/explist"
	{ echo 'GROUP comp.a'; yes 'ARTICLE 1' | head -n 500; } >commands
	article b comp.a >b
	nntpd <commands | {
		read -r _ && read -r _
		timeout 20 rnews b
		timeout 20 expire -n $(($(date +%s) + 86400))
		cat >said
	}
	has '^220 ' said
	has '^423 ' said
	has '^<b@test>' "$NEWSCTL/history"
}

test_a_pattern_built_to_be_slow() {
	one_group
	newsgroup add "$(repeated 200 a)"
	slow=$(repeated 200 x | sed 's/x/*a/g')b
	say "LIST ACTIVE $slow" "XPAT X-A <a@test> $slow"
	codes '215 221'
	same "$(lines said)" 4
}

test_the_slow_and_the_deaf_time_out() {
	one_group
	setting 'nntp-timeout 1'
	serve
	drip() {
		printf '%b' "$1"
		while printf x; do sleep 0.2; done
	}
	drip 'DATE\r\n' | nntpd >line &
	line=$!
	drip 'POST\r\n' | nntpd >block &
	block=$!
	talk '@repeat 5000 ARTICLE <a@test>\r\n' \
	    '@run until [ "$(grep -cs "timed out" "$NEWSCTL/nntplog")" = 3 ]; do sleep 0.1; done'
	[ "$(grep -c '^220 ' said)" -lt 5000 ] || fail 'all was sent'
	wait $line $block || :
	cat line block >said
	codes '200 111 200 340'
}

test_a_reader_who_has_gone_costs_no_more() {
	new_site here comp.a
	articles 500 comp.a | rnews
	{ echo 'GROUP comp.a'; yes 'XPAT Path 1- zz' | head -n 2000; } >commands
	nntpd <commands | head -n 1 >said
	has ' : (the client has gone|write to the connection)' "$NEWSCTL/nntplog"
	[ "$(sed 's/.*bytes-out=\([0-9]*\).*/\1/' "$NEWSCTL/nntplog")" -lt 40000 ] ||
		fail "it answered nearly all: $(cat "$NEWSCTL/nntplog")"
}

test_too_many_connections() {
	one_group
	setting 'nntp-address-connections 2'
	serve
	idle 1
	idle 2
	talk @closed
	has '^400 Too many connections from your address' said
	setting 'nntp-address-connections 9' 'nntp-connections 3'
	idle 3
	talk @closed
	has '^400 Too many connections;' said
	ended 'Too many connections$'
}

test_sigterm_says_goodbye() {
	one_group
	serve
	idle 1
	stop_server
	wait
	has '^400 The server is stopping' said1
	ended 'stopped by a signal'
	absent "$NEWSCTL/errlog"
}

test_ipv6() {
	one_group
	grep -qs '^0\{31\}1 ' /proc/net/if_inet6 || skip 'no IPv6 on loopback'
	serve -l '[::1]:0' -l 127.0.0.1:0
	same "$(lines listening)" 2
	talk 'GROUP comp.a'
	codes '200 211'
	has ' ::1 - - ' "$NEWSCTL/nntplog"
}

test_what_keeps_it_from_starting() {
	one_group
	serve
	exits 75 nntpd -l "$AT"
	has "listen on $AT: Address (already )?in use" err
	exits 64 nntpd -l 1119
	has 'write it as 127.0.0.1:1119' err
	setting 'nntp-clear-logins yes please'
	exits 78 nntpd </dev/null
	has '^400 ' out
	has 'nntp-clear-logins: bad client' err
	talk @closed
	codes 400
}

test_a_reader_who_has_idled_goes_on_from_the_same_place() {
	new_site fir a
	articles 2 a | rnews
	{
		printf 'GROUP a\nSTAT <a2@test>\n'
		sleep 3
		articles 1 a late | rnews
		printf 'NEXT\nBODY\nSTAT <late1@test>\n'
	} | nntpd | tr -d '\r' | sed 1d >said
	codes '211 223 223 222 223'
	has '^The text of a2' said
}

run_cases files packs
