# newsweb: its pages, and how it serves them.
. tests/lib/test.sh
. tests/lib/web.sh

small_site() {
	need_web
	new_site oak comp.lang.c comp.lang.c++ misc.test misc.empty
	printf 'comp.lang.c\tCaf\351 <talk>\n' >"$NEWSCTL/newsgroups"
	{
		at '1 Mar 1993' article root comp.lang.c
		at '2 Mar 1993' reply first comp.lang.c root
		at '5 Mar 1993' article lone comp.lang.c
		at '3 Apr 1993' reply second comp.lang.c,misc.test root
		at '4 Apr 1993' reply deep misc.test root first missing
		at '1 Jan 1995' article plus comp.lang.c++
	} | rnews -i
	newsindex
	serve_web all
}

test_groups_and_their_threads() {
	small_site
	gets 200 /
	has '<h2>comp</h2>' page
	has '"/g/comp.lang.c/">.*Café &lt;talk&gt;.* 4 articles|Café &lt;talk&gt;.*>4 articles' page
	has '"/g/comp.lang.c%2B%2B/">comp.lang.c\+\+<' page
	gets 200 /g/comp.lang.c/
	same "$(linked)" 'root lone'
	has 'month=1993-03" title="March 1993: 3 articles".*title="April 1993: 1 article"' page
	gets 200 '/g/comp.lang.c/?month=1993-03'
	has 'March 1993: 3 articles" aria-current' page
	same "$(linked)" 'lone first root'
	gets 200 '/g/comp.lang.c/?month=1993-04'
	same "$(linked)" second
	gets 200 '/g/comp.lang.c/?month=1993-02'
	same "$(linked)" ''
	gets 200 /g/comp.lang.c++/
	same "$(linked)" plus
	gets 200 /g/misc.empty/
	gets 404 /g/misc.none/
	gets 302 /g/misc.test/2
	has '^Location: /id/deep%40test.$' head
	gets 404 /g/misc.test/3
	gets 200 /g/comp.lang.c/feed.atom
	same "$(linked)" 'second lone first root'
	has '<id>news:second@test</id>' page
	has '^<updated>1993-04-03T12:00:00Z<' page
}

test_an_article_in_its_thread() {
	small_site
	gets 200 /id/first%40test
	has 'The text of first' page
	has 'in reply to <a href="/id/root%40test">' page
	has '"/id/deep%40test">Next<' page
	has '4 articles in this thread' page
	same "$(sed -n '/class="tree"/,$p' page | sed 's|<i>[^<]*</i>||' |
	    grep -oE '</?ul>|/id/[a-z]*' | tr -d '\n')" \
	    '<ul>/id/root<ul>/id/first<ul>/id/deep</ul>/id/second</ul></ul>' 'the tree'
	gets 200 '/id/<first@TEST>/'
	gets 200 /id/root@test/thread
	same "$(grep -o 'text of [a-z]*' page | cut -c 9- | xargs)" 'root first deep second'
	gets 200 /id/second@test/raw
	cmp page "$(as_file "$NEWSARTS/misc/test/1")"
	gets 200 /id/deep@test/thread.mbox
	newsimport -q page >thread
	same "$(grep -c '^#! rnews' thread)" 4
	gets 404 /id/missing@test
}

test_a_reply_with_a_wrong_date_does_not_head_its_thread() { # on packs
	small_site
	at '1 Jan 1980' reply early comp.lang.c root | rnews -i
	gets 200 /g/comp.lang.c/
	same "$(linked)" 'root lone'
	has '>5 articles|. 5 articles' page
}

test_a_link_is_not_denied_while_the_index_is_far_behind() { # on packs
	small_site
	awk 'BEGIN { while (n++ < 60000) print "<old" n "@example.org.invalid>\t700000000~-" }' \
	    >>"$NEWSCTL/history"
	article new misc.test | rnews
	gets 503 /id/new@test
	has 'not up to date' page
	newsindex
	gets 200 /id/new@test
	gets 404 /id/never@test
}

