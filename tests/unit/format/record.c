/* The records of a pack. */
#include "news/format/record.h"

#include "../../lib/unit.h"

#define PACK UINT64_C(0x1234abcd)
#define ARTICLE "Xref: here a.b:1 c:22\nSubject: x\n\nHello\n"

static const struct row {
	const char *name, *line;
	bool valid;
} rows[] = {
	{ "plain", "#! rnews 5 1 0000000000000001 0 9 - 00000000 -L\n", true },
	{ "its own link",
	    "#! rnews 5 1 0000000000000001 0 9 a:7 00000000 wec\n", true },
	{ "an ordinary batch", "#! rnews 5\n", false },
	{ "a later version",
	    "#! rnews 5 2 0000000000000001 0 9 - 00000000 -L\n", false },
	{ "a short pack name", "#! rnews 5 1 01 0 9 - 00000000 -L\n", false },
	{ "a huge key",
	    "#! rnews 5 1 0000000000000001 4294967296 9 - 00000000 -L\n",
	    false },
	{ "no link mark", "#! rnews 5 1 0000000000000001 0 9 - 00000000 -\n",
	    false },
	{ "an unknown mark",
	    "#! rnews 5 1 0000000000000001 0 9 - 00000000 -M\n", false },
	{ "no newline", "#! rnews 5 1 0000000000000001 0 9 - 00000000 -L",
	    false },
};

static void
parses(void **state)
{
	const struct row *row = *state;
	struct record r;

	assert_int_equal(record_parse(slice_of(row->line), &r), row->valid);
}

static void
add_record(struct buf *pack, struct slice statuses)
{
	const struct slice text = S(ARTICLE);
	const size_t start = pack->len;
	size_t line_len;

	record_format(pack,
	    &(struct record){ .place = { PACK, (uint32_t)start },
		.arrival = 790,
		.size = text.len,
		.statuses = statuses });
	line_len = pack->len - start;
	record_set_check(pack->p + start, line_len, slice_head(text, 9),
	    slice_from(text, 9));
	buf_add(pack, text);
}

static void
each_link_has_its_mark(void **state)
{
	struct buf pack = { 0 };
	struct record r;

	(void)state;
	add_record(&pack, S("eL"));
	assert_true(record_parse(buf_slice(&pack), &r) && record_is_sound(&r));
	assert_slices(r.text, S(ARTICLE));
	assert_int_equal(r.arrival, 790);
	assert_false(record_holds(&r, (struct link){ S("a.b"), 1 }));
	assert_true(record_holds(&r, (struct link){ S("c"), 22 }));
	assert_false(record_holds(&r, (struct link){ S("c"), 2 }));
	buf_free(&pack);
}

static void
any_flipped_bit_costs_its_own_record(void **state)
{
	struct buf pack = { 0 };
	size_t second;

	(void)state;
	add_record(&pack, S("Lc"));
	second = pack.len;
	add_record(&pack, S("LL"));
	for (size_t bit = 0; bit < second * 8; bit++) {
		unsigned char *byte = (unsigned char *)pack.p + bit / 8;
		struct slice rest = buf_slice(&pack);
		struct record r;

		*byte ^= (unsigned char)(1 << bit % 8);
		assert_true(record_next(&rest, PACK, &r));
		assert_int_equal(r.place.key, second);
		*byte ^= (unsigned char)(1 << bit % 8);
	}
	buf_free(&pack);
}

static void
a_record_of_another_pack_is_passed_over(void **state)
{
	struct buf pack = { 0 };
	struct slice rest;
	struct record r;

	(void)state;
	add_record(&pack, S("LL"));
	rest = buf_slice(&pack);
	assert_false(record_next(&rest, PACK + 1, &r));
	buf_free(&pack);
}

int
main(void)
{
	ADD_ROWS(parses, rows);
	ADD_TEST(each_link_has_its_mark);
	ADD_TEST(any_flipped_bit_costs_its_own_record);
	ADD_TEST(a_record_of_another_pack_is_passed_over);
	return run_added_tests();
}
