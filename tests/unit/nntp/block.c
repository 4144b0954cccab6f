/* Dots and line ends, to the wire and back. */
#include "news/nntp/block.h"

#include "../../lib/unit.h"

static const struct row {
	const char *name;
	struct slice from, to;
} sent[] = {
	{ "nothing", LITERAL(""), LITERAL(".\r\n") },
	{ "dots", LITERAL(".\n..a\nb.\n"), LITERAL("..\r\n...a\r\nb.\r\n.\r\n") },
	{ "no last newline", LITERAL("a"), LITERAL("a\r\n.\r\n") },
	{ "mixed line ends", LITERAL("a\r\nb\n"), LITERAL("a\r\nb\r\n.\r\n") },
	{ "NUL and CR", LITERAL("a\0\r.\n"), LITERAL("a\0\r.\r\n.\r\n") },
}, received[] = {
	{ "nothing", LITERAL(".\r\n"), LITERAL("") },
	{ "a doubled dot", LITERAL("a\r\n..\r\nb\r\n.\r\n"), LITERAL("a\n.\nb\n") },
	{ "a dot between LFs", LITERAL("a\n.\nb\r\n.\r\n"), LITERAL("a\n.\nb\n") },
	{ "a dot after an LF", LITERAL("a\n.\r\n.\r\n"), LITERAL("a\n.\n") },
	{ "a dot before an LF", LITERAL(".\nb\r\n.\r\n"), LITERAL("\nb\n") },
	{ "a dot before a CR", LITERAL(".\rb\r\n.\r\n"), LITERAL("\rb\n") },
	{ "CRs", LITERAL("\r\r\n\r.\r\n.\r\n"), LITERAL("\r\n\r.\n") },
};

static void
sends(void **state)
{
	const struct row *r = *state;
	struct buf b = { 0 };

	block_add(&b, r->from);
	block_end(&b);
	assert_slices(buf_slice(&b), r->to);
	buf_free(&b);
}

static void
receives_wherever_it_is_cut(void **state)
{
	const struct row *r = *state;

	for (size_t cut = 0; cut < r->from.len; cut++) {
		struct block_reader reader = { .most = r->to.len };
		struct buf b = { 0 };
		size_t used = block_read(&reader, slice_head(r->from, cut), &b);

		assert_false(reader.ended);
		used += block_read(&reader, slice_from(r->from, used), &b);
		assert_true(reader.ended);
		assert_int_equal(used, r->from.len);
		assert_slices(buf_slice(&b), r->to);
		buf_free(&b);
	}
}

static void
too_much_is_counted_and_not_kept(void **state)
{
	struct block_reader reader = { .most = 4 };
	struct buf b = { 0 };

	(void)state;
	assert_int_equal(block_read(&reader, S("ab\r\ncd\r\n\r\n.\r\nQUIT"),
			     &b),
	    13);
	assert_int_equal(reader.size, 7);
	assert_buf(&b, "ab\n");
	buf_free(&b);
}

static void
a_doubled_dot_is_not_the_end(void **state)
{
	struct slice line = S("..");

	(void)state;
	assert_true(block_line(&line));
	assert_slice(line, ".");
	assert_false(block_line(&line));
}

int
main(void)
{
	ADD_ROWS(sends, sent);
	ADD_ROWS(receives_wherever_it_is_cut, received);
	ADD_TEST(too_much_is_counted_and_not_kept);
	ADD_TEST(a_doubled_dot_is_not_the_end);
	return run_added_tests();
}
