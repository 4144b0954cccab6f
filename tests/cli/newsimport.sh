# newsimport: archives in, one batch out.
. tests/lib/test.sh
. tests/lib/import.sh

test_order_is_by_date_then_as_given() {
	{
		on "$DAY2" late g | message
		on '15 Apr 93 08:00 EDT' z g | message
		on "$DAY1" a g | message
		on "$DAY1" injected g "Injection-Date: 1 Jan 2000" | message
	} >one.mbox
	on '1969/12/31' early g >single
	on "$DAY1" m g | framed >news
	exits 0 newsimport one.mbox single news
	same "$(ids)" 'early z a m late injected'
	same "$(cat err)" 'newsimport: 6 read, 6 written'
}

test_mbox_gives_back_the_articles() {
	saying 'From here on\n>From a quote\n\n.\n\n\351\n#! rnews 1' a g >a
	article b g | sed '$d' >b
	article c g | sed '$d' | sed '$d' >c
	{
		sed 's/^>*From />&/' a | message 123
		message 'poster@example.org Thu Apr 15 12:00:00 1993' <b
		message <c
	} | sed 's/^From 123$/From - Thu Apr 15 12:00:00 1993/' >mbox
	exits 0 newsimport mbox
	batch_is a b c
	has '1 repaired: >From' err
	crlf <mbox | exits 0 newsimport -
	batch_is a b c
}

test_unquoted_from_does_not_split() {
	saying 'x\n\nFrom what I hear\nNote: no\n\nFrom 1985\nto 1990\nFrom 1985\nTo: 1990

From boss@example.org Thu Apr 15 12:00:00 1993\nSubject: mail\n\nHello' a g >a
	article b g >b
	{
		message 123 <a
		echo 'From 8765432109876543210'
		cat b
		echo 'From -8765432109876543210'
		cat b
	} >mbox
	exits 0 newsimport mbox
	batch_is a b
	has '3 read' err
}

test_postmarks_of_all_kinds_split() {
	n=0
	for postmark in nobody '"A B"@x Thu Apr 15 12:00 EDT 1993' \
	    'x Thu Feb 30 12:00:00 1993' \
	    'elm!x Thu Apr 15 12:00:00 1993 remote from oak' 7; do
		n=$((n + 1))
		article $n g | message "$postmark"
	done >mbox
	exits 0 newsimport mbox
	same "$(ids)" '1 2 3 4 5'
	lacks '^From ' out
}

test_message_without_a_header_does_not_join_the_one_before() {
	article a g >a
	{
		message <a
		echo 'Only text.' | message
		message </dev/null
	} >mbox
	exits 0 newsimport mbox
	batch_is a
	has '3 read, 1 written' err
}

test_googles_habits_are_repaired() {
	for part in 1/1:a 1/2:b 2/2:b; do
		on 1996/09/12 "${part#*:}" g |
			sed -e '/^Path:/d' -e "s,@test>,&#${part%:*}," | message
	done >mbox
	exits 0 newsimport mbox
	same "$(ids)" 'a b part2of2.b'
	same "$(grep -c '^Path: not-for-mail$' out)" 3
	has '^Date: 1996/09/12$' out
	has '3 repaired: #1/1' err
	has '3 repaired: no Path' err
}

test_missing_headers_are_made_up_the_same_each_time() {
	for body in one two; do
		printf 'Newsgroups: g\nSubject:\nDate: soon\n\n%s\n' $body |
			message 'x Thu Apr 15 12:00:00 1993'
	done >mbox
	exits 0 newsimport mbox
	has '2 written' err
	has '^From: unknown@unknown.invalid$' out
	has '^Subject: \(no subject\)$' out
	has '^Message-ID: <[0-9a-f]{32}@newsimport.invalid>$' out
	has '^Date: Thu, 15 Apr 1993 12:00:00 \+0000$' out
	has '^X-Original-Date: soon$' out
	newsimport mbox | cmp - out
	mv out repaired
	exits 0 newsimport repaired
	lacks repaired: err
	cmp out repaired
}

test_spoilt_headers_are_kept_under_another_name() {
	article a g 'Subject: second' >n1
	on never b g "NNTP-Posting-Date: $DAY2" >n2
	article c g | sed 's/<c@test>/c@test/' >n3
	article d g | sed 's/<d@test>/& (added by elm)/' >n4
	exits 0 newsimport n1 n2 n3 n4
	same "$(ids)" 'a c d b'
	has '^Subject: About a$' out
	has '^X-Original-Subject: second$' out
	has '^X-Original-Message-ID: <d@test> \(added by elm\)$' out
	has '1 repaired: a required header repeated' err
}

