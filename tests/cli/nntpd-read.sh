# nntpd: groups, articles, overview and lists.
. tests/lib/test.sh
. tests/lib/nntpd.sh

TAB=$(printf '\t')

five() {
	new_site here comp.a comp.b rec.c
	articles 5 comp.a | rnews
}

take_down() {
	setting 'cancels all'
	for id; do
		article "no-$id" comp.a "Control: cancel <$id@test>" | rnews
	done
}

test_general_commands() {
	five
	say capabilities 'mode  Reader ' DATE NONSENSE '' 'MODE X' 'DATE now' HELP QUIT DATE
	codes '101 200 111 500 500 501 501 100 205'
	same "$(sed -n 2p said)" 'VERSION 2'
	has '^READER$' said
	has '^POST$' said
	has '^111 20[0-9]{12}$' said
	lacks '^(IHAVE|STREAMING|STARTTLS|MODE-READER)' said
	has '^200 here ' wire
}

test_bare_commands_say_that_they_exist() {
	five
	say XOVER OVER XHDR XPAT STAT 'ARTICLE 1' 'XHDR Path' NEXT LAST LISTGROUP 'STAT x'
	codes '412 412 501 501 412 412 412 412 412 412 501'
}

test_parts_of_an_article() {
	five
	ARTICLE_BODY=$(printf '.\n..two\n\nend') article dots comp.b >sent
	rnews sent
	say 'GROUP comp.b' BODY
	has '^222 1 <dots@test>$' said
	block_is .. ...two '' end
	say 'HEAD <dots@TEST>'
	has '^221 0 <dots@test>$' said
	lacks '^$' said
	say 'GROUP comp.b' 'ARTICLE 1'
	sed '1,2d; $d; s/^\.//' said >got
	has '^Xref: here comp.b:1$' got
	sed 's/^Path: /&here!/' sent >wanted
	grep -v '^Xref' got | cmp - wanted
}

test_odd_bytes_and_a_long_header() {
	five
	{
		ARTICLE_BODY=x article odd comp.b "X-Long: $(printf '%09000d' 7)" 'X-Last: z'
		printf 'a\r\nb\rc\0d\nno end'
	} | rnews
	say 'GROUP comp.b' HEAD 'HDR x-last'
	has '^X-Last: z$' said
	has '^1 z$' said
	say 'BODY <odd@test>'
	printf 'x\r\na\r\nb\rc\0d\r\nno end\r\n.\r\n' >wanted
	tail -c 24 wire | cmp - wanted
}

test_the_current_article() {
	five
	take_down a1 a3 a4
	say 'GROUP comp.a' STAT LAST NEXT NEXT LAST 'STAT 3' 'STAT 0' 'STAT 9999999999' \
	    'STAT <a5@test>' 'STAT <a3@test>' 'GROUP none' 'OVER 5' STAT 'STAT 1-2'
	codes '211 223 422 223 421 223 423 423 423 223 430 411 224 223 501'
	same "$(sed -n 's/^223 \([0-9]\).*/\1/p' said | xargs)" '2 5 2 0 2'
	say 'LISTGROUP comp.a'
	block_is 2 5
	say 'GROUP comp.a' 'STAT 5' LISTGROUP STAT 'LISTGROUP comp.a 3-' STAT
	same "$(grep -c '^223 2 ' said)" 2
}

test_empty_groups() {
	five
	echo 'full 2147483647 2147483648 y' >>"$NEWSCTL/active"
	echo 'zero 0 0 y' >>"$NEWSCTL/active"
	say 'GROUP comp.b' STAT NEXT LAST OVER 'GROUP full' 'GROUP zero'
	codes '211 420 420 420 420 211 211'
	has '^211 0 1 0 comp.b$' said
	has '^211 0 1 0 zero$' said
	has '^211 0 2147483647 2147483646 full$' said
	echo 'all x 0 -' >"$NEWSCTL/explist"
	for _ in 1 2 3; do
		expire -n $(($(date +%s) + 60))
		say 'GROUP comp.a'
		has '^211 0 6 5 comp.a$' said
	done
}

test_overview() {
	five
	article ref comp.b,rec.c "References: $(printf '<%03000d@x>' 1)" "$TAB<b@x>" | rnews
	say 'GROUP comp.a' 'XOVER 2-3' 'XOVER 9-' 'OVER 9-' 'OVER 4-2' 'OVER <a4@test>' 'OVER <no@test>'
	codes '211 224 224 423 423 224 430'
	same "$(grep "$TAB" said | cut -f 1,2,5,8,9 | tr '\t\n' '| ')" \
	    "$(for n in 2:2 3:3 0:4; do
		printf '%s|About a%s|<a%s@test>|1|Xref: here comp.a:%s ' ${n%:*} ${n#*:} ${n#*:} ${n#*:}
	    done)"
	say 'GROUP rec.c' OVER 'HDR References' 'HDR :lines'
	has "$TAB<0{2999}1@x> <b@x>$TAB" said
	has '^1 <0{2999}1@x> <b@x>$' said
	has '^1 1$' said
	say 'LIST OVERVIEW.FMT'
	block_is Subject: From: Date: Message-ID: References: Bytes: Lines: Xref:full
}

