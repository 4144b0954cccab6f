/* Text that grows. */
#include "news/base/buf.h"

#include "../../lib/unit.h"

static void
adds_and_grows(void **state)
{
	struct buf b = { 0 };

	(void)state;
	assert_string_equal(buf_string(&b), "");
	buf_add(&b, (struct slice){ 0 });
	buf_add_number(&b, 0);
	buf_add_char(&b, ' ');
	buf_add_number(&b, UINT64_MAX);
	assert_string_equal(buf_string(&b), "0 18446744073709551615");
	b.len = 1;
	for (int width = 1; width <= 500; width++)
		buf_printf(&b, "%*s", width, "x");
	assert_int_equal(strlen(buf_string(&b)), 1 + 500 * 501 / 2);
	assert_int_equal(slice_count(buf_slice(&b), 'x'), 500);
	assert_true(slice_starts(buf_slice(&b), "0x x  x"));
	buf_free(&b);
	buf_add_string(&b, "again");
	assert_buf(&b, "again");
	buf_free(&b);
}

static const struct row {
	const char *name;
	struct slice text;
	const char *shown;
} rows[] = {
	{ "ASCII", LITERAL("a ~"), "a ~" },
	{ "controls", LITERAL("\0\t\n\x1b[\x7f"),
	    "\\x00\\x09\\x0a\\x1b[\\x7f" },
	{ "UTF-8", LITERAL("\xc2\xa0\xe2\x82\xac\xf4\x8f\xbf\xbf"),
	    "\xc2\xa0\xe2\x82\xac\xf4\x8f\xbf\xbf" },
	{ "Latin-1", LITERAL("\xe9t\xe9"), "\\xe9t\\xe9" },
	{ "C1 control", LITERAL("\xc2\x9b"), "\\xc2\\x9b" },
	{ "overlong", LITERAL("\xc0\x8a\xe0\x9f\xbf"),
	    "\\xc0\\x8a\\xe0\\x9f\\xbf" },
	{ "surrogate", LITERAL("\xed\xa0\x80"), "\\xed\\xa0\\x80" },
	{ "past Unicode", LITERAL("\xf4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80" },
	{ "cut short", LITERAL("x\xe2\x82"), "x\\xe2\\x82" },
};

static void
is_made_printable(void **state)
{
	const struct row *r = *state;
	struct buf b = { 0 };

	buf_add_printable(&b, r->text);
	assert_buf(&b, r->shown);
	buf_free(&b);
}

int
main(void)
{
	ADD_TEST(adds_and_grows);
	ADD_ROWS(is_made_printable, rows);
	return run_added_tests();
}
