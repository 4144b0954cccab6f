/* Count lines and envelopes. */
#include "news/format/batch.h"

#include "fuzz.h"

static void
check_count(struct slice text)
{
	struct count count, again;
	struct buf line = { 0 };

	if (!batch_count(text, &count))
		return;
	REQUIRE(count.line_len == slice_find(text, '\n') + 1);
	REQUIRE(count.line_len <= BATCH_LINE_MAX && count.bytes <= COUNT_HUGE);
	for (size_t len = 0; len < count.line_len; len++)
		REQUIRE(batch_ends_article(slice_head(text, len)) &&
		    !batch_count(slice_head(text, len), &again));
	batch_add_count(&line, count.bytes);
	REQUIRE(batch_count(buf_slice(&line), &again) &&
	    again.bytes == count.bytes);
	buf_free(&line);
}

static void
check_span(struct slice text, size_t bytes)
{
	const size_t span = batch_span_without_crs(text, bytes);
	const struct slice covered = slice_head(text, span);
	size_t counted = 0;

	for (size_t i = 0; i < covered.len; i++)
		counted += !slice_starts(slice_from(text, i), "\r\n");
	REQUIRE(span == SIZE_MAX ? counted < bytes : counted == bytes);
}

static void
fuzz(struct slice text)
{
	const size_t gap = batch_gap(text);
	struct envelope envelope;
	struct count count;

	check_count(text);
	check_span(text, text.len - slice_count(text, '\r'));
	check_span(text, text.len);
	REQUIRE(slice_trim(slice_head(text, gap)).len == 0);
	REQUIRE(batch_gap(slice_from(text, gap)) == 0);
	if (batch_envelope(text, &envelope)) {
		REQUIRE(!batch_count(text, &count));
		REQUIRE(envelope.label_len == 0 ||
		    envelope.label_len == slice_find(text, '\n') + 1);
	}
}

FUZZ_TARGET("#! rnews 12\r\nPath: x\r\n",
    "\n \n#!rnews 99999999999999999999 x\n", "#! cunbatch\n\x1f\x9d",
    "#! c7unbatch\nzz$    ", "BZh91AY&SY")
