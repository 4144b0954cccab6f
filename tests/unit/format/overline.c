/* Overview lines. */
#include "news/format/overline.h"

#include "../../lib/unit.h"

#define START "Path: a!b\nNewsgroups: g\nMessage-ID: <1@b>\nDate: 2 Jan 70\n"
#define FIELDS "\ts\tf\t2 Jan 70\t<1@b>\t"

static const struct row {
	const char *name, *text, *line;
} rows[] = {
	{ "plain", START "Subject: s\nFrom: f\n\none\ntwo\n",
	    FIELDS "\t99\t2\tXref: me g:1\n" },
	{ "empty body", START "Subject: s\nFrom: f\n\n",
	    FIELDS "\t99\t0\tXref: me g:1\n" },
	{ "lines are counted", START "Subject: s\nFrom: f\nLines: dog\n\n1\n2",
	    FIELDS "\t99\t2\tXref: me g:1\n" },
	{ "folding",
	    START "Subject: s\r\nFrom: f\nReferences: <a>\r\n\t<b>\t<c>\n",
	    FIELDS "<a> <b> <c>\t99\t0\tXref: me g:1\n" },
	{ "another site's Xref", START "Subject: s\nFrom: f\nXref: elm g:5\n",
	    FIELDS "\t99\t0\tXref: me g:1\n" },
};

static void
formats(void **state)
{
	const struct row *r = *state;
	struct article a;
	struct error err;
	struct buf b = { 0 };

	assert_ok(article_parse(&a, slice_of(r->text), MIB, &err), &err);
	overline_format(&b, &a, 99, S("me g:1"));
	assert_buf(&b, r->line);
	buf_free(&b);
}

static struct slice
field_number(struct slice line, size_t n)
{
	while (n-- > 0)
		(void)slice_cut(&line, '\t');
	return slice_cut(&line, '\t');
}

static void
long_fields_lose_whole_words(void **state)
{
	struct buf text = { 0 }, xref = { 0 }, b = { 0 };
	struct article a;
	struct error err;

	(void)state;
	buf_add_string(&text, START "Subject: s\nFrom: f\nReferences: <root>");
	add_repeated(&text, "\n <middle@example>", 2000);
	buf_add_string(&text, " <parent>\n");
	buf_add_string(&xref, "me");
	add_repeated(&xref, " some.group:12345", 2000);
	assert_ok(article_parse(&a, buf_slice(&text), MIB, &err), &err);
	overline_format(&b, &a, 1, buf_slice(&xref));
	assert_true(slice_starts(field_number(buf_slice(&b), 5), "<middle@"));
	assert_true(slice_ends(field_number(buf_slice(&b), 5), " <parent>"));
	assert_true(slice_ends(buf_slice(&b), " some.group:12345\n"));
	buf_free(&text);
	buf_free(&xref);
	buf_free(&b);
}

static void
always_nine_fields_under_16k(void **state)
{
	static const size_t sizes[] = { 0, 10, 250, 3900, 8000, 15800, 40000 };
	const struct slice alphabets[] = { S("x"), S("abcdefg \t\r\n\0\xff") };

	(void)state;
	for (size_t round = 0; round < 300; round++) {
		struct buf values[HEADER_COUNT + 1] = { { 0 } }, b = { 0 };
		struct article a = { 0 };

		for (size_t h = 0; h < COUNT_OF(values); h++) {
			const size_t size = RANDOM_OF(sizes);

			add_random(&values[h], RANDOM_OF(alphabets), size);
			if (h < HEADER_COUNT)
				a.value[h] = buf_slice(&values[h]);
		}
		buf_add_string(&b, "2147483647");
		overline_format(&b, &a, UINT64_MAX,
		    buf_slice(&values[HEADER_COUNT]));
		assert_true(b.len < 16000);
		assert_int_equal(slice_count(buf_slice(&b), '\t'), 8);
		assert_int_equal(slice_find(buf_slice(&b), '\n'), b.len - 1);
		assert_false(slice_has(buf_slice(&b), '\r'));
		assert_false(slice_has(buf_slice(&b), '\0'));
		assert_true(slice_starts(field_number(buf_slice(&b), 8),
		    "Xref: "));
		for (size_t h = 0; h < COUNT_OF(values); h++)
			buf_free(&values[h]);
		buf_free(&b);
	}
}

static void
number_starts_the_line(void **state)
{
	uint32_t n = 0;

	(void)state;
	assert_true(overline_number(S("2147483647\ts\n"), &n));
	assert_int_equal(n, 2147483647);
	assert_false(overline_number(S("2147483648\ts\n"), &n));
	assert_false(overline_number(S("12"), &n));
	assert_false(overline_number(S("\ts\n"), &n));
	assert_false(overline_number(S("1x\ts\n"), &n));
}

int
main(void)
{
	ADD_ROWS(formats, rows);
	ADD_TEST(long_fields_lose_whole_words);
	ADD_TEST(always_nine_fields_under_16k);
	ADD_TEST(number_starts_the_line);
	return run_added_tests();
}
