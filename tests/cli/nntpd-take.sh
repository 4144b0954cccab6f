# nntpd: articles from peers, and posts.
. tests/lib/test.sh
. tests/lib/rnews.sh
. tests/lib/nntpd.sh

peering() {
	new_site here comp.a comp.mod:m comp.no:n rec.b
	access 'any all all oak'
}

# fetch ID: the article as a reader gets it, in $T/got.
fetch() {
	say "ARTICLE <$1@test>"
	codes 220
	sed '1d; $d; s/^\.//' said >got
}

test_ihave() {
	peering
	printf 'ME:comp\nfar:all:f:\nelm:all:f:\n' >"$NEWSCTL/sys"
	{
		echo 'IHAVE <a@test>'
		article a comp.a | dotted
		printf '%s\n' 'IHAVE <a@TEST>' 'IHAVE no-brackets' 'IHAVE <b@test>'
		article b alt.none | dotted
		echo 'IHAVE <c@test>'
		article c comp.a | sed '/^From/d' | dotted
		echo 'STAT <a@test>'
	} | say
	codes '335 235 435 435 335 437 335 437 223'
	has '^437 no subscribed groups' said
	same "$(filed)" a
	has ' oak \+ <a@test> elm$' "$NEWSCTL/log"
	kept_because From
	has ' - oak .*accepted=1 refused=2 rejected=2 ' "$NEWSCTL/nntplog"
	sound
}

test_a_peer_is_sent_away_from_a_site_that_was_replaced() {
	for command in IHAVE TAKETHIS; do
		for moved in ctl arts; do
			rm -rf here old
			peering
			: >wire
			{
				takethis a comp.a | crlf
				await grep -q '^239' wire
				mv here/$moved old && cp -a old here/$moved
				takethis b comp.a | sed "1s/TAKETHIS/$command/" | crlf
			} | nntpd >wire 2>err
			same "$(grep -c '^23[59]' wire)" 1 "articles taken by $command"
			has '^400 ' wire
			has 'moved or replaced' err
		done
	done
}

test_streaming_answers_in_order() {
	peering
	long=$(printf '<%0490d@b>' 1)
	{
		printf '%s\n' 'MODE STREAM' 'CHECK <a@test>' "CHECK $long"
		takethis a comp.a
		printf '%s\n' 'CHECK <z@test>' 'CHECK <a@test>'
		takethis a comp.a
		takethis b comp.a | sed '1s/<b@test>/b/'
		takethis b comp.a
		echo 'CHECK'
		takethis c comp.a
	} | say
	codes '203 238 438 239 238 438 439 439 239 501 239'
	same "$(sed -n '3p' said)" "438 $long"
	has '^439 <a@test> duplicate$' said
	same "$(filed)" 'a b c'
}

test_a_sender_that_waits_is_answered() {
	peering
	serve
	{
		takethis a comp.a
		echo '@wait 239'
		echo '@run echo elm:all:f: >"$NEWSCTL/sys"'
		takethis b comp.a 'Supersedes: <a@test>'
		echo '@wait 239'
	} | talk
	same "$(lines "$NEWSARTS/out.going/elm/togo")" 1 'queued under the new sys'
}

test_cancels_the_filter_and_command_feeds() {
	peering
	cp "$TOP/conf/filter" "$NEWSCTL"
	cat >"$NEWSCTL/filter" <<-'EOF'
		while read -r _ _ size; do
			dd bs=1 count="$size" 2>/dev/null >seen
			if grep -q spam seen; then printf 'refuse %0600d\n' 1; else echo accept; fi
		done
	EOF
	setting 'cancels all' 'filter sh ./filter'
	echo "elm:rec::cat >>$T/fed" >"$NEWSCTL/sys"
	spam=spam$(printf '%0239d' 1)
	{
		takethis a comp.a
		takethis "$spam" comp.a
		takethis b rec.b
		takethis c comp.a 'Control: cancel <a@test>'
		echo 'STAT <a@test>'
	} | say
	codes '239 439 239 239 430'
	has "^439 <$spam@test> .*000" said
	lacks '.{511}' said
	has '<b@test>' fed
}

test_dots_at_every_offset_of_a_buffer() {
	peering
	for pad in 1 22 333 4444; do
		ARTICLE_BODY=$(awk -v pad=$pad 'BEGIN { print pad
		    for (i = 0; i < 40000; i++) print "." }') article $pad comp.a >sent
		{ echo "TAKETHIS <$pad@test>"; dotted <sent; } | say
		fetch $pad
		as_received got | cmp - sent
	done
}

test_an_article_is_never_taken_for_commands() {
	peering
	setting 'max-article 1k'
	{
		ARTICLE_BODY=$(yes DATE | head -n 300) takethis big comp.a
		printf 'TAKETHIS\nDATE\n.\nTAKETHIS <%0600d@x>\nDATE\n.\nTAKETHIS <a> b\nDATE\n.\n' 1
	} | say
	codes '439 501 501 501'
	has 'too large' "$NEWSCTL/log"
	{
		takethis a comp.a | sed '$d' | crlf
		printf 'x\n.\nDATE\r\n.\r\n'
	} | nntpd >said
	codes '200 239'
	access 'any all all -'
	printf 'TAKETHIS <a@b>\nDATE\n.\nIHAVE <a@b>\nCHECK <a@b>\nMODE STREAM\n' | say
	codes '502 502 502 502'
}