test_any_id_has_an_address() { # on packs
	need_web
	new_site oak misc.test
	for id in 'a/b@c/raw' '..' 'q?x=1&y#%41+@z' "'\"@x"; do
		article x misc.test | ID="Message-ID: <$id>" \
		    awk '/^Message-ID/ { $0 = ENVIRON["ID"] } 1' | rnews
	done
	serve_web all
	for n in 1 2 3 4; do
		gets 302 /g/misc.test/$n
		gets 200 "$(sed -n 's/^Location: \(.*\).$/\1/p' head)/raw"
		has "^Xref: oak misc.test:$n\$" page
	done
}

# Print the IDs on every page of a list.
walk() {
	next=$1
	while [ -n "$next" ]; do
		gets 200 "$next"
		linked | tr ' ' '\n'
		next=$(sed -n 's/.*rel="next" href="\([^"]*\)".*/\1/p' page | sed 's/&amp;/\&/')
	done
}

test_pages_show_each_once() { # on packs
	need_web
	new_site oak misc.test
	TODAY='31 Dec 1993 23:59:59 GMT'
	articles 101 misc.test | rnews -i
	newsindex
	articles 10 misc.test late | rnews -i
	serve_web all
	for list in /g/misc.test/ '/g/misc.test/?month=1993-12' '/search?q=text+of'; do
		walk "$list" >seen
		same "$(lines seen) $(sort -u seen | grep -c .)" '111 111' "$list"
	done
}

test_many_groups_go_by_hierarchy() { # on packs
	need_web
	# shellcheck disable=SC2046 # a list of words
	new_site oak solo $(awk 'BEGIN { while (n++ < 302) print "alt." n % 2 "x.g" n }')
	article wide "$(cut -d ' ' -f 1 "$NEWSCTL/active" | paste -sd ,)" | rnews
	serve_web all
	gets 200 /
	has '"/\?in=alt">alt\.\*.*>302 groups' page
	has '"/g/solo/"' page
	gets 200 '/?in=alt.1x'
	same "$(grep -c '"/g/alt.1x' page) $(grep -c '"/g/' page)" '151 151'
	gets 404 '/?in=al'
}

test_search() { # on packs
	need_web
	new_site oak misc.test
	ARTICLE_BODY='Die Gr=F6=DFe <b>z=E4hlt</b>, sagt jo@example.org.' article size misc.test \
	    'MIME-Version: 1.0' 'Content-Type: text/plain; charset=iso-8859-1' \
	    'Content-Transfer-Encoding: quoted-printable' | rnews
	newsindex
	serve_web all
	gets 200 '/search?q=Gr%C3%B6%C3%9Fe+zahlt+subject:size'
	has '>About <mark>size</mark></a>' page
	has 'Die <mark>Größe</mark> &lt;b&gt;<mark>zählt</mark>&lt;/b&gt;, sagt jo@…' page
	gets 200 '/search?q=absent'
	has 'No article fits' page
	gets 400 '/search?q=one+date:%3Cb%3E'
	has '<code>one .*<mark>\[here\].*&lt;b&gt;' page
	gets 200 /search
	has 'class="help"' page
}

