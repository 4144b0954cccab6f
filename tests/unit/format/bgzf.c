/* Blocked gzip. */
#include "news/format/bgzf.h"

#include "../../lib/unit.h"

static const struct row {
	const char *name;
	size_t size, blocks;
} rows[] = {
	{ "nothing", 0, 0 },
	{ "one byte", 1, 1 },
	{ "a full block", BGZF_TEXT_MAX, 1 },
	{ "one byte more", BGZF_TEXT_MAX + 1, 2 },
};

/* Random bytes do not shrink, so they make the largest blocks. */
static void
survives(void **state)
{
	const struct row *r = *state;
	struct buf text = { 0 }, packed = { 0 }, again = { 0 };
	struct slice block;
	size_t blocks = 0;

	add_random(&text, S(""), r->size);
	bgzf_add(&packed, buf_slice(&text));
	for (struct slice rest = buf_slice(&packed); bgzf_next(&rest, &block);)
		blocks++;
	assert_int_equal(blocks, r->blocks);
	assert_false(bgzf_unpack_all(&again, buf_slice(&packed)));
	again.len = 0;
	bgzf_add_end(&packed);
	assert_true(bgzf_unpack_all(&again, buf_slice(&packed)));
	assert_slices(buf_slice(&again), buf_slice(&text));
	buf_free(&text);
	buf_free(&packed);
	buf_free(&again);
}

static void
damage_is_seen_and_spares_the_next_block(void **state)
{
	const struct slice kept = S("The second block.\n");
	struct buf packed = { 0 }, text = { 0 };
	size_t first;

	(void)state;
	bgzf_add(&packed, S("The first block.\n"));
	first = packed.len;
	bgzf_add(&packed, kept);
	bgzf_add_end(&packed);
	for (size_t i = 0; i < first; i++) {
		packed.p[i] = (char)~packed.p[i];
		text.len = 0;
		assert_false(bgzf_unpack_all(&text, buf_slice(&packed)));
		assert_true(text.len >= kept.len);
		assert_slices(slice_from(buf_slice(&text), text.len - kept.len),
		    kept);
		packed.p[i] = (char)~packed.p[i];
	}
	buf_free(&packed);
	buf_free(&text);
}

int
main(void)
{
	ADD_ROWS(survives, rows);
	ADD_TEST(damage_is_seen_and_spares_the_next_block);
	return run_added_tests();
}