test_a_cut_article_is_not_filed() {
	peering
	{
		takethis a comp.a
		takethis b comp.a | sed '$d'
	} | say
	codes '239 400'
	same "$(filed)" a
}

later() {
	{
		echo 'IHAVE <a@test>'
		[ "$1" = 436 ] || article a comp.a | dotted
		post comp.a
		takethis a comp.a
		echo DATE
	} | say
	codes "$1 340 441 400"
	has '^441 .*try again later' said
	same "$(filed)" ''
	nothing_kept
}

test_local_trouble_means_later() {
	peering
	mkdir "$NEWSARTS/in.coming"
	: >"$NEWSARTS/in.coming/stop"
	later 436
	rm "$NEWSARTS/in.coming/stop"
	echo nonsense:::X: >"$NEWSCTL/sys"
	later '335 436'
	has 'sys:1' "$NEWSCTL/errlog"
	rm "$NEWSCTL/sys"
	setting 'filter false'
	later '335 436'
}

test_a_post_can_be_read_at_once() {
	peering
	{
		post comp.a '..X: y'
		printf '%s\n' 'GROUP comp.a' 'HDR .X 1' HEAD
	} | say
	codes '340 240 211 225 221'
	has '^1 y$' said
	has '^\.\.X: y$' said
	has '^Path: here!\.POSTED!not-for-mail$' said
	has '^Message-ID: <[0-9a-v]{24}@here\.uucp>$' said
	sound
}

# refused WORDS GROUPS [HEADER...]
refused() {
	refused_words=$1
	shift
	post "$@" | say
	codes '340 441'
	has "^441 43[5-7] .*$refused_words" said
}

test_posts_that_are_refused() {
	peering
	echo 'comp.full 2147483647 1 y' >>"$NEWSCTL/active"
	access 'any all comp -'
	setting 'max-article 2k'
	refused 'is no header' comp.a 'message-id <t@example.com>'
	refused 'no posting' comp.no
	refused 'may not post to rec.b' comp.a,rec.b
	refused 'may not approve' comp.mod 'Approved: me@example.org'
	refused 'may not approve' comp.a 'Approved: me@example.org'
	refused 'control message' comp.a 'Control: rmgroup comp.a'
	refused '' comp.full
	refused 'too large' comp.a "X: $(repeated 3000 x)"
	refused 'Message-ID' comp.a 'Message-ID: <435 435>'
	lacks 435 said
	same "$(filed)" ''
	post comp.a 'Message-ID: <a@test>' | say
	refused Duplicate comp.a 'Message-ID: <a@test>'
	has '^441 435 ' said
	access 'any all - -'
	say POST
	codes 440
	has '^201 ' wire
}

test_moderation() {
	peering
	echo 'all %s@example.org' >"$NEWSCTL/mailpaths"
	helper sendmail "cat >$T/mail"
	post comp.mod | say
	has '^240 .*moderator' said
	has '^To: comp-mod@example.org' mail
	same "$(filed)" ''
	access 'any all all - comp.mod'
	refused 'may not approve' comp.mod,far.away 'Approved: me@example.org'
	post comp.mod,comp.a 'Approved: me@example.org' 'Message-ID: <a@test>' | say
	same "$(filed)" a
}

only_the_poster_cancels() {
	access 'user:all all all -' 'any all all - person=cy'
	setting 'nntp-clear-logins any'
	logins ann bob
	article far comp.a | rnews
	serve
	{ login ann; post comp.a 'Message-ID: <a@test>'; } | talk
	post comp.a 'Message-ID: <b@test>' | talk
	{
		login bob
		post comp.a 'Control: cancel <a@test>'
		post comp.a 'Supersedes: <b@test>'
		post comp.a 'Control: cancel <far@test>'
		post comp.a 'Control: cancel <yet-to-come@test>'
	} | talk
	codes '200 381 281 340 441 340 441 340 441 340 441'
	{
		login ann
		echo 'HDR Injection-Info <a@test>'
		post comp.a 'Control: cancel <a@test>'
		echo 'STAT <a@test>'
	} | talk
	codes '200 381 281 225 340 240 430'
	has '^0 here;.* mail-complaints-to=' said
	lacks 'ann' said
	{ post comp.a 'Supersedes: <b@test>'; echo 'STAT <b@test>'; } | talk
	codes '200 340 240 430'
}

test_only_the_poster_cancels_by_key() {
	rnews --version | grep -q 'with Cancel-Lock' || skip 'no libcanlock'
	peering
	(umask 077 && repeated 40 s >"$NEWSCTL/secret")
	only_the_poster_cancels
}

test_only_the_poster_cancels_where_all_cancels_are_obeyed() {
	peering
	setting 'cancels all'
	only_the_poster_cancels
}

test_posts_in_an_hour_are_counted_across_connections() {
	peering
	setting 'nntp-posts 2'
	logins ann
	{ post comp.a; post comp.no; } | say
	{ post comp.a; post comp.a; login ann; post comp.a; } | say
	codes '340 240 340 441 381 281 340 240'
	has '^441 436 too many posts' said
}

run_cases files packs
