/* Extended regular expressions. */
#include "news/rules/expression.h"

#include <regex.h>
#include <stdlib.h>

#include "../../lib/unit.h"

static const struct match {
	const char *source, *text;
	bool want;
} matches[] = {
	{ "cheap +watches", "Buy CHEAP   Watches\n", true },
	{ "cheap +watches", "cheap\nwatches", false },
	{ "a.*b", "a\nb", false },
	{ "a[^x]b", "a\nb", false },
	{ "^b$", "a\r\nb\r\nc", true },
	{ "^$", "", true },
	{ "^$", "a\n", false },
	{ "^$", "a\r\nb\r\n", false },
	{ "^$", "a\r\n\r\nb", true },
	{ "\\bcialis\\b", "a specialist", false },
	{ "\\<cialis\\>", "(Cialis)", true },
	{ "[A-C]{2,3}x", "abx", true },
	{ "[^a]", "A", false },
	{ "[]a-]", "-", true },
	{ "[[:digit:]]\\d\\s\\W\\w", "12 .x", true },
	{ "^x\xc3\xa9+$", "x\xc3\xa9\xc3\xa9", true },
	{ "news@example\\.org", "news@example-org", false },
};

static bool
finds(const char *source, struct slice text)
{
	struct error err;
	struct expression *e = expression_compile(slice_of(source), &err);
	bool found;

	assert_ok(e != NULL ? 0 : -1, &err);
	found = expression_finds(e, text);
	assert_int_equal(expression_finds(e, text), found);
	expression_free(e);
	return found;
}

static void
matches_text(void **state)
{
	const struct match *r = *state;

	assert_int_equal(finds(r->source, slice_of(r->text)), r->want);
}

static const struct mistake {
	const char *source, *words;
} mistakes[] = {
	{ "*spam*", "nothing to repeat" },
	{ "a+?", "nothing to repeat" },
	{ "(?i)a", "nothing to repeat" },
	{ "a|", "is empty" },
	{ "(a||b)", "is empty" },
	{ "(a", "not closed" },
	{ "a)", "closes nothing" },
	{ "[a", "not closed" },
	{ "[z-a]", "backwards" },
	{ "[:digit:]", "two pairs" },
	{ "[[:figure:]]", "unknown class" },
	{ "[\\s]", "escapes nothing" },
	{ "[\xc3\xa9]", "only ASCII" },
	{ "(a)\\1", "goes only before" },
	{ "a{2", "write {3}" },
	{ "a{3,2}", "write {3}" },
	{ "((a{255}){255}){255}", "too long" },
};

static void
names_mistake(void **state)
{
	const struct mistake *r = *state;
	struct error err;

	assert_fails(expression_compile(slice_of(r->source), &err) ? 0 : -1,
	    &err, ERROR_SETTINGS, r->words);
}

static void
add_piece(struct buf *b)
{
	static const char *const atoms[] = { "a", "B", "c", ".", "[ab]", "[^a]",
		"(a|bc)", "(ab?|c*a|b)", "(a(b|c)+)" };
	static const char *const repeats[] = { "", "", "", "*", "+", "?", "{2}",
		"{0,2}", "{2,}", "{1,3}" };

	buf_add_string(b, RANDOM_OF(atoms));
	buf_add_string(b, RANDOM_OF(repeats));
}

static void
agrees_with_regexec(void **state)
{
	(void)state;
	for (int round = 0; round < 1000; round++) {
		struct buf source = { 0 }, text = { 0 };
		regex_t theirs;

		for (uint64_t n = random_below(3) + 1; n > 0; n--) {
			buf_add_string(&source, random_below(2) ? "^" : "");
			for (uint64_t k = random_below(4) + 1; k > 0; k--)
				add_piece(&source);
			buf_add_string(&source, random_below(2) ? "$|" : "|");
		}
		source.len--;
		assert_int_equal(regcomp(&theirs, buf_string(&source),
				     REG_EXTENDED | REG_ICASE | REG_NOSUB),
		    0);
		for (int i = 0; i < 10; i++) {
			text.len = 0;
			add_random(&text, S("abcAx"), random_below(9));
			if (finds(source.p, buf_slice(&text)) !=
			    (regexec(&theirs, buf_string(&text), 0, NULL, 0) ==
				0))
				fail_msg("%s on `%s'", source.p, text.p);
		}
		regfree(&theirs);
		buf_free(&source);
		buf_free(&text);
	}
}

/* Either would take a quadratic matcher minutes; the second has 4,096 states.
 */
static void
reads_hostile_text_once(void **state)
{
	struct buf text = { 0 };

	(void)state;
	add_repeated(&text, "a", MIB);
	assert_false(finds("(a|aa)*(a*)*b", buf_slice(&text)));
	text.len = 0;
	add_random(&text, S("ab\0"), 50000);
	assert_false(finds("a.{11}c", buf_slice(&text)));
	buf_add_string(&text, "abbbbbbbbbbbc");
	assert_true(finds("a.{11}c", buf_slice(&text)));
	buf_free(&text);
}

int
main(void)
{
	ADD_ROWS(matches_text, matches);
	ADD_ROWS(names_mistake, mistakes);
	ADD_TEST(agrees_with_regexec);
	ADD_TEST(reads_hostile_text_once);
	return run_added_tests();
}
