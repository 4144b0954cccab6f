/* Text stays text in a page. */
#include "news/format/html.h"

#include "../../lib/unit.h"

static const struct row {
	const char *text, *html;
} rows[] = {
	{ "", "" },
	{ "</td><script>", "&lt;/td&gt;&lt;script&gt;" },
	{ "\" on='x'", "&quot; on=&#39;x&#39;" },
	{ "&amp;", "&amp;amp;" },
	{ "a\tb\n", "a\tb\n" },
	{ "\r\033[2J\177", "\\x0d\\x1b[2J\\x7f" },
	{ "caf\303\251", "caf\303\251" },
	{ "\303<\377", "\\xc3&lt;\\xff" },
};

static void
is_escaped(void **state)
{
	const struct row *r = *state;
	struct buf html = { 0 };

	html_add_text(&html, slice_of(r->text));
	assert_buf(&html, r->html);
	buf_free(&html);
}

int
main(void)
{
	ADD_ROWS(is_escaped, rows);
	return run_added_tests();
}