test_hopeless_articles_are_counted_and_named() {
	{
		article a g | sed '/^Newsgroups/d' | message
		on never b g | message
		article c g 'X: ~' | tr '~' '\000' | message
		saying "$(printf '%01100d' 0)" d g | message
		saying "$(printf '%03000d' 0)" e g | message
		article good g | message
	} >mbox
	exits 0 newsimport -v -s 1K mbox
	same "$(ids)" good
	has '6 read, 1 written' err
	has '^newsimport: mbox: byte 0: skipped: no Newsgroups$' err
	has ' 1 skipped: no readable date' err
	has ' 1 skipped: header .* NUL' err
	has ' 2 skipped: too large' err
	exits 0 newsimport -q mbox
	same "$(cat err)" ''
}

test_a_news() {
	printf '%s\n' Aelm.157 net.games 'ash!oak!elm!pat' \
	    'Wed May  5 22:33:48 1982' 'Re: Vectors' 'Body: text' '' more >old
	printf '%s\n' 'Path: ash!oak!elm!pat' 'From: pat@elm.UUCP' \
	    'Newsgroups: net.games' 'Subject: Re: Vectors' \
	    'Message-ID: <157@elm.UUCP>' \
	    'Date: Wed, 05 May 1982 22:33:48 +0000' '' 'Body: text' '' more >new
	exits 0 newsimport old
	batch_is new
	has '1 repaired: in A News format' err
}

test_early_b_news() {
	printf '%s\n' 'From: oak!elm!pat (Pat)' 'Newsgroups: net.games' \
	    'Title: Vectors' 'Article-I.D.: elm.158' \
	    'Posted: Wed Jan 19 07:05:51 1983' '' text >old
	printf '%s\n' 'Path: oak!elm!pat' 'Subject: Vectors' \
	    'Message-ID: <158@elm.UUCP>' \
	    'Date: Wed, 19 Jan 1983 07:05:51 +0000' | cat - old >new
	exits 0 newsimport old
	batch_is new
}

test_spool_with_wire_format_and_links() {
	mkdir -p spool/a/b spool/c spool/d spool/in.coming spool/out.going/oak disk2
	saying '.\n..\n.x\nend\n.' cross a.b,c,d 'Xref: inn a.b:9 c:1 d:1' >n9
	saying '..\n.' native a.b 'Xref: inn a.b:10' >n10
	article empty a.b | sed '$d' >n11
	on "$DAY2" moved e >n12
	wire <n9 >spool/a/b/9
	cp n10 spool/a/b/10
	wire <n11 >spool/a/b/11
	cp n12 disk2/1
	ln spool/a/b/9 spool/c/1
	ln -s ../a/b/9 spool/d/1
	ln -s ../disk2 spool/e
	ln -s .. spool/d/up
	ln -s gone spool/d/2
	ln -s 3 spool/d/3
	mkfifo spool/d/4
	: >spool/d/5
	echo 'Notes on this spool.' >spool/README
	for hidden in a/b/.overview in.coming/1 out.going/oak/togo; do
		article hidden g >spool/$hidden
	done
	exits 0 newsimport spool/
	batch_is n9 n10 n11 n12
	has '4 repaired: in wire format' err
	has '2 skipped: a cross-post' err
	has '5 skipped: a file that holds no news' err
}

test_copies_are_told_as_rnews_tells_them() {
	article a g >n1
	sed 's/@test/@TEST/' n1 >n2
	article A g >n3
	exits 0 newsimport n1 n3 n2
	batch_is n1 n3
}

test_compressed_files() {
	need gzip bzip2 xz zstd compress
	mkdir d
	for packer in gzip bzip2 xz zstd compress; do
		article $packer g | message | $packer -cf >d/$packer
	done
	{
		echo '#! cunbatch'
		article labelled g | framed | gzip
	} >labelled
	exits 0 newsimport d - <labelled
	same "$(ids)" 'xz gzip zstd bzip2 compress labelled'
	gzip <labelled | exits 65 newsimport -
	has 'standard input: compressed data on a pipe.*gzip -dc' err
}

test_damaged_files_give_65_and_the_rest_is_written() {
	need gzip tar unzip
	article good g >good
	articles 2 g cut | sed '$d' >cut.batch
	{
		articles 1 g lost
		echo rubbish
	} >lost.batch
	printf 'PK\003\004' >a.zip
	tar cf - good | dd bs=600 count=1 | gzip >a.tgz
	echo 'Just some words.' >words
	exits 65 newsimport cut.batch lost.batch a.zip a.tgz words good
	same "$(ids)" 'cut1 good'
	has 'cut.batch: the article at byte [0-9]+ is cut short' err
	has 'lost.batch: the count at byte 0 seems too small' err
	has 'a.zip: a zip file.*unzip -p' err
	has 'a.tgz: a tar file' err
	has 'words: not an mbox' err
	has '5 skipped: all or the rest of a file' err
}

test_cut_off_compression_yields_only_whole_articles() {
	need gzip
	articles 5000 g >news
	sed 's/^#! rnews.*/From 8765432109876543210/' news | gzip >whole.gz
	dd if=whole.gz of=half.gz bs=$(($(wc -c <whole.gz) / 2)) count=1
	exits 65 newsimport half.gz
	has 'half.gz: .gzip. exited with status' err
	articles "$(grep -c '^#! rnews' out)" g | cmp - out
	has '<a1000@test>' out
}

