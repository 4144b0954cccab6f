/* Count lines and envelopes. */
#include "news/format/batch.h"

#include "../../lib/unit.h"

static const struct good {
	const char *text;
	struct count want;
} goods[] = {
	{ "#! rnews 12\nPath:", { 12, 12, false } },
	{ "#! rnews 12\r\n", { 12, 13, true } },
	{ "#!rnews 0\n", { 0, 10, false } },
	{ "#! \t rnews   007 \n", { 7, 18, false } },
	{ "#!\rrnews 7\n", { 7, 11, false } },
	{ "#! rnews 12 elm\n", { 12, 16, false } },
	{ "#! rnews 4294967297\n", { 4294967297, 20, false } },
	{ "#! rnews 18446744073709551617\n", { COUNT_HUGE, 30, false } },
};

static void
reads_count(void **state)
{
	const struct good *r = *state;
	const struct slice text = slice_of(r->text);
	struct count count;

	assert_true(batch_count(text, &count));
	assert_int_equal(count.bytes, r->want.bytes);
	assert_int_equal(count.line_len, r->want.line_len);
	assert_int_equal(count.crlf, r->want.crlf);
	for (size_t len = 0; len < r->want.line_len; len++) {
		assert_true(batch_ends_article(slice_head(text, len)));
		assert_false(batch_count(slice_head(text, len), &count));
	}
}

static const struct bad {
	const char *text;
	bool begins;
} bads[] = {
	{ "#! rnews\n", true },
	{ "#! rnews\n12\n", true },
	{ "#! rnews -1\n", true },
	{ "#! rnews 12x\n", true },
	{ "#! rnews12\n", true },
	{ "#!\nrnews 12\n", false },
	{ "#! RNEWS 12\n", false },
	{ "#! /bin/sh\n", false },
	{ " #! rnews 12\n", false },
	{ "Path: x\n", false },
};

static void
is_no_count(void **state)
{
	const struct bad *r = *state;
	struct count count;

	assert_false(batch_count(slice_of(r->text), &count));
	assert_int_equal(batch_ends_article(slice_of(r->text)), r->begins);
}

static void
count_line_has_a_limit(void **state)
{
	struct buf b = { 0 };
	struct count count;

	(void)state;
	buf_printf(&b, "%-*s\n", BATCH_LINE_MAX - 1, "#! rnews 1");
	assert_true(batch_count(buf_slice(&b), &count));
	b.len = 0;
	buf_printf(&b, "%-*s\n", BATCH_LINE_MAX, "#! rnews 1");
	assert_false(batch_count(buf_slice(&b), &count));
	b.len = 0;
	batch_add_count(&b, 1234);
	assert_buf(&b, "#! rnews 1234\n");
	buf_free(&b);
}

static void
gaps_and_spans(void **state)
{
	(void)state;
	assert_int_equal(batch_gap(S("")), 0);
	assert_int_equal(batch_gap(S("x\n")), 0);
	assert_int_equal(batch_gap(S("\n \r\n  x\n")), 4);
	assert_int_equal(batch_span_without_crs(S("a\r\nb\r\n#!"), 4), 6);
	assert_int_equal(batch_span_without_crs(S("a\rb\n"), 4), 4);
	assert_int_equal(batch_span_without_crs(S("\r\n"), 0), 0);
	assert_true(batch_span_without_crs(S("a\r\n"), 3) == SIZE_MAX);
}

static const struct wrapped {
	const char *name;
	struct slice text;
	struct envelope want;
} wrapped[] = {
	{ "nothing", LITERAL(""), { 0, COMPRESSION_NONE } },
	{ "a batch", LITERAL("#! rnews 1\nx"), { 0, COMPRESSION_NONE } },
	{ "an unknown label", LITERAL("#! sh\n\x1f\x8b"),
	    { 0, COMPRESSION_NONE } },
	{ "a header like bzip2", LITERAL("BZh9: x\n"),
	    { 0, COMPRESSION_NONE } },
	{ "half a signature", LITERAL("\x1f"), { 0, COMPRESSION_NONE } },
	{ "gzip", LITERAL("\x1f\x8b\x08"), { 0, COMPRESSION_GZIP } },
	{ "compress", LITERAL("\x1f\x9d"), { 0, COMPRESSION_COMPRESS } },
	{ "bzip2", LITERAL("BZh91AY&SY"), { 0, COMPRESSION_BZIP2 } },
	{ "empty bzip2", LITERAL("BZh9\x17rE8P\x90"),
	    { 0, COMPRESSION_BZIP2 } },
	{ "xz", LITERAL("\3757zXZ\0"), { 0, COMPRESSION_XZ } },
	{ "zstd", LITERAL("\x28\xb5\x2f\xfd"), { 0, COMPRESSION_ZSTD } },
	{ "pzstd", LITERAL("P*M\x18"), { 0, COMPRESSION_ZSTD } },
	{ "cunbatch", LITERAL("#! cunbatch\n\x1f\x9d"),
	    { 12, COMPRESSION_COMPRESS } },
	{ "gzip as cunbatch", LITERAL("#!cunbatch\r\n\x1f\x8b"),
	    { 12, COMPRESSION_GZIP } },
	{ "xz as gunbatch", LITERAL("#! gunbatch\n\3757zXZ\0"),
	    { 12, COMPRESSION_XZ } },
	{ "zunbatch", LITERAL("#! zunbatch\n\x1f\x8b"),
	    { 12, COMPRESSION_GZIP } },
	{ "bunbatch", LITERAL("#! bunbatch\nBZh11AY&SY"),
	    { 12, COMPRESSION_BZIP2 } },
	{ "a label alone", LITERAL("#! cunbatch\nplain"),
	    { 12, COMPRESSION_NONE } },
	{ "7-bit", LITERAL("#! c7unbatch\nzz$    "), { 13, COMPRESSION_7BIT } },
	{ "plain as 7-bit", LITERAL("#! c7unbatch\n#! rnews 1\n"),
	    { 13, COMPRESSION_NONE } },
};

static void
knows_envelope(void **state)
{
	const struct wrapped *r = *state;
	struct envelope e;

	assert_int_equal(batch_envelope(r->text, &e),
	    r->want.label_len > 0 || r->want.compression != COMPRESSION_NONE);
	assert_int_equal(e.label_len, r->want.label_len);
	assert_int_equal(e.compression, r->want.compression);
}

int
main(void)
{
	ADD_ROWS(reads_count, goods);
	ADD_ROWS(is_no_count, bads);
	ADD_ROWS(knows_envelope, wrapped);
	ADD_TEST(count_line_has_a_limit);
	ADD_TEST(gaps_and_spans);
	return run_added_tests();
}