test_headers() {
	five
	article x comp.a 'X-A: one' 'X-A: two' 'Lines: 99' | rnews
	say 'GROUP comp.a' 'HDR x-a 5-'
	block_is '5 ' '6 one'
	say 'GROUP comp.a' 'XHDR x-a 5-'
	block_is '6 one'
	say 'HDR Lines <x@test>'
	block_is '0 99'
	say 'XHDR XREF <x@test>'
	block_is '<x@test> here comp.a:6'
	say 'GROUP comp.a' 'XPAT SUBJECT  1- *[Aa]bout a[24]'
	block_is '2 About a2' '4 About a4'
	say 'GROUP comp.a' 'HDR Subject 9-' 'XHDR Subject 9-' 'HDR :x 1' 'HDR From 1' 'XPAT From 1 no'
	codes '211 423 221 503 225 221'
}

# Neither the CRs nor the dots that are added for the wire count.
test_bytes_is_the_size_as_stored() {
	new_site here comp.a
	ARTICLE_BODY=$(printf '.one\ntwo') article a comp.a | rnews
	say 'ARTICLE <a@test>'
	size=$(($(sed '1d; $d; s/^\.//' said | wc -c)))
	say 'HDR :bytes <a@test>'
	block_is "0 $size"
	say 'GROUP comp.a' OVER
	same "$(grep "$TAB" said | cut -f 7)" $size 'the size in overview'
	say 'LIST HEADERS'
	block_is : :bytes :lines
}

# reads_little COMMAND...: the session gives that article, for few reads of the site.
reads_little() {
	printf '%s\r\n' "$@" >commands
	ASAN_OPTIONS=detect_leaks=0 strace -f -y -o trace -e trace=read,pread64 nntpd <commands >said
	has '^The text of a3456\.' said
	awk -v site="<$T/here/" 'index($0, site) { n++; bytes += $NF }
	    END { print n, "reads of", bytes, "bytes"; exit n < 5 || n > 45 || bytes > 80000 }' trace
}

# History has 200 KB, and overview 500.  A small commit has the large one indexed.
test_a_look_up_takes_few_reads() {
	need strace
	new_site here comp.a
	articles 5000 comp.a | rnews
	article last comp.a | rnews
	reads_little 'GROUP comp.a' 'ARTICLE 3456'
	reads_little 'ARTICLE <a3456@test>'
}

test_lists_of_groups() {
	five
	newsgroup add rec.mod m 'Kept in order.'
	newsgroup add rec.old =rec.c
	say 'LIST ACTIVE *.a,rec.*,!*.c'
	block_is 'comp.a 5 1 y' 'rec.mod 0 1 m' 'rec.old 0 1 =rec.c'
	say 'list counts comp.a'
	block_is 'comp.a 5 1 5 y'
	say 'LIST NEWSGROUPS *.m?d'
	block_is "rec.mod${TAB}Kept in order."
	say 'XGTITLE *'
	block_is "rec.mod${TAB}Kept in order."
	say 'LIST ACTIVE.TIMES rec.m*'
	has '^rec.mod [0-9]+ .' said
	say 'NEWGROUPS 200101 000000 GMT '
	block_is 'rec.mod 0 1 m' 'rec.old 0 1 =rec.c'
	say 'NEWGROUPS 20990101 000000'
	block_is
	say 'LIST NONE' 'LIST MOTD x' 'LIST ACTIVE [' 'NEWGROUPS 20201301 000000' LIST
	codes '501 501 501 501 215'
}

test_only_lists_that_are_kept_are_offered() {
	five
	newsgroup add rec.mod m
	say CAPABILITIES 'LIST MOTD' 'LIST SUBSCRIPTIONS' 'LIST MODERATORS' 'LIST DISTRIBUTIONS'
	codes '101 503 503 503 503'
	lacks MOTD said
	printf '\357\273\277Welcome.\r\n\r\n.signed' >"$NEWSCTL/motd"
	printf '# For a start\n\ncomp.a\n' >"$NEWSCTL/subscriptions"
	echo 'local This site' >"$NEWSCTL/distributions"
	echo '10:rec.*:local' >"$NEWSCTL/distrib.pats"
	echo 'all %s%%relay@example.org' >"$NEWSCTL/mailpaths"
	say 'LIST MOTD'
	block_is Welcome. '' ..signed
	say 'LIST SUBSCRIPTIONS'
	block_is comp.a
	say 'LIST MODERATORS'
	block_is 'rec.mod:rec-mod%%relay@example.org'
	say CAPABILITIES
	sed -n 's/^LIST //p' said | tr ' ' '\n' | sed 's/^/LIST /' >commands
	say <commands
	codes '215 215 215 215 215 215 215 215 215 215 215'
}