# mixed COUNT LINES: an mbox with few dates, in no order, and LINES in each body.
mixed() {
	awk -v n="$1" -v lines="$2" 'BEGIN {
		for (i = 0; i < lines; i++)
			body = body sprintf("%079d\n", i)
		for (i = 1; i <= n; i++)
			printf "From %d\nPath: a!b\nFrom: f\nNewsgroups: g\n" \
			    "Subject: s\nDate: 1 Jan %d\nMessage-ID: <%d.%06d@test>\n" \
			    "\n%s\n", i, y = 1980 + i * 7 % 41, y, i, body
	}'
}

test_sorting_on_disk_gives_the_same_batch() {
	mixed 17000 1 >mbox
	exits 0 newsimport mbox
	has '17000 written' err
	grep '^Message-ID' out | sort -c
	mkdir tmp
	# In one merge, in two rounds and in three.
	for memory in 100K 2K 1; do
		TMPDIR=tmp newsimport -m $memory mbox mbox | cmp - out
	done
	rmdir tmp
}

# shellcheck disable=SC3045
test_memory_is_bounded() {
	(ulimit -v 40000 && newsimport --version) ||
		skip 'this build cannot run under ulimit -v'
	{
		mixed 10000 100
		echo 'From 1'
		article endless g
		dd if=/dev/zero bs=1048576 count=50
	} | (ulimit -v 40000 && TMPDIR=. exec newsimport -m 4M -s 1M - 2>err) |
		wc -c >bytes
	has '10001 read, 10000 written' err
	[ "$(cat bytes)" -gt 80000000 ]
}

test_local_trouble_gives_75() {
	articles 100 g >news
	exits 75 env TMPDIR=missing newsimport -m 1K news
	has 'set TMPDIR: open directory missing' err
	exits 75 sh -c 'ulimit -f 2; TMPDIR=. exec newsimport -m 1K news'
	has 'no room to sort' err
	same "$(cat out)" ''
	exits 75 sh -c 'ulimit -f 2; exec newsimport news'
	has 'write standard output' err
}

test_usage() {
	article a g >a
	exits 64 newsimport
	exits 64 newsimport -m lots a
	has 'such as 32M' err
	exits 66 newsimport a missing
	has 'open missing' err
	same "$(cat out)" ''
	exits 0 newsimport --help
	has '^usage: newsimport' out
	exits 0 newsimport - </dev/null
	has '0 read, 0 written' err
}

test_terminal_gets_progress_and_no_batch() {
	script -qec true typescript >/dev/null 2>&1 ||
		skip 'no script(1) from util-linux'
	articles 100 g >news
	exits 64 script -qec 'newsimport news' typescript
	has 'would go to the terminal' out
	exits 0 script -qec '(cat news; sleep 2; cat news) | newsimport - >got' typescript
	has 'articles read: [0-9]+' out
	cmp got news
}

test_corpus() {
	need_corpus
	need gzip
	exits 0 newsimport "$NEWS_CORPUS"/*.batch.gz "$NEWS_CORPUS/a-news-1982"
	has '10496 read, 10472 written' err
	has '1 doubted: a different article has its Message-ID' err
	lacks 'repaired: [^i]' err
	same "$(sed -n 's/^Message-ID: //p' out | sed 1q)" '<157@mhtsa.UUCP>'
	mv out sorted
	exits 0 newsimport -m 1M sorted
	cmp out sorted
}

test_a_count_that_is_too_small_gives_no_half_article() {
	article half g >whole
	for less in 5 "$(tail -n 1 whole | wc -c)"; do
		{
			articles 1 g before
			echo "#! rnews $(($(wc -c <whole) - less))"
			cat whole
			articles 1 g after
		} >short.batch
		exits 65 newsimport short.batch
		has 'the count at byte [0-9]+ seems too small' err
		same "$(ids)" before1
	done
}

test_nothing_comes_from_corrupt_compressed_data() {
	need gzip
	articles 300 g | gzip >good.gz
	size=$(wc -c <good.gz)
	# Its check sum is wrong; then it is cut short; then rubbish follows it.
	cp good.gz bad.gz
	printf '\1\2\3\4' | dd of=bad.gz bs=1 seek=$((size - 8)) conv=notrunc 2>/dev/null
	exits 65 newsimport bad.gz
	has 'bad.gz: nothing is taken' err
	same "$(ids)" ''
	dd if=good.gz of=cut.gz bs=$((size - 100)) count=1 2>/dev/null
	exits 65 newsimport cut.gz
	has '<a1@test>' out
	echo rubbish | cat good.gz - >long.gz
	exits 65 newsimport long.gz
	has '<a300@test>' out
}

test_padding_after_bzip2_data_costs_nothing() {
	need bzip2
	{ articles 3 g | bzip2; dd if=/dev/zero count=1 2>/dev/null; } >padded
	exits 0 newsimport padded
	has 'padded: rubbish follows' err
	same "$(ids)" 'a1 a2 a3'
}

run_cases
