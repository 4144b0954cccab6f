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
	struct buf text = { 0 }, compressed = { 0 }, again = { 0 },
		   unread = { 0 };
	struct slice block;
	size_t blocks = 0;

	add_random(&text, S(""), r->size);
	bgzf_add(&compressed, buf_slice(&text));
	for (struct slice rest = buf_slice(&compressed);
	     bgzf_next(&rest, &block);)
		blocks++;
	assert_int_equal(blocks, r->blocks);
	assert_false(bgzf_unpack_all(&again, &unread, buf_slice(&compressed)));
	again.len = 0;
	bgzf_add_end(&compressed);
	assert_true(bgzf_unpack_all(&again, &unread, buf_slice(&compressed)));
	assert_int_equal(unread.len, 0);
	assert_slices(buf_slice(&again), buf_slice(&text));
	buf_free(&text);
	buf_free(&compressed);
	buf_free(&again);
}

static void
a_changed_block_is_read_or_kept_and_spares_the_next(void **state)
{
	const struct slice kept = S("The second block.\n");
	struct buf compressed = { 0 }, text = { 0 }, unread = { 0 };
	size_t first;

	(void)state;
	bgzf_add(&compressed, S("The first block.\n"));
	first = compressed.len;
	bgzf_add(&compressed, kept);
	bgzf_add_end(&compressed);
	for (size_t i = 0; i < first; i++) {
		/* gzip heeds only the header's magic and its own length. */
		const bool harmless = i >= 4 && i < 18 && i != 10 && i != 11;

		compressed.p[i] = (char)~compressed.p[i];
		text.len = unread.len = 0;
		assert_int_equal(bgzf_unpack_all(&text, &unread,
				     buf_slice(&compressed)),
		    harmless);
		if (i < 18)
			assert_slices(buf_slice(&text),
			    S("The first block.\nThe second block.\n"));
		else
			assert_slices(buf_slice(&unread),
			    slice_head(buf_slice(&compressed), first));
		assert_true(text.len >= kept.len);
		assert_slices(slice_from(buf_slice(&text), text.len - kept.len),
		    kept);
		compressed.p[i] = (char)~compressed.p[i];
	}
	buf_free(&compressed);
	buf_free(&text);
	buf_free(&unread);
}

int
main(void)
{
	ADD_ROWS(survives, rows);
	ADD_TEST(a_changed_block_is_read_or_kept_and_spares_the_next);
	return run_added_tests();
}
