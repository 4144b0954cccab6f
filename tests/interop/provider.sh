#!/bin/sh
# A leaf of a real INN that has 45,000 groups: the corpus's, or else made up.
. tests/lib/test.sh
. tests/lib/inn.sh
. tests/lib/nntpd.sh
. tests/lib/terminal.sh
. tests/lib/leaf.sh

STORE=packs

an_inn() {
	need_root
	inn_fetch || skip 'INN cannot be fetched'
	OAK=$T/oak
	if [ -f "${NEWS_CORPUS-}/active.isc.gz" ]; then
		gzip -dc "$NEWS_CORPUS/active.isc.gz"
	else
		seq -f 'alt.group%.0f 0 1 y' 45000
		printf '%s 0 1 y\n' comp.lang.c misc.test
	fi >active
	inn_configure "$OAK" oak active
	inn_set "$OAK" artcutoff 10
	inn_set "$OAK" wireformat false
	inn_readers "$OAK"
	at_exit "inn_stop $OAK"
	inn_start "$OAK"
	URL=nntp://127.0.0.1:$(inn_run "$OAK" innconfval port)
	{ article Pointers comp.lang.c | framed && articles 150 misc.test; } | upstream
}

upstream() {
	inn_run "$OAK" rnews -N
	inn_flush "$OAK"
}

test_tin_subscribes_reads_and_posts() {
	need tin tmux
	an_inn
	new_leaf
	[ "$(lines "$NEWSCTL/active")" -gt 44000 ] || fail 'groups are missing'
	mkdir programs nobody nobody/.tin
	make_editor
	PATH=$T/programs:$PATH
	: >nobody/.tin/active.mail
	echo misc.test: >nobody/.newsrc
	echo 'mail_address=Jo Doe <jo@example.org>' >nobody/.tin/tinrc
	chown -R nobody nobody
	serve
	start "tin -q -r -p $PORT -g 127.0.0.1"
	on 'Group Selection'
	same "$(demanded) $(filed)" ' 0'
	on . S
	on 'subscribe pattern' comp.lang.c Enter
	on ' 2 .*comp.lang.c' 2 Enter
	on . Enter
	on Pointers Enter
	on 'The text of Pointers' f
	on p=post p
	on 'Article posted|Posted'
	quit_tin
	same "$(demanded)" comp.lang.c
	exits 0 nntppull
	has '^An answer\.$' "$OAK/spool/articles/comp/lang/c/2"
	exits 0 inews -l
	has '^sent ' out
	absent "$NEWSCTL/errlog"
}

test_one_pull_ends_two_months_off() {
	need faketime
	an_inn
	use_site leaf
	faketime -f -61d newsinit -p "$URL" leaf >/dev/null
	# INN's articles would be dated in the future, so this group has none yet.
	QUIET=$(sed -n '/^alt\..* y$/ { s/ .*//p; q; }' active)
	printf 'GROUP %s\r\nOVER 1-\r\n' "$QUIET" | faketime -f -61d nntpd >/dev/null
	faketime -f -61d nntppull
	echo 'It waited.' | faketime -f -61d inews -n comp.lang.c -t Late -f jo@example.org
	articles 200 "$QUIET" q | upstream
	exits 0 nntppull
	same "$(cat out err)$(filed)" 201
	has '^It waited\.$' "$OAK/spool/articles/comp/lang/c/2"
	same "$(demanded)" "$QUIET"
	absent "$NEWSCTL/errlog"
	exits 0 newscheck
}

test_an_idle_pull_is_small() {
	need strace /usr/bin/time
	an_inn
	new_leaf
	say 'GROUP misc.test' 'OVER 1-'
	has '^211 100 ' said
	nntppull
	/usr/bin/time -f %M -o peak nntppull
	[ "$(cat peak)" -lt 16384 ] || fail "it took $(cat peak) KB"
	strace -e trace=write,sendto -s 9999 -o calls nntppull -Z
	same "$(grep -oE '(GROUP|LIST|OVER|STAT|ARTICLE)[^\\]*' calls | xargs)" 'GROUP misc.test STAT 150'
}

run_cases
