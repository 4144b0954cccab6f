# newsimport: where articles start and end, in each form that people save.
. tests/lib/test.sh
. tests/lib/import.sh

POSTMARK='poster@example.org Thu Apr 15 12:00:00 1993'
MAIL="From $POSTMARK\nFrom: boss@example.org\nSubject: mail"

in_form() {
	awk -v form="$1" -v seed="$2" -v count=300 -f "$TOP/tests/lib/dialects.awk"
}

mark() {
	printf '\357\273\277'
}

test_every_dialect_gives_back_the_articles() {
	for seed in 1 2; do
		in_form batch $seed >wanted
		for form in batch mboxrd unquoted google rn trn-mailbox plain spaced \
		    mmdf babyl; do
			in_form $form $seed >saved
			newsimport -q saved | diff wanted - || fail "$form"
			crlf <saved | newsimport -q - | diff wanted - || fail "$form, CRLF"
			{ mark && tr '\n' '\r' <saved; } | newsimport -q - | diff wanted - ||
				fail "$form, CR"
		done
	done
}

test_utf16() {
	need iconv
	saying 'caf\0303\0251' a g >a
	for order in LE BE; do
		{ mark && message <a; } | crlf | iconv -f UTF-8 -t UTF-16$order >wide
		exits 0 newsimport wide
		batch_is a
	done
	printf x >>wide
	exits 65 newsimport wide
	has 'wide: bad UTF-16 at byte' err
}

test_marks_and_line_ends_of_one_article() {
	for n in 1 2 3 4 5 6 7; do article $n g >$n; done
	{ echo 'X-Mozilla-Status: 0001' && cat 3; } >status
	{
		{ mark && cat 1; } | message "$POSTMARK"
		mark && message "$POSTMARK" <./2
		{ sed 1q status && crlf <./3; } | message "$POSTMARK"
		{ sed 2q 4 | tr '\n' '\r' && sed 1,2d 4; } | message "$POSTMARK"
		{ sed 2q 7 | crlf && sed 1,2d 7; } | message "$POSTMARK"
		message "$POSTMARK" <./5 | crlf | crlf
		message "$POSTMARK" <./6 | crlf
		printf '\032'
	} >mbox
	exits 0 newsimport mbox
	batch_is 1 2 status 4 7 5 6
	has '2 repaired: a byte-order mark' err
	has '1 repaired: lines that end in CR alone' err
}

test_quoting_is_undone_only_where_it_was_done() {
	saying '>From a quotation' a g >a
	saying 'From here on' b g >b
	message <a >google
	{ message "$POSTMARK" <a && message "$POSTMARK" <b; } >later
	saying '>From a quotation' a g 'Content-Length: 18' >counted
	message "$POSTMARK" <counted >counted.mbox
	exits 0 newsimport google
	batch_is a
	exits 0 newsimport later
	batch_is a b
	exits 0 newsimport counted.mbox
	batch_is counted
}

test_late_sign_of_no_quoting_is_reported() {
	{
		saying '>From a quotation' a g | message "$POSTMARK"
		{ article long g && awk 'BEGIN { while (n++ < 60000) printf "%079d\n", n }'; } |
			message "$POSTMARK"
		saying 'From here on\n>From a quotation' b g | message "$POSTMARK"
	} >mbox
	exits 0 newsimport -v mbox
	has '^newsimport: mbox: line 60029: doubted: From is not quoted here' err
	same "$(grep -c '^>From' out)" 1
}

test_content_length_shields_a_body() {
	{ echo && article inner g | message "$POSTMARK"; } >body
	{ article a g "Content-Length: $(($(wc -c <body)))" | sed '$d' && cat body; } >a
	article b g 'Content-Length: 100' >b
	article c g >c
	for n in a b c; do message "$POSTMARK" <$n; done >mbox
	exits 0 newsimport mbox
	batch_is a b c
	lacks guessed err
}

