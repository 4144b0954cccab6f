# How newsweb sets an article's text.
. tests/lib/test.sh
. tests/lib/web.sh

# shown_as HTML...: the body on stdin comes out as these lines.
shown_as() {
	count=$((${count:-0} + 1))
	ARTICLE_BODY=$(cat) article "a$count" misc.test | rnews
	gets 200 "/id/a$count@test"
	same "$(sed '1,/<div class="text">/d; /^<\/div>$/,$d; s/ dir="auto"//' page)" \
	    "$(printf '%s\n' "$@")"
}

start() {
	need_web
	new_site oak misc.test
	serve_web all
}

test_prose_flows_and_verse_does_not() {
	start
	full='This line was broken only because the screen had no room left for'
	shown_as "<p>$full" 'more.<br>' 'Short lines<br>' 'stay.</p>' "<p>$full<br>" \
	    '- an item</p>' <<-EOF
	$full
	more.
	Short lines
	stay.

	$full
	- an item
	EOF
}

test_drawings_keep_their_columns() {
	start
	shown_as '<pre>   /\_/\' '  ( o.o )' '' '&gt;&lt;&gt;    | jo@··········· |</pre>' \
	    '<p>A cat.</p>' '<pre class="signature">-- ' 'Jo    Bloggs</pre>' <<-EOF
	   /\\_/\\
	  ( o.o )

	><>    | jo@example.org |

	A cat.
	--$(printf ' ')
	Jo    Bloggs
	EOF
}

test_long_quotations_are_folded() {
	start
	shown_as '<blockquote>' '<p>Short one</p>' '</blockquote>' '<p>Yes.</p>' \
	    '<details><summary>6 quoted lines</summary><blockquote>' '<blockquote>' \
	    '<p>inner</p>' '</blockquote>' '<p>aa<br>' 'bb</p>' '<p>cc<br>' 'dd</p>' \
	    '</blockquote></details>' '<pre>&gt; a typpo' '    ^^^^^</pre>' <<-EOF
	> Short one
	Yes.
	|> > inner
	|> aa
	|> bb
	|>
	|> cc
	|> dd

	> a typpo
	    ^^^^^
	EOF
}

test_links_end_before_punctuation() {
	start
	a='<a rel="nofollow ugc" href'
	shown_as "<p>Read these pages today (or $a=\"http://a.example/b\">http://a.example/b</a>).</p>" \
	    <<-EOF
	Read these pages today (or http://a.example/b).
	EOF
}

run_cases
