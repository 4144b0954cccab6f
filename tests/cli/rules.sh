# NEWSCTL/rules: what is refused, and how that is undone.  held.sh has the rest.
. tests/lib/test.sh
. tests/lib/rnews.sh
. tests/lib/nntpd.sh

SPAM='Buy our fine watches today, at the lowest prices anywhere.'

rules() {
	printf '%s\n' "$@" >"$NEWSCTL/rules"
}

# flood COUNT PREFIX: copies in changing case and blanks, a good one in every 100.
flood() {
	awk -v n="$1" -v prefix="$2" -v date="$TODAY" -v spam="$SPAM" '
	function put(id, body,    a) {
		a = "Path: up!poster\nFrom: a@example.org\nNewsgroups: a.b\nSubject: S\n" \
		    "Message-ID: <" id "@test>\nDate: " date "\n\n" body "\n"
		printf "#! rnews %d\n%s", length(a), a
	}
	BEGIN {
		for (i = 1; i <= n; i++) {
			put("spam" prefix i, toupper(substr(spam, 1, i % 50)) "\n " substr(spam, i % 50 + 1))
			if (i % 100 == 0)
				put("good" prefix i, spam " But not " prefix i ".")
		}
	}'
}

count_filed() {
	filed | tr ' ' '\n' | grep -c "^$1"
}

test_first_line_that_fits_decides() {
	new_site here a.b c.d alt.binaries.x
	rules 'accept all header X-Trusted: ^yes$' 'refuse all crossposts 2' \
	    'refuse all,!alt.binaries binary' 'Refuse c.d Size 1K # why' \
	    'refuse all header Subject about +folded text' 'refuse all body ^cheap +watches$'
	picture=$(yes "M$(repeated 60 A)" | head -n 80)
	{
		article trusted a.b,c.d,e.f 'X-Trusted: no' 'X-Trusted: YES' | framed
		article three a.b,c.d,e.f | framed
		article two a.b,c.d | framed
		ARTICLE_BODY=$picture article placed alt.binaries.x | framed
		ARTICLE_BODY=$picture article misplaced alt.binaries.x,a.b | framed
		ARTICLE_BODY=$(repeated 1024 x) article large c.d | framed
		ARTICLE_BODY=$(repeated 1024 x) article roomy a.b | framed
		article folded a.b | sed '/^Subject/a\
 text' | framed
		ARTICLE_BODY='Cheap  Watches' article watches a.b | framed
	} >input
	exits 0 rnews -v -h up <input
	has '4 filed.* 5 unwanted' out
	same "$(filed)" 'trusted two placed roomy'
	has "up - <three@test> refused by line 2 of rules .crossposts'" "$NEWSCTL/log"
	same "$(grep -o 'line [0-9]' "$NEWSCTL/log" | xargs)" 'line 2 line 3 line 4 line 5 line 6'
	access 'any all all up'
	say 'CHECK <three@test>'
	codes 438
	absent "$NEWSCTL/copies" "$NEWSARTS/on.hold"
	sound
}

test_encoded_text_is_matched() {
	new_site here a.b
	rules 'refuse all header Keywords ^café watches$' 'refuse all body ^café watches$' 'refuse all body Y2hlYXA'
	encoding=Content-Transfer-Encoding
	parts=$(printf '%s\n' --x 'Content-Type: multipart/alternative; boundary=y' '' --y '' Plain. \
	    --y 'Content-Type: TYPE' "$encoding: base64" '' Y2Fmw6kgd2F0Y2hlcw== --y-- --x--)
	{
		article word a.b 'Keywords: =?utf-8?b?Y2Fmw6k=?=' ' =?UTF-8?Q?_watches?=' | framed
		article other-word a.b 'Keywords: =?utf-8?q?caf=C3=A9_matches?=' | framed
		article latin-word a.b 'Keywords: =?ISO-8859-1?Q?caf=E9?= watches' | framed
		ARTICLE_BODY=Y2Fmw6kgd2F0Y2hlcw== article base64 a.b "$encoding: BASE64" | framed
		ARTICLE_BODY=Y2Fmw6kgd2F0Y2hlcw== article unlabelled a.b | framed
		ARTICLE_BODY=Y2hlYXA= article raw a.b "$encoding: base64" | framed
		ARTICLE_BODY=$(printf 'a = b\ncaf=C3=A9 wat=\nches') article quoted a.b "$encoding: quoted-printable" | framed
		ARTICLE_BODY=$(printf 'caf\351 watches') article latin a.b 'Content-Type: text/plain; charset=iso-8859-1' | framed
		for type in text image; do
			ARTICLE_BODY=$(echo "$parts" | sed "s|TYPE|$type/x|") \
			    article $type a.b 'Content-Type: multipart/mixed; boundary=x' | framed
		done
	} | rnews
	same "$(filed)" 'other-word unlabelled image'
}

