/* History lines. */
#include "news/format/histline.h"

#include "../../lib/unit.h"

static const struct row {
	const char *line, *compact; /* NULL if it is garbled */
} rows[] = {
	{ "<a@b>\t790~791~950\ta.b/7 c/12\n",
	    "<a@b>\t790~791~950\ta.b/7 c/12\n" },
	{ "<a@b>\t790~-\tc/14\n", "<a@b>\t790~-~\tc/14\n" },
	{ "<a@b>\t790~-~1834\n", "<a@b>\t790~-~1834\n" },
	{ "<a@b>\t790~-~\n", "<a@b>\t790~-~\n" },
	{ "<a@b>\t790~~5~x~y\t\n", "<a@b>\t790~-~5~x~y\n" },
	{ "<a@b>\t790~-~5\ta/1,b/2\r\n", "<a@b>\t790~-~5\ta/1 b/2\n" },
	{ "<a@b>\t790~2 Jan 1970 00:00 GMT~5\n", "<a@b>\t790~86400~5\n" },
	{ "<a@b>\t790~next week~big\n", "<a@b>\t790~-~\n" },
	{ "<a@b>\t790~1 Jan 1960~5\n", "<a@b>\t790~-~5\n" },
	{ "<a@b>\t 01/17/95 12:26\ta/15 b/2 \n",
	    "<a@b>\t790345560~-~\ta/15 b/2\n" },
	{ "<a@b>\t01/17/95 12:26\tcancelled\n",
	    "<a@b>\t790345560~-~~cancelled\n" },
	{ "<a@b>\t790~-~5\t#.b/7 c/1 #/2\n", "<a@b>\t790~-~5\tc/1\n" },
	{ "<a@b>\t790~-~5\t!.b/7 !/1\n", "<a@b>\t790~-~5~cancelled\n" },
	{ "<a@b>\t790~-~5~imported\t#/7\n", "<a@b>\t790~-~5~imported\n" },
	{ "<a>\t0\ta/2147483647\n", "<a>\t0~-~\ta/2147483647\n" },
	{ "", NULL },
	{ "\n", NULL },
	{ "<a@b>\n", NULL },
	{ "<a@b>\t790~-~5\ta.b/12", NULL },
	{ "a@b\t790~-~5\n", NULL },
	{ "<a@b\t790~-~5\n", NULL },
	{ "<a@b>\t~-~5\n", NULL },
	{ "<a@b>\t-790~-~5\n", NULL },
	{ "<a@b>\t99999999999999999999~-~5\n", NULL },
	{ "<a@b>\t790~-~5\ta.b\n", NULL },
	{ "<a@b>\t790~-~5\ta.b/\n", NULL },
	{ "<a@b>\t790~-~5\ta/2147483648\n", NULL },
	{ "<a@b>\t790~-~5\t../7\n", NULL },
	{ "<a@b>\t790~-~5\t.etc/7\n", NULL },
	{ "<a@b>\t790~-~5\t/7\n", NULL },
	{ "<a@b>\t790~-~5\ta/b/7\n", NULL },
	{ "<a@b>\t790~-~5\ta/1<c@d>\t790~-~5\ta/2\n", NULL },
	{ "[0123456789ABCDEF]\t790~-~789\t@0500@\n", NULL },
};

static void
compacts(void **state)
{
	const struct row *r = *state;
	struct histline h;
	struct buf b = { 0 };

	assert_int_equal(histline_parse(slice_of(r->line), &h),
	    r->compact != NULL);
	if (r->compact == NULL)
		return;
	histline_compact(&b, &h);
	assert_buf(&b, r->compact);
	buf_free(&b);
}

static void
links_have_states(void **state)
{
	struct histline h;
	struct histlink l;

	(void)state;
	assert_true(histline_parse(S("<a>\t1~-~5\ta.b/7 #.d/8\n"), &h));
	assert_true(histline_has(&h, LINK_LIVE));
	assert_true(histline_has(&h, LINK_EXPIRED));
	assert_false(histline_has(&h, LINK_CANCELLED));
	assert_true(histline_next(&h.links, &l));
	assert_slice(l.link.group, "a.b");
	assert_int_equal(l.link.number, 7);
	assert_true(histline_next(&h.links, &l));
	assert_int_equal(l.state, LINK_EXPIRED);
	assert_int_equal(l.link.number, 8);
	assert_false(histline_next(&h.links, &l));
}

static void
reads_what_it_writes(void **state)
{
	static const char *const ids[] = { "<a@b>", "<a~b/c>", "<\xe9@x@y>" };
	static const char *const notes[] = { "", NOTE_REFUSED, NOTE_IMPORTED,
		"a~b" };
	static const char *const groups[] = { "a", "comp.lang.c++", "#.b",
		"!" };
	struct buf links = { 0 }, line = { 0 };

	(void)state;
	for (size_t round = 0; round < 10000; round++) {
		struct histline h, got;

		links.len = line.len = 0;
		for (uint64_t n = random_below(4); n > 0; n--) {
			buf_printf(&links, "%s/", RANDOM_OF(groups));
			buf_add_number(&links, random_below(NUMBER_MAX));
			buf_add_string(&links, n > 1 ? " " : "");
		}
		h.id = slice_of(RANDOM_OF(ids));
		h.arrival = (int64_t)random_wide(UINT64_C(1) << 40);
		h.expires = (int64_t)random_below(3) * h.arrival;
		h.size = random_wide(3) * UINT32_MAX;
		h.note = slice_of(RANDOM_OF(notes));
		h.links = buf_slice(&links);
		histline_format(&line, &h);

		assert_true(histline_parse(buf_slice(&line), &got));
		assert_slices(got.id, h.id);
		assert_int_equal(got.arrival, h.arrival);
		assert_int_equal(got.expires, h.expires);
		assert_int_equal(got.size, h.size);
		assert_slices(got.note, h.note);
		assert_slices(got.links, h.links);
		/* A write that was cut short must never pass for a line. */
		line.len = random_below(line.len);
		assert_false(histline_parse(buf_slice(&line), &got));
	}
	buf_free(&links);
	buf_free(&line);
}

int
main(void)
{
	ADD_ROWS(compacts, rows);
	ADD_TEST(links_have_states);
	ADD_TEST(reads_what_it_writes);
	return run_added_tests();
}
