/* batch.c - the framing of a batch, and its envelopes. */
#include "news/format/batch.h"

#include "news/base/mem.h"

static const struct {
	enum compression compression;
	struct slice magic;
} signatures[] = {
	{ COMPRESSION_GZIP, { "\x1f\x8b", 2 } },
	{ COMPRESSION_COMPRESS, { "\x1f\x9d", 2 } },
	{ COMPRESSION_XZ, { "\xfd\x37zXZ\0", 6 } },
	{ COMPRESSION_ZSTD, { "\x28\xb5\x2f\xfd", 4 } },
	{ COMPRESSION_ZSTD, { "\x50\x2a\x4d\x18", 4 } }, /* as pzstd starts */
};

static const char *const labels[] = { "cunbatch", "gunbatch", "zunbatch",
	"bunbatch", "c7unbatch" };

/* If text starts with a line "#! words", set *words and return its length. */
static size_t
marked_line(struct slice text, struct slice *words)
{
	size_t end;

	if (!slice_starts(text, "#!"))
		return 0;
	text = slice_head(text, BATCH_LINE_MAX);
	if ((end = slice_find(text, '\n')) == text.len)
		return 0;
	*words = slice_from(slice_head(text, end), 2);
	return end + 1;
}

bool
batch_count(struct slice text, struct count *count)
{
	struct slice words, number;

	if ((count->line_len = marked_line(text, &words)) == 0)
		return false;
	count->crlf = slice_ends(words, "\r");
	if (!slice_is(slice_word(&words), "rnews"))
		return false;
	number = slice_word(&words);
	if (!slice_number(number, COUNT_HUGE, &count->bytes))
		count->bytes = COUNT_HUGE;
	return slice_is_digits(number);
}

/* Do text and word agree for the length of the shorter? */
static bool
agrees(struct slice text, const char *word)
{
	struct slice w = slice_of(word);

	return slice_equal(slice_head(text, w.len), slice_head(w, text.len));
}

/* Does text start as a count line does, for as far as it goes? */
static bool
count_begins(struct slice text)
{
	size_t i = 2;

	while (i < text.len && is_blank(text.p[i]) && text.p[i] != '\n')
		i++;
	return agrees(text, "#!") && agrees(slice_from(text, i), "rnews");
}

bool
batch_ends_article(struct slice after)
{
	return slice_trim(after).len == 0 ||
	    count_begins(slice_from(after, batch_gap(after)));
}

void
batch_add_count(struct buf *b, uint64_t bytes)
{
	buf_add_string(b, "#! rnews ");
	buf_add_number(b, bytes);
	buf_add_char(b, '\n');
}

size_t
batch_gap(struct slice text)
{
	size_t gap = 0;

	for (size_t i = 0; i < text.len && is_blank(text.p[i]); i++)
		if (text.p[i] == '\n')
			gap = i + 1;
	return gap;
}

size_t
batch_span_without_crs(struct slice text, size_t bytes)
{
	size_t span = 0;

	for (; bytes > 0; bytes--, span++) {
		if (span == text.len)
			return SIZE_MAX;
		if (slice_starts(slice_from(text, span), "\r\n"))
			span++;
	}
	return span;
}

static enum compression
compression_of(struct slice text)
{
	for (size_t i = 0; i < COUNT_OF(signatures); i++)
		if (slice_equal(slice_head(text, signatures[i].magic.len),
			signatures[i].magic))
			return signatures[i].compression;
	/*
	 * The only signature that a header could start with, so look further.
	 */
	if (slice_starts(text, "BZh") && text.len > 3 && is_digit(text.p[3]) &&
	    (slice_starts(slice_from(text, 4), "1AY&SY") ||
		slice_starts(slice_from(text, 4), "\x17rE8P")))
		return COMPRESSION_BZIP2;
	return COMPRESSION_NONE;
}

bool
batch_envelope(struct slice text, struct envelope *envelope)
{
	struct slice words = { 0 };
	size_t line_len = marked_line(text, &words);
	struct slice label = slice_trim(words);

	envelope->label_len = 0;
	for (size_t i = 0; i < COUNT_OF(labels); i++)
		if (slice_is(label, labels[i]))
			envelope->label_len = line_len;
	text = slice_from(text, envelope->label_len);
	envelope->compression = compression_of(text);
	if (envelope->compression == COMPRESSION_NONE &&
	    slice_is(label, "c7unbatch") && !slice_starts(text, "#! rnews "))
		envelope->compression = COMPRESSION_7BIT;
	return envelope->label_len > 0 ||
	    envelope->compression != COMPRESSION_NONE;
}