test_new_news() {
	five
	take_down a2
	article x rec.c,comp.b | rnews
	say 'NEWNEWS comp.* 20200101 000000 GMT'
	block_is '<a1@test>' '<a3@test>' '<a4@test>' '<a5@test>' '<x@test>'
	soon=$(TZ=UTC-2 date '+%Y%m%d %H%M%S')
	say "NEWNEWS * $soon GMT"
	block_is
	export TZ=UTC-3
	say "NEWNEWS rec.c $soon"
	block_is '<x@test>'
}

test_a_reader_sees_changes_and_needs_no_lock() {
	need flock
	five
	setting 'cancels all'
	article late comp.a >late
	article gone comp.a 'Control: cancel <a2@test>' >gone
	serve
	talk 'GROUP comp.a' 'STAT <late@test>' 'STAT 2' '@wait 223' '@run rnews late gone' \
	    'STAT <late@test>' 'STAT 6' 'STAT 2' 'STAT <a2@test>' NEXT
	codes '200 211 430 223 223 223 423 430 421'
	echo 'ARTICLE <a1@test>' >script
	flock "$NEWSCTL/LOCK" nntptalk "$AT" <script >said
	codes '200 220'
}

test_what_a_reader_keeps_open_does_not_outlive_a_removal() {
	five
	setting 'cancels all' 'compress-days 1'
	echo 'all x never -' >"$NEWSCTL/explist"
	expire -n $(($(date +%s) + 3 * 86400))
	serve
	talk 'GROUP comp.a' 'STAT 1' 'STAT 2' 'STAT 9' '@wait 423' "@run expire -x '<a2@test>'" \
	    'STAT 2' 'STAT 3' '@wait 223' DATE '@wait 111'
	codes '200 211 223 223 423 423 223 111'
	# These all arrive at once.
	access '127.0.0.1 all all far'
	{
		printf '%s\n' 'GROUP comp.a' 'STAT 4'
		takethis no comp.a 'Control: cancel <a4@test>'
		printf '%s\n' 'STAT 4' 'STAT 5'
	} | say
	codes '211 223 239 423 223'
}

test_overview_is_followed_as_lines_come_die_and_move() {
	five
	setting 'cancels all'
	article gone comp.a 'Control: cancel <a2@test>' >gone
	article b1 comp.a >b1
	article b2 comp.a >b2
	articles 4000 comp.b many >many
	ask() { printf '%s\n' "@run $1" 'XHDR Subject 1-' DATE '@wait 111'; }
	serve
	{
		echo 'GROUP comp.a'
		ask 'sleep 0.1'
		ask 'rnews gone b1'
		ask 'rnews many && rnews b2'
	} | talk
	same "$(sed -n 's/^[0-9] About //p' said | xargs)" \
	    'a1 a2 a3 a4 a5 a1 a3 a4 a5 b1 a1 a3 a4 a5 b1 b2'
}

test_readers_beside_filing_expiry_and_cancels() {
	five
	setting 'cancels all' 'compact 1'
	printf '/expired/ x 9 -\nall x 0 -\n' >"$NEWSCTL/explist"
	for round in 1 2 3 4; do
		articles 40 comp.a r$round- | rnews
		article c$round comp.a "Control: cancel <r$round-7@test>" | rnews
		[ $round -eq 4 ] || expire -c -n $(($(date +%s) + 60))
	done >writer.out 2>&1 &
	writer=$!
	awk 'BEGIN { print "GROUP comp.a"; for (i = 0; i < 160; i++)
		printf "BODY %d\nBODY <r%d-%d@test>\n", i + 6, i / 40 + 1, i % 40 + 1 }' >script
	while kill -0 $writer 2>/dev/null; do
		say <script
		cat said >>all
	done
	wait $writer
	say <script
	cat said >>all
	has '^222 165 <r4-40@test>' all
	awk '$1 == 222 { id = $3; getline; n = $2
			if (id != "<" substr($4, 1, length($4) - 1) "@test>") exit 1 }
		$1 == 403 { exit 1 }' all || fail 'a wrong article, or an error'
	awk '$1 == 222 && $2 > 0 && $3 != sprintf("<r%d-%d@test>", ($2 - 6) / 40 + 1,
	    ($2 - 6) % 40 + 1) { exit 1 }' all || fail 'an article under a wrong number'
}

test_each_connection_is_logged() {
	five
	say 'GROUP comp.a' 'ARTICLE 1' 'BODY 2' 'XOVER 1-3' QUIT
	say DATE
	has ' 127.0.0.1 - - .*bytes-in=50 bytes-out=[0-9]+ groups=1 articles=2 overviews=3 : quit$' \
	    "$NEWSCTL/nntplog"
	has ' : hung up$' "$NEWSCTL/nntplog"
	same "$(lines "$NEWSCTL/nntplog")" 2
}

run_cases files packs