test_mail_among_news() {
	saying "See:\n\n$MAIL\nReceived: by elm\n\nQuoted." a g >a
	article b g >b
	article c g 'Lines: 1' >c
	{
		message "$POSTMARK" <a
		message "$POSTMARK" <b
		printf '%b\n' "$MAIL\nReceived: by elm\n\nPrivate.\n"
		message "$POSTMARK" <c
		printf '%b\n' "$MAIL\n\nPrivate.\n"
	} >mbox
	exits 0 newsimport -v mbox
	batch_is a b c
	has '^newsimport: mbox: line 11: guessed: this header or From line is quoted' err
	has '^newsimport: mbox: line 28: guessed: a new article starts here' err
	has '^newsimport: mbox: byte [0-9]+: skipped: no Newsgroups \(line 28\)$' err
	has ' 1 guessed: a new' err
	has ' 2 skipped: no Newsgroups' err
}

test_articles_run_together_are_split_but_quoted_ones_are_not() {
	article a g >a
	article b g >b
	{ saying 'Here it is:\n\n' c g && article inner g; } >c
	{ article d g && echo && article inner g | sed 1d; } >d
	cat a b c d >all
	exits 0 newsimport -v all
	batch_is a b c d
	has 'all: line 9: guessed: a new article starts here' err
	has ' 3 guessed: a new' err
	has ' 2 guessed: this header' err
	mkdir spool
	cat a b >spool/7
	exits 0 newsimport spool
	batch_is spool/7
	has ' 1 guessed: this header' err
}

test_title_above_the_first_article() {
	article a g >a
	{ printf 'Saved from the net\n\n' && message "$POSTMARK" <a; } >mbox
	{ echo 'Saved from the net' && cat a; } >plain
	{ echo 'Saved from the net' && framed <a; } >news
	for file in mbox plain news; do
		exits 0 newsimport -v $file
		batch_is a
		has "$file: line 1: guessed: the text above the first article" err
	done
}

test_apple_mail() {
	article a g >a
	{ wc -c <a && cat a && echo '<?xml version="1.0"?>'; } >1.emlx
	exits 0 newsimport 1.emlx
	batch_is a
}

test_headers_that_a_mailer_changed() {
	article a '=?us-ascii?Q?a=2Eb=2C?=
 =?utf-8?B?Yy5k?=' >./1
	article b '"a.b"' | sed 's/^From:/>&/; s/^Subject:/Subject :/' >./2
	article c a.b 'References: =?utf-8?q?=3Cb=40test=3E?=' |
		sed 's/<c@test>/=?utf-8?Q?=3Cc=40test=3E?=/' >./3
	on '=?utf-8?Q?16_Apr_1993?=' 'd
 d' a.b >./4
	article e '=?utf-8?Q?a=0AControl:_x?=' >./5
	exits 0 newsimport 1 2 3 4 5
	same "$(ids)" 'a b c e dd'
	has '^Newsgroups: a.b,c.d$' out
	same "$(grep -c '^Newsgroups: a.b$' out)" 3
	same "$(grep -c '^From: poster@example.org$' out)" 5
	has '^Subject: About b$' out
	has '^References: <b@test>$' out
	has '^X-Original-Newsgroups: "a.b"$' out
	lacks '^Control|invalid' out
	has '4 repaired: a header that a mailer' err
}

test_absurd_dates_give_way() {
	on '1 Jan 2096' a g "NNTP-Posting-Date: $DAY1" >./1
	on '4 Jan 1980' b g | message "$POSTMARK" >./2
	on "$DAY1" c g 'Injection-Date: 1 Jan 2096' >./3
	on '1 Jan 2003' d g "NNTP-Posting-Date: $DAY1" >./4
	on '1 Jan 2096' e g >./5
	on 5/6/93 f g >./6
	exits 0 newsimport -v 1 2 3 4 5 6
	same "$(ids)" 'a b c d f e'
	same "$(grep -c "^Date: $DAY1" out)" 4
	has '^X-Original-Date: 1 Jan 2096$' out
	has '^X-Original-Injection-Date: 1 Jan 2096$' out
	has ' 4 guessed: the date is absurd' err
	has '5: line 1: doubted: dated in the future' err
	has '6: line 1: guessed: the month comes before the day' err
}

