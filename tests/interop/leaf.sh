#!/bin/sh
# A leaf that uses suck or pullnews, as doc/links.md outlines, reading from and
# posting to a real INN.
. tests/lib/test.sh
. tests/lib/hosts.sh

leaf() {
	need suck rpost
	new_host elm oak
	inn_fetch || skip 'INN cannot be fetched'
	OAK=$T/oak
	echo 'misc.test 0 1 y' >active
	inn_configure "$OAK" oak active
	inn_readers "$OAK"
	at_exit "inn_stop $OAK"
	inn_start "$OAK"
	HOST=127.0.0.1:$(inn_run "$OAK" innconfval port)
	echo "ME=elm PEER=oak HOST=$HOST" >elm/names
	step site elm
	step feed elm
	echo "oak 1M - post nocomp rpost $HOST -M" >>elm/etc/news/batchparms
	echo 'misc.test -100' >sucknewsrc
	printf '%s\n\tmisc.test\n' "$HOST" >marks
}

by_suck() {
	rm -rf work && mkdir -p work/articles
	suck "$HOST" -M -H -q -dd . -dt work -dm work/articles -br work/batch || return 0
	on elm rnews -h oak <work/batch && mv work/suck.newrc sucknewsrc
}

# It moves its marks at once, so it is given a copy.
by_pullnews() {
	cp marks marks.new
	perl pullnews -q -c marks.new -r batch
	[ -s batch ] || return 0
	on elm rnews -h oak <./batch && mv marks.new marks
}

# upstream PREFIX: three more articles reach the server.
upstream() {
	{
		articles 2 misc.test "$1"
		ARTICLE_BODY=$(printf '.\n..two\nend') article "$1" misc.test | framed
	} | inn_run "$OAK" rnews -N
}

# fetches FUNCTION: it gets what is new, and misses nothing while rnews fails.
fetches() {
	upstream a
	"$1"
	same "$(held elm)" 3
	same "$(sed '1,/^$/d' "$(grep -l '<a@test>' elm/var/spool/news/misc/test/*)")" \
	    "$(printf '.\n..two\nend')" body
	"$1"

	upstream b
	echo 'no-such-setting 1' >elm/etc/news/news.conf
	exits 75 "$1"
	rm elm/etc/news/news.conf
	"$1"
	same "$(held elm)" 6
	lacks ' - <' elm/etc/news/log
}

test_suck_fetches() {
	leaf
	fetches by_suck
}

test_pullnews_fetches() {
	perl -MNet::NNTP -e 1 2>/dev/null || skip 'pullnews needs Perl'
	leaf
	sed '/^use.*INN::Config/d' "$inn_lib/bin/pullnews" >pullnews
	fetches by_pullnews
}

# post GROUP
post() {
	printf '.\n..two\nend\n' | on elm inews -n "$1" -t Dots -f jo@example.org
}

test_the_server_takes_our_posts_and_nothing_else() {
	leaf
	take elm 1
	step try elm
	post misc.test
	on elm batcher
	inn_flush "$OAK"
	same "$(lines "$OAK/db/history")" 2 'articles at the server'
	id=$(sed -n 's/^Message-ID: //p' elm/var/spool/news/misc/test/3)
	inn_run "$OAK" sh -c 'sm "$(grephistory "$1")"' sh "$id" >theirs
	same "$(sed '1,/^$/d' theirs)" "$(printf '.\n..two\nend')" body

	# As after a kill: what is sent twice must not block the queue.
	on elm batcher -r 1h oak
	on elm batcher
	by_suck
	same "$(held elm)" 3 'articles, once the posts have come back'
}

test_a_post_that_the_server_refuses_is_kept() {
	leaf
	on elm newsgroup add misc.unknown
	post misc.unknown
	exits 75 on elm batcher -v
	has ' 1 left' out
	has '441' elm/etc/news/errlog
}

run_cases
