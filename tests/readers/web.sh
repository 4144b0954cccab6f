#!/bin/sh
# newsweb's pages in Chromium and lynx, and its feed in an XML parser.
. tests/lib/test.sh
. tests/lib/web.sh

# browse WIDTH THEME EXPRESSION URL...
browse() {
	need chromium python3
	HOME=$T timeout 120 python3 "$TOP/tests/readers/browse.py" "$@"
}

awkward_site() {
	need_web
	new_site oak misc.test
	wide=$(printf '%200s' '' | tr ' ' w)
	{
		for year in $(seq 1981 2020); do at "1 Jan $year" article "y$year" misc.test; done
		for n in $(seq 30); do
			at '1 Feb 2020' reply "r$n" misc.test "r$((n - 1))"
			at '2 Feb 2020' reply "s$n" misc.test "r$((n - 1))"
		done
		ARTICLE_BODY=$(printf '%s\n' "$wide" '' "+---+    $wide" '' \
		    '<script>document.title = "run"</script>' '' \
		    '> one' '> two' '> three' '> four' '> five' '> folded') \
		    at '1 Mar 2020' reply "$wide" misc.test r30
	} | rnews -i
	newsindex
	serve_web all
	awkward=$WEB/id/$wide@test
}

# The page needs no scrolling sideways, and has had its style sheet.
FITS='document.documentElement.scrollWidth <= innerWidth && getComputedStyle(document.body).marginTop == "0px"'

test_pages_fit_a_phone_and_a_desk() {
	awkward_site
	for width in 320 1280; do
		browse $width light "$FITS" "$WEB/" "$WEB/g/misc.test/" "$awkward" \
		    "$WEB/id/r1@test/thread" "$WEB/search?q=text" "$WEB/search" >said
		same "$(xargs <said)" 'True True True True True True' "at $width"
	done
}

test_real_articles_fit_a_phone() {
	need_web
	need_corpus
	new_site oak
	gzip -dc "$NEWS_CORPUS"/*.batch.gz | rnews -i -c
	newsindex
	serve_web all
	# shellcheck disable=SC2046 # a list of words
	browse 360 light "$FITS" $(awk -v web="$WEB" 'NR % 200 == 0 { print web "/g/" $3 }' \
	    "$NEWSCTL/history") >said
	same "$(sort -u said)" True
}

test_a_dark_page_runs_no_script_and_folds_its_quotation() {
	awkward_site
	browse 1280 dark '
		const script = document.createElement("script");
		script.text = "document.title = `run`";
		document.body.append(script);
		const shown = () => document.body.innerText.includes("folded");
		const before = shown();
		document.querySelector("summary").click();
		[getComputedStyle(document.body).backgroundColor, document.title == "run",
		    before, shown()].join(" ")' "$awkward" >said
	same "$(cat said)" 'rgb(22, 24, 28) false false true'
}

test_lynx() {
	need lynx
	awkward_site
	env -i PATH="$PATH" HOME="$T" lynx -dump "$WEB/g/misc.test/" "$awkward" >said
	has '1981 \[[0-9]+\]Jan' said
	has '\]About y2019' said
	has '^ *\+---\+    www' said
	has folded said
	has '\(this one\)' said
}

test_the_feed_is_xml() {
	need python3
	awkward_site
	ARTICLE_BODY=$(printf 'a\001\377 ]]> &x; \357\277\276') article odd misc.test \
	    'Content-Type: text/plain; charset=utf-8' | rnews
	gets 200 /g/misc.test/feed.atom
	same "$(python3 -c 'import xml.etree.ElementTree as t
print(len(t.parse("page").findall("{http://www.w3.org/2005/Atom}entry")))')" 25
}

run_cases