test_imports_are_exempt_and_the_filter_comes_after() {
	new_site here a.b
	rules 'refuse all header Subject bad'
	article bad1 a.b | rnews -i
	echo 'filter touch asked; false' | set_conf
	article bad2 a.b | rnews
	same "$(filed)" bad1
	absent "$NEWSCTL/asked"
}

test_flood_from_three_peers() {
	new_site here a.b
	cp "$TOP/conf/rules" "$NEWSCTL"
	access 'any all all up'
	flood 3334 a >from-a
	flood 3333 b | streamed | sed "s/\$/$CR/" >from-b
	flood 3333 c | streamed | sed "s/\$/$CR/" >from-c
	nntpd <from-b >b.said &
	b=$!
	nntpd <from-c >c.said &
	c=$!
	piped from-a rnews -h oak
	wait $b
	wait $c
	same "$(count_filed spam) $(count_filed good)" '3 99'
	same "$(grep -c "of rules .copies'" "$NEWSCTL/log")" 9997
	same "$(size "$NEWSCTL/copies")" $((513 * 4096))
	sound
}

test_what_is_no_copy() {
	new_site here a.b
	rules 'refuse all copies 2'
	for id in a a a b c; do ARTICLE_BODY=$SPAM article $id a.b | rnews; done
	for id in d e f; do ARTICLE_BODY='Me too' article $id a.b | rnews; done
	ARTICLE_BODY=$SPAM article g a.b 'Control: cancel <none@test>' | rnews
	echo damage >"$NEWSCTL/copies"
	ARTICLE_BODY=$SPAM article h a.b | rnews
	same "$(filed)" 'a b d e f g h'
}

test_mistake_defers_news() {
	new_site here a.b
	access 'any all all up'
	rules '# A comment' 'refuse all body (watches'
	article a a.b >text
	exits 75 rnews -h up <text
	has 'rules:2: bad expression' err
	{ echo 'IHAVE <a@test>' && dotted <text; } | say
	codes '335 436'
	exits 1 newscheck
	has 'rules:2: bad expression' out err
	rules 'refuse all body (watches)'
	rnews <text
	same "$(filed)" a
}

test_open_connection_follows_changes() {
	new_site here a.b
	access 'any all all up'
	call
	taken a a.b
	rules 'refuse all always'
	ihave b a.b
	await grep -q '^437 refused by line 1' "$T/heard"
	rm "$NEWSCTL/rules"
	taken c a.b
	hang_up
}

test_refused_id_is_taken_after_all() {
	new_site here a.b
	access 'any all all up'
	rules 'refuse all header Subject b$'
	call
	taken a a.b
	ihave b a.b
	await grep -q '^437 ' "$T/heard"
	rules '# Mended'
	exits 65 newsmod forget a@test
	newsmod forget b@test
	sound
	taken b a.b
	hang_up
	mkhistory
	same "$(filed)" 'a b'
	sound
}

test_pulled_news_is_judged() {
	new_site far a.b
	for id in good bad held; do ARTICLE_BODY=$id article $id a.b | rnews; done
	serve
	new_site here a.b
	rules 'refuse all body bad' 'hold all body held'
	nntppull "nntp://$AT"
	same "$(filed)" good
	newsmod release held@test
	same "$(filed)" 'good held'
}

test_refused_post_can_be_mended() {
	new_site here a.b
	rules 'refuse all header Keywords spam'
	{
		post a.b 'Message-ID: <p@test>' 'Keywords: spam'
		post a.b 'Message-ID: <p@test>'
	} | say
	codes '340 441 340 240'
	has '^441 437 refused by line 1 of rules' said
}

test_try_changes_nothing() {
	new_site here a.b
	flood 200 a | rnews
	printf '%s\n' 'hold all body not a100' 'refuse all copies 3' 'hold all new-poster 1' >new
	find here -type f -exec cksum {} + | sort >before
	exits 0 newsmod try new
	has '^hold 1 <gooda100@test> a.b S$' out
	has '^197 of 202 would be refused by line 2' out
	has '^line 3 cannot be tried' out
	exits 65 newsmod try
	find here -type f -exec cksum {} + | sort | cmp - before
}

test_example_spares_real_news() { # on packs
	need_corpus
	new_site here
	cp "$NEWS_CORPUS/active" "$NEWSCTL"
	rnews -i "$NEWS_CORPUS"/*.batch.gz
	exits 0 newsmod try "$TOP/conf/rules"
	same "$(sed -n 's/ of 10470 would be refused.*`/ /p' out | tr -d \' | xargs)" '3 binary 0 size 38 crossposts 4 copies'
}

run_cases files packs