test_group_and_time_for_those_without() {
	mkdir d
	{
		printf 'From: MAILER-DAEMON\nSubject: FOLDER DATA\nX-IMAP: 1 2\n' |
			message "$POSTMARK"
		article a g | message "$POSTMARK"
		article b g | sed '/^Path/d; /^Newsgroups/d' | message "$POSTMARK"
	} >d/list
	article c g | sed '/^Date/d' >d/undated
	echo 'all: program' >d/Makefile
	TZ=GMT0 touch -t 199402030405 d/undated
	exits 0 newsimport -g list.a,list.b -t d
	same "$(ids)" 'a b c'
	same "$(grep '^Newsgroups' out | paste -s -d ' ' -)" \
	    'Newsgroups: g Newsgroups: list.a,list.b Newsgroups: g'
	has '^Date: Thu, 03 Feb 1994 04:05:00 \+0000$' out
	exits 64 newsimport -g 'a b' d
	exits 64 newsimport -g '' d
}

test_what_is_skipped_can_be_mended() {
	saying 'From here\n>From there' a g >a
	article b g >b
	sed 's/^Newsgroups/Nwsgroups/' a >./1
	sed 's/^Date/Dte/' b >./2
	exits 0 newsimport -r skipped 1 2
	exits 0 newsimport skipped
	has '2 read, 0 written' err
	sed 's/^Nwsgroups/Newsgroups/; s/^Dte/Date/' skipped | exits 0 newsimport -
	batch_is a b
	exits 73 newsimport -r skipped skipped
	has Nwsgroups skipped
}

test_maildir() {
	for folder in m m/.news.old; do mkdir -p $folder/cur $folder/new $folder/tmp; done
	mkdir m/.git
	article a g >m/cur/1.a:2,S
	article b g >m/new/2.b
	article c g >m/.news.old/cur/3.c
	article unfinished g >m/tmp/4.d
	article hidden g >m/.git/5
	exits 0 newsimport -v m
	same "$(ids)" 'a b c'
	has '^newsimport: m/.git: skipped: a hidden name' err
	has ' 3 skipped: a hidden name' err
}

test_zip_and_tar() {
	need tar zip unzip gzip
	mkdir -p top/shut tmp
	export TMPDIR=tmp
	article private g >private
	article a g | message | gzip >top/a.mbox.gz
	article b g | sed '/^Date/d' >top/shut/7
	TZ=GMT0 touch -t 199402030405 top/shut/7
	ln -s "$T/private" top/link
	chmod 555 top/shut
	tar cf - top | gzip >a.tgz
	zip -qry a.zip top
	zip -q outer.zip a.tgz
	for file in a.tgz a.zip outer.zip; do
		exits 0 newsimport -tv $file
		same "$(ids)" 'a b'
		has '^Date: Thu, 03 Feb 1994 04:05' out
		has "^newsimport: $file/(a.tgz/)?top/link: skipped: .* a link" err
	done
	# shellcheck disable=SC2002 # a pipe
	cat a.zip | exits 0 newsimport -t -
	same "$(ids)" 'a b'
	for n in 1 2 3 4; do
		mv a.zip $n.zip
		zip -q a.zip $n.zip
	done
	exits 65 newsimport a.zip
	has 'more than 4 deep' err
	zip -q -P secret locked.zip private
	exits 65 newsimport locked.zip
	has 'locked.zip: a zip file' err
	rmdir tmp
	exits 75 newsimport a.tgz
	has 'set TMPDIR' err
}

run_cases
