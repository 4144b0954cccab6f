/* Slices. */
#include "news/base/slice.h"

#include "../../lib/unit.h"

static void
null_slice_is_empty(void **state)
{
	struct slice none = { 0 }, item;

	(void)state;
	assert_true(slice_is(slice_trim(none), ""));
	assert_true(slice_starts(none, "") && slice_ends(none, ""));
	assert_false(slice_has(none, '\0'));
	assert_int_equal(slice_count(none, 'x'), 0);
	assert_int_equal(slice_compare(none, S("")), 0);
	assert_int_equal(slice_cut(&none, ',').len, 0);
	assert_int_equal(slice_word(&none).len, 0);
	assert_false(slice_item(&none, ',', &item));
}

static void
cutting(void **state)
{
	struct slice rest = S("a\0b:: c \r\n\td , ,e,"), item;

	(void)state;
	assert_slice(slice_head(S("ab"), 3), "ab");
	assert_slice(slice_from(S("ab"), 3), "");
	assert_slices(slice_cut(&rest, ':'), S("a\0b"));
	assert_slice(slice_cut(&rest, ':'), "");
	assert_slice(slice_word(&rest), "c");
	assert_true(slice_item(&rest, ',', &item));
	assert_slice(item, "d");
	assert_true(slice_item(&rest, ',', &item));
	assert_slice(item, "e");
	assert_false(slice_item(&rest, ',', &item));
}

static void
comparing(void **state)
{
	(void)state;
	assert_true(slice_compare(S("a"), S("a\0")) < 0);
	assert_true(slice_compare(S("b"), S("ab")) > 0);
	assert_true(slice_compare(S("\xe9"), S("z")) > 0);
	assert_true(slice_is_nocase(S("Az-"), "aZ-"));
	assert_false(slice_is_nocase(S("@["), "`{"));
	assert_false(slice_is_nocase(S("\xc9"), "\xe9"));
	assert_false(slice_starts(S("a"), "ab"));
	assert_false(slice_ends(S("b"), "ab"));
}

/* A run of matches would overflow a narrow sum, if any stride did. */
static void
counts_at_every_length(void **state)
{
	(void)state;
	for (size_t len = 0; len < 700; len++) {
		struct buf b = { 0 };
		size_t want = 0;

		add_random(&b, len % 2 == 0 ? S("\xe9") : S("\xe9x"), len);
		for (size_t i = 0; i < len; i++)
			want += b.p[i] == '\xe9';
		assert_int_equal(slice_count(buf_slice(&b), '\xe9'), want);
		buf_free(&b);
	}
}

static const struct number {
	const char *text;
	uint64_t max, value; /* a value of 1 stands for untouched */
} numbers[] = {
	{ "0", 0, 0 },
	{ "00000000000000000000000042", 42, 42 },
	{ "43", 42, 1 },
	{ "18446744073709551615", UINT64_MAX, UINT64_MAX },
	{ "18446744073709551616", UINT64_MAX, 1 },
	{ "184467440737095516150", UINT64_MAX, 1 },
	{ "", 9, 1 },
	{ "+2", 9, 1 },
	{ "2 ", 99, 1 },
	{ ":", 99, 1 },
};

static void
reads_number(void **state)
{
	const struct number *r = *state;
	uint64_t value = 1;

	assert_int_equal(slice_number(slice_of(r->text), r->max, &value),
	    r->value != 1);
	assert_int_equal(value, r->value);
}

static void
sees_each_byte_at_every_length(void **state)
{
	char text[50], lower[sizeof text];

	(void)state;
	for (size_t len = 1; len <= sizeof text; len++)
		for (size_t i = 0; i < 256 * len; i++) {
			const struct slice s = { memset(text, 'x', len), len };
			const size_t at = i / 256, c = i % 256;

			text[at] = (char)c;
			assert_int_equal(slice_is_plain(s), c >= 32 && c < 127);
			slice_put_lower(lower, s);
			text[at] = (char)(c >= 65 && c <= 90 ? c + 32 : c);
			assert_memory_equal(lower, text, len);
		}
}

static void
counts_past_what_a_byte_holds(void **state)
{
	static char text[20001];

	(void)state;
	memset(text, '\n', sizeof text);
	assert_int_equal(slice_count((struct slice){ text, sizeof text }, '\n'),
	    sizeof text);
}

int
main(void)
{
	ADD_TEST(null_slice_is_empty);
	ADD_TEST(cutting);
	ADD_TEST(comparing);
	ADD_TEST(counts_at_every_length);
	ADD_TEST(counts_past_what_a_byte_holds);
	ADD_TEST(sees_each_byte_at_every_length);
	ADD_ROWS(reads_number, numbers);
	return run_added_tests();
}
