# Searching, and threads.  tests/unit/search has queries and MIME in detail.
. tests/lib/search.sh

encodings() {
	saying utf8 Größe
	saying latin "$(printf 'Gr\366\337e')"
	saying qp 'Gr=F6=DFe' 'Content-Type: text/plain; charset=iso-8859-1' \
	    'Content-Transfer-Encoding: quoted-printable'
	saying base64 'R3LDtsOfZQ==' 'Content-Transfer-Encoding: base64'
	article head a | sed 's/^From:.*/From: =?utf-8?q?J=C3=B6rg?= <j@x>/' | rnews
}

test_every_encoding_is_found_with_an_index_and_without() {
	search_site a
	encodings
	saying tokyo '明日は東京都へ行きます'
	saying kyoto '京都と東'
	for before in : newsindex; do
		$before
		same "$(found GRÖSSE)" 'base64 latin qp utf8'
		same "$(found from:jorg)" head
		same "$(found 東京)" tokyo
		same "$(found 京都)" 'kyoto tokyo'
		exits 1 newsfind nothing
	done
}

test_a_date_that_32_bits_cannot_hold() {
	search_site a
	(ARTICLE_DATE='1 Jun 1901 12:00 GMT' && saying early apple)
	newsindex
	exits 0 newsfind apple
	has 1901-06-01 out
}

test_newsexport_matches_the_decoded_text_and_the_stored() {
	search_site a
	encodings
	same "$(newsexport -f ids -b größe | wc -l | tr -d ' ')" 4
	for regex in GRÖßE 'gr.ße' '^GR[ÄÖ]ßE$' 'gr..e$|none'; do
		same "$(newsexport -f ids -b "$regex" | wc -l | tr -d ' ')" 4 "$regex"
	done
	same "$(newsexport -f ids -b 'gr[äü]')" ''
	same "$(newsexport -f ids -b "$(printf 'gr\366')")" '<latin@test>'
	same "$(newsexport -f ids -b '=F6')" '<qp@test>'
	same "$(newsexport -f ids -m From:JÖRG)" '<head@test>'
}

# There are several stretches, and the newest batch is in none.
test_queries_agree_with_a_scan_of_the_corpus() { # on packs
	need_corpus
	search_site
	cp "$NEWS_CORPUS/active" "$NEWSCTL/"
	gzip -dc "$NEWS_CORPUS"/19*.batch.gz | rnews -i
	newsindex -s 4000
	gzip -dc "$NEWS_CORPUS"/20*.batch.gz | rnews -i
	newsexport >articles
	"$B/tools/search" articles | awk -v count=90 -f "$TOP/tests/lib/queries.awk"
	[ "$(find . -name 'scan.*' -size +0 | wc -l)" -gt 60 ] || fail 'too few queries have hits'
	for query in query.*; do
		newsfind -f ids "$(cat "$query")" | sort >hits
		sort "scan.${query#*.}" | cmp - hits || fail "$(cat "$query")"
	done
}

test_forms() {
	search_site a b
	ARTICLE_DATE='1 Apr 1993 12:00 GMT' article old a,b |
		sed "s/^Subject:.*/Subject: \"Hi\" $(printf '\033')[2J/" | rnews -i
	article new b | rnews
	exits 0 newsfind text
	has '^1993-04-01  poster +a +"Hi" \\x1b\[2J$' out
	same "$(newsfind -n 1 -f ids text)" '<new@test>'
	same "$(newsfind -f mbox old | newsimport -q - | sed 1d)" "$(newsexport -g a | sed 1d)"
	need jq
	same "$(newsfind -f json text | jq -c '.[1] | [.date, .groups]')" '["1993-04-01T12:00:00Z",["a","b"]]'
	exits 1 newsfind -f json nothing
	same "$(cat out)" '[]'
}

test_a_bad_query_shows_where() {
	search_site a
	exits 64 newsfind 'Größe (a OR b'
	has 'never closed' err
	same "$(tail -n 2 err)" "$(printf 'newsfind:   %s\n' 'Größe (a OR b' '      ^')"
	exits 64 newsfind word -t
}

# reply ID DAY GROUP [HEADER...]
reply() {
	reply_id=$1 reply_day=$2
	shift 2
	(ARTICLE_DATE="$reply_day Apr 1993 12:00 GMT" && article "$reply_id" "$@") | rnews -i
}

tree() {
	newsfind -t "$@" | cut -c 61- | sed 's/About //; s/  /./g' | paste -s -d ' ' -
}

test_threads_cross_groups_and_gaps() {
	search_site a b
	reply top 1 a
	reply late 5 a 'References: <top@test>'
	reply deep 3 b 'References: <top@test> <lost@test>'
	newsindex
	reply mail 4 b 'In-Reply-To: Your message <deep@test>'
	reply x 6 a 'References: <never@test>'
	reply y 7 a 'References: <never@test>'
	same "$(tree mail)" 'top .deep ..mail .late'
	same "$(tree text)" '.x .y  top .deep ..mail .late'
	same "$(tree -n 1 text)" '.x .y'
	expire -x deep@test
	same "$(tree top)" 'top .late'
}

test_a_loop_in_references_is_harmless() {
	search_site a
	reply p 1 a 'References: <q@test>'
	reply q 2 a 'References: <p@test> <q@test> <p@test>'
	reply self 3 a 'References: <self@test>'
	same "$(tree text)" 'self  q .p'
}

test_a_thread_has_a_limit() { # on packs
	search_site a
	articles 2100 a | awk '/^Path/ { sub(/^Path: up!far!poster/, "References: <r>\nPath: u") }
		/^#!/ { $3 += 4 } 1' | rnews
	exits 0 newsfind -t -f ids a2100
	same "$(lines out)" 2000
	has '<a2100@test>' out
	has 'cut at 2000' err
}

test_a_user_who_may_not_write_can_search() {
	need_root
	need setpriv
	search_site a
	saying old apple
	newsindex
	saying new apple
	cp "$B/bin/newsfind" .
	exits 0 setpriv --reuid 65534 --regid 65534 --clear-groups ./newsfind apple
	same "$(lines out)" 2
}

run_cases files packs
