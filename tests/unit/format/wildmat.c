/* Wildmats. */
#include "news/format/wildmat.h"

#include <fnmatch.h>

#include "../../lib/unit.h"

static const struct row {
	const char *pattern, *text;
	bool simple, as_list;
} rows[] = {
	{ "", "", true, false },
	{ "*", "", true, true },
	{ "?", "", false, false },
	{ "a*b", "a.x.b", true, true },
	{ "a*b", "a.b.x", false, false },
	{ "a", "A", false, false },
	{ "*[Ff][Oo][Oo]*", "Re: fOo, bar", true, true },
	{ "a,b", "a,b", true, false },
	{ "a,b", "b", false, true },
	{ "a\\,b", "a,b", true, true },
	{ "a[,]b", "a,b", true, true },
	{ "!a", "!a", true, false },
	{ "a*,!*b,*c*", "acb", false, true },
	{ "a*,!*b,*c*", "ab", false, false },
	{ "*,@a", "a", false, true },
	{ "[]]", "]", true, true },
	{ "[^]]", "]", false, false },
	{ "[a-]", "-", true, true },
	{ "[\\]", "\\", true, true },
	{ "[!a]", "b", false, false },
	{ "[a", "[a", false, false },
	{ "a\\", "a\\", false, false },
	{ "?", "\xc3\xa9", true, true },
	{ "??", "\xc3\xa9", false, false },
	{ "*\xa9", "\xc3\xa9", false, false },
	{ "[\xc3\xa0-\xe2\x82\xac]", "\xc3\xa9", true, true },
	{ "[^\xc3\xa0]", "\xc3\xa9", true, true },
	{ "caf? x", "caf\xe9 x", true, true },
	{ "?", "\xf0", true, true },
};

static void
matches(void **state)
{
	const struct row *r = *state;
	const struct slice pattern = slice_of(r->pattern);

	assert_int_equal(wildmat_simple(pattern, slice_of(r->text)), r->simple);
	assert_int_equal(wildmat_match(pattern, slice_of(r->text)), r->as_list);
}

static void
agrees_with_fnmatch(void **state)
{
	static const char *const parts[] = { "a", "b", "*", "*", "?", "[ab]",
		"[a-c]", "\\*", "[*-]" };
	struct buf pattern = { 0 }, text = { 0 };
	size_t matched = 0;

	(void)state;
	for (size_t round = 0; round < 50000; round++) {
		bool want;

		pattern.len = text.len = 0;
		for (uint64_t n = random_below(7); n > 0; n--)
			buf_add_string(&pattern, RANDOM_OF(parts));
		add_random(&text, S("aabc*-"), random_below(8));
		want = fnmatch(buf_string(&pattern), buf_string(&text), 0) == 0;
		if (wildmat_simple(buf_slice(&pattern), buf_slice(&text)) !=
		    want)
			fail_msg("%s on %s", pattern.p, text.p);
		matched += want;
	}
	assert_in_range(matched, 5000, 45000);
	buf_free(&pattern);
	buf_free(&text);
}

/* A matcher that backs up to every star would never finish. */
static void
survives_many_stars(void **state)
{
	struct buf pattern = { 0 }, text = { 0 };

	(void)state;
	add_repeated(&pattern, "*a", 240);
	buf_add_string(&pattern, "*b");
	add_repeated(&text, "a", 100000);
	assert_false(wildmat_match(buf_slice(&pattern), buf_slice(&text)));
	buf_add_char(&text, 'b');
	assert_true(wildmat_match(buf_slice(&pattern), buf_slice(&text)));
	buf_free(&pattern);
	buf_free(&text);
}

int
main(void)
{
	ADD_ROWS(matches, rows);
	ADD_TEST(agrees_with_fnmatch);
	ADD_TEST(survives_many_stars);
	return run_added_tests();
}