test_an_article_is_only_text() { # on packs
	need_web
	new_site oak misc.test
	bad='"><script>alert(1)</script>'
	rnews <<-EOF
	Path: far
	From: hidden@harvest.example (script>)
	Newsgroups: misc.test
	Subject: =?utf-8?q?=3Cscript=3E=01=FF?= $bad for hidden@harvest.example
	Message-ID: <evil@test>
	Date: 1 Jan 2020 00:00 GMT
	MIME-Version: 1.0
	Content-Type: multipart/mixed; boundary=b

	--b

	Words $bad javascript:alert(1) https://example.org/$bad
	http://example.org/?to=hidden@harvest.example
	--b
	Content-Type: text/html

	<p onclick="alert(1)">Marked up<img src=x onerror=alert(1)>&lt;script&gt;
	--b
	Content-Type: image/svg+xml
	Content-Disposition: attachment; filename*=utf-8''..%2F%0D%0AX-Evil:%3Cscript%3E.svg
	Content-Transfer-Encoding: base64

	PHN2Zz4=
	--b--
	EOF
	reply answer misc.test evil | rnews
	serve_web all
	for path in /g/misc.test/ /g/misc.test/feed.atom /id/answer@test /id/evil@test/thread \
	    '/search?q=words' '/search?q=words+OR+%22%3E%3Cscript%3E%22' /id/evil@test; do
		gets 200 "$path"
		has 'script&(amp;)?gt;' page
		lacks '<(script|img|svg)|onclick|href="javascript|harvest|[[:cntrl:]]' page
		has "^Content-Security-Policy: default-src 'none'" head
	done
	has 'Marked up' page
	same "$(grep -o '<a [^>]*href="[^/#][^>]*>' page)" \
	    '<a rel="nofollow ugc" href="https://example.org/">' 'links that lead away'
	gets 200 /id/evil@test/attachment-1
	same "$(cat page)" '<svg>'
	has '^Content-Type: application/octet-stream' head
	has "^Content-Disposition: attachment; filename\*=UTF-8''_\._" head
	has '^X-Content-Type-Options: nosniff' head
	lacks '^X-Evil' head
	gets 404 /id/evil@test/attachment-2
	gets 200 /id/evil@test/raw
	has '^Content-Type: text/plain' head
}

test_pages_follow_the_site() {
	small_site
	gets 404 /id/new@test
	reply new comp.lang.c lone | rnews
	gets 200 /id/lone@test
	has '2 articles in this thread' page
	gets 200 /g/comp.lang.c/
	same "$(linked)" 'lone root'
	echo 'comp.lang.c Described anew' >"$NEWSCTL/newsgroups"
	newsgroup add misc.new >/dev/null
	article newer misc.new | rnews
	gets 200 /
	has '/g/misc.new/' page
	has 'Described anew' page

	printf 'misc x never -\nall x 0 -\n' >"$NEWSCTL/explist"
	expire -C -n $(($(date +%s) + 86400))
	gets 404 /id/new@test
	gets 200 /g/comp.lang.c/feed.atom
	same "$(linked)" ''
	gets 200 /g/comp.lang.c/
	has '0 articles' page
	gets 200 '/search?q=text'
	same "$(linked)" 'newer deep second'
}

test_a_damaged_index_is_no_secret_and_tells_none() { # on packs
	small_site
	for file in "$NEWSARTS"/words.d/*; do
		[ ! -s "$file" ] || printf '%8192s' '' | dd of="$file" conv=notrunc 2>/dev/null
	done
	stop_web
	serve_web all
	for path in '/search?q=text' /g/comp.lang.c/ /id/root@test; do
		gets 503 "$path"
		lacks 'words\.d' page
	done
	same "$(grep -c 'newsweb: .*words\.d' "$NEWSCTL/errlog")" 1 reports
	newsindex
	gets 200 '/search?q=lone'
	same "$(linked)" lone
}

test_a_restored_site_is_served() {
	small_site
	gets 200 /id/root@test
	mv oak old
	cp -Rp old oak
	article new misc.test | rnews
	gets 200 /id/new@test
}

test_requests_that_are_refused() { # on files
	small_site
	gets 405 / -d x=1
	has '^Allow: GET, HEAD' head
	gets 414 "/search?q=$(printf '%5000s' '' | tr ' ' a)"
	gets 400 "/search?q=$(printf '%2000s' '' | tr ' ' a)"
	for path in /../ctl/secret /g/../ /g/%2e%2e/1 /id/ /id/root%00@test /g/misc.test/0 \
	    '/g/misc.test/?month=1993-13' '/g/misc.test/?before=1'; do
		gets 404 "$path"
	done
	gets 200 '/g/misc.test/?before=-9223372036854775808.-9223372036854775808'
	gets 200 /id/root@test -I
	gets 200 /robots.txt
	gets 200 /style.css
	same "$(fetch -o page -o page -w '%{num_connects}' "$WEB/" "$WEB/")" 10 'new connections'
}

test_a_thread_that_is_cut_is_listed_once() { # on packs
	need_web
	new_site oak misc.test
	articles 2300 misc.test | awk '
		/^#! rnews/ { r = "References: <a1@test>"; $3 += length(r) + 1 }
		/^Subject/ { print r } 1' | rnews
	at '1 Jan 1990' article old misc.test | rnews -i
	newsindex
	serve_web all
	gets 200 /g/misc.test/
	same "$(grep -o '"/id/[a-z0-9]*' page | cut -c 6- | xargs)" 'a1 old'
}

test_a_large_thread_and_a_large_article() { # on packs
	need_web
	new_site oak misc.test
	articles 2100 misc.test | awk '
		/^#! rnews/ { r = "References: <a" n++ "@test>"; $3 += length(r) + 1 }
		/^Subject/ { print r } 1' | rnews
	ARTICLE_BODY=$(awk 'BEGIN { while (n++ < 200000) print "line " n }') \
	    article big misc.test | rnews
	newsindex
	serve_web all
	gets 200 /id/a2000@test
	has 'of a larger thread' page
	[ "$(grep -o '<ul>' page | wc -l)" -lt 20 ] || fail 'a chain was indented'
	gets 403 /id/a2000@test/thread.mbox
	gets 200 /id/a1000@test/thread
	same "$(grep -c '<article>' page)" 100
	has '"/id/a1100%40test/thread">Read on' page
	gets 200 /id/big@test
	has 'only the start' page
	lacks 'line 200000' page
}

# Built with -fsanitize=thread, the server fails if this has met a race.
test_many_read_while_the_site_changes() {
	small_site
	ARTICLE_BODY='text Gr=F6=DFe' article mime comp.lang.c \
	    'Content-Type: text/html; charset=latin1' \
	    'Content-Transfer-Encoding: quoted-printable' | rnews
	readers=
	for n in 1 2 3 4 5 6 7 8; do
		for path in / /g/comp.lang.c/ /g/comp.lang.c/feed.atom /id/root@test/thread \
		    /id/mime@test '/search?q=text+group:comp'; do
			printf 'url = "%s"\noutput = /dev/null\n' "$WEB$path"
		done >"urls$n"
		until [ -f enough ]; do fetch -w '%{http_code}\n' -K "urls$n"; done >"codes$n" &
		readers="$readers $!"
	done
	at_exit ": >'$T/enough'"
	for n in 1 2 3; do
		reply "new$n" comp.lang.c root | rnews
		newsindex
		expire -x "<new$n@test>"
		gets 410 "/id/new$n@test"
	done
	: >enough
	# shellcheck disable=SC2086 # a list of words
	wait $readers
	same "$(cat codes* | sort -u)" 200
	stop_web || fail "$(cat web.err)"
}

test_slow_clients_hold_up_nothing() { # on packs
	small_site
	ARTICLE_BODY=$(printf '%12000000s' x) article big misc.test | rnews
	newsindex
	mkfifo unread
	exec 3<>unread
	for n in $(seq 18); do
		curl -q -s --noproxy '*' -m 20 -D "head$n" -o unread "$WEB/id/big@test/raw" &
		at_exit "kill $! 2>/dev/null"
		await test -s "head$n"
	done
	gets 200 /id/root@test
	gets 200 '/search?q=root'
	expire -x '<lone@test>'
	newsindex
	began=$(date +%s)
	stop_web
	[ $(($(date +%s) - began)) -le 5 ] || fail 'SIGTERM took too long'
}

test_starting() { # on files
	small_site
	exits 64 newsweb -l 127.0.0.1:0
	exits 64 newsweb -g all
	exits 64 newsweb -g all -g '!misc' -l 127.0.0.1:0
	exits 64 newsweb -g 'comp.*' -l 127.0.0.1:0
	exits 64 newsweb -g all -l 8119
	has 'write it as 127.0.0.1:8119' err
	exits 75 newsweb -g all -l "${WEB#http://}"
	has 'listen on 127.0.0.1:.*in use' err
}

test_root_is_given_up() { # on files
	need_root
	need ps
	small_site
	stop_web
	chown -R 4321 oak
	serve_web all
	same "$(ps -o ruid= -o uid= -p "$WEB_SERVER" | xargs)" '4321 4321'
	gets 200 /id/root@test
	same "$(cat web.err)" ''
}

run_cases files packs
