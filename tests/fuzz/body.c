/* An article's text, on its way into a page of newsweb. */
#include "../../src/newsweb/body.h"

#include "fuzz.h"

static bool
take_own_tag(struct slice *rest)
{
	static const char *const tags[] = { "<p dir=\"auto\">", "</p>", "<br>",
		"<pre>", "<pre class=\"signature\">", "</pre>", "<blockquote>",
		"</blockquote>", "<details><summary>", "</summary>",
		"</details>", "</a>" };

	for (size_t i = 0; i < COUNT_OF(tags); i++)
		if (slice_take(rest, tags[i]))
			return true;
	if (!slice_take(rest, "<a rel=\"nofollow ugc\" href=\""))
		return false;
	REQUIRE(slice_starts(*rest, "http") || slice_starts(*rest, "ftp://"));
	(void)slice_cut(rest, '"');
	return slice_take(rest, ">");
}

static void
fuzz(struct slice text)
{
	struct buf html = { 0 };
	struct slice rest;

	REQUIRE(body_add(&html, text, 10000) == (text.len > 10000));
	REQUIRE(is_utf8(rest = buf_slice(&html)));
	while ((rest = slice_from(rest, slice_find(rest, '<'))).len > 0)
		REQUIRE(take_own_tag(&rest));
	buf_free(&html);
}

FUZZ_TARGET("jo@x.org wrote:\n> > one\n|> two\n  ^^^\n: three\n\n"
	    "See (http://a.b/c_(d)).\n\n  /\\   /\\\n-- \nsig <b>\n")
