/* The 7-bit code. */
#include "news/format/c7.h"

#include "../../lib/c7encode.h"
#include "../../lib/unit.h"

static const struct row {
	const char *name, *code, *bytes; /* NULL if it is refused */
	bool ended;
} rows[] = {
	{ "three bytes", "zz(1+&a1+&>", "abc", true },
	{ "no bytes", "zz$    ", "", true },
	{ "line ends added by mail", "zz(1+\r\n&a1+&>\n", "abc", true },
	{ "nothing yet", "", "", false },
	{ "cut short", "zz(1+&a1+&", "", false },
	{ "text after the end", "zz(1+&a1+&>x", NULL, false },
	{ "a byte above z", "{", NULL, false },
	{ "an 8-bit byte", "\xe9", NULL, false },
	{ "a tab", "\t", NULL, false },
	{ "a number of 14 bits", "zy          ", NULL, false },
	{ "fourteen values", "zz.", NULL, false },
	{ "no last group", "zz ", NULL, false },
	{ "half a last group", "zz\"  ", NULL, false },
	{ "three bytes left over", "zz$   #", NULL, false },
};

static void
decodes(void **state)
{
	const struct row *r = *state;
	struct c7 d = { 0 };
	struct buf out = { 0 };

	assert_int_equal(c7_decode(&d, slice_of(r->code), &out),
	    r->bytes != NULL);
	if (r->bytes != NULL) {
		assert_buf(&out, r->bytes);
		assert_int_equal(d.ended, r->ended);
	}
	buf_free(&out);
}

/* 39 bytes fill four blocks, so this meets every ending many times. */
static void
every_length_survives_in_any_pieces(void **state)
{
	(void)state;
	for (size_t len = 0; len < 600; len++) {
		struct buf data = { 0 }, code = { 0 }, out = { 0 };
		struct c7 d = { 0 };

		add_random(&data, len % 7 == 0 ? S("\xff") : S(""), len);
		c7_encode(&code, buf_slice(&data));
		for (struct slice rest = buf_slice(&code); rest.len > 0;) {
			size_t n = 1 + random_below(30);

			assert_false(d.ended);
			assert_true(c7_decode(&d, slice_head(rest, n), &out));
			rest = slice_from(rest, n);
		}
		assert_true(d.ended);
		assert_slices(buf_slice(&out), buf_slice(&data));
		buf_free(&data);
		buf_free(&code);
		buf_free(&out);
	}
}

int
main(void)
{
	ADD_ROWS(decodes, rows);
	ADD_TEST(every_length_survives_in_any_pieces);
	return run_added_tests();
}
