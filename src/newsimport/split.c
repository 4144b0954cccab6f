/* split.c - finding the articles in an mbox, a batch or a file of one. */
#include "split.h"

#include <inttypes.h>

#include "anews.h"
#include "news/base/mem.h"
#include "news/base/stop.h"
#include "news/format/batch.h"
#include "news/format/date.h"

/* Enough to tell a file's form, and to see past an mbox's From line. */
#define LOOK_AHEAD (4 * KIB)
#define TAR_MAGIC_AT 257
/* The number in a From line is a 64-bit hash; no year is so long. */
#define HASH_DIGITS 10

struct splitter {
	struct stream *stream;
	size_t limit;
	split_visit *visit;
	void *context;
	struct found found;
};

static void
begin_article(struct splitter *sp)
{
	sp->found = (struct found){ .text = sp->found.text,
		.offset = sp->stream->offset };
	sp->found.text.len = 0;
}

static void
add_text(struct splitter *sp, struct slice text)
{
	if (text.len > sp->limit - sp->found.text.len)
		sp->found.notes |= NOTE_BIT(NOTE_TOO_LARGE);
	else
		buf_add(&sp->found.text, text);
}

/*
 * Take *bytes more into the article, leaving in *bytes what the stream lacked.
 */
static int
take_bytes(struct splitter *sp, uint64_t *bytes, struct error *err)
{
	struct slice piece;
	int result;

	while ((result = stream_piece(sp->stream, bytes, &piece, err)) == 1) {
		if (stop_check(err) == -1)
			return -1;
		add_text(sp, piece);
	}
	return result;
}

static int
split_single(struct splitter *sp, struct error *err)
{
	uint64_t all = UINT64_MAX;

	begin_article(sp);
	sp->found.alone = true;
	if (take_bytes(sp, &all, err) == -1)
		return -1;
	return sp->visit(sp->context, &sp->found, err);
}

/* Pass over blank lines, and leave the next line's start in view. */
static int
skip_gap(struct stream *s, struct error *err)
{
	size_t gap;

	do {
		if (stream_fill(s, LOOK_AHEAD, err) == -1)
			return -1;
		gap = batch_gap(slice_head(stream_view(s), LOOK_AHEAD));
		stream_skip(s, gap);
	} while (gap > 0);
	return 0;
}

static int
split_batch(struct splitter *sp, struct error *err)
{
	struct stream *s = sp->stream;
	struct count count;

	while (batch_count(stream_view(s), &count)) {
		begin_article(sp);
		stream_skip(s, count.line_len);
		if (take_bytes(sp, &count.bytes, err) == -1)
			return -1;
		if (count.bytes > 0)
			return error_set(err, ERROR_DATA,
			    "the article at byte %" PRIu64 " is cut short",
			    sp->found.offset);
		if (sp->visit(sp->context, &sp->found, err) == -1 ||
		    skip_gap(s, err) == -1)
			return -1;
	}
	if (stream_view(s).len == 0)
		return 0;
	return error_set(err, ERROR_DATA,
	    "no `#! rnews' line at byte %" PRIu64 "; rnews can recover more",
	    s->offset);
}

static bool
starts_with_field(struct slice text)
{
	size_t n = 0;

	while (n < text.len && text.p[n] > ' ' && text.p[n] < 0x7f &&
	    text.p[n] != ':')
		n++;
	return n > 0 && n < text.len && text.p[n] == ':';
}

static bool
has_time_of_day(struct slice line)
{
	for (size_t i = 1; i + 1 < line.len; i++)
		if (line.p[i] == ':' && is_digit(line.p[i - 1]) &&
		    is_digit(line.p[i + 1]))
			return true;
	return false;
}

/* The line that starts a message in an mbox. */
struct postmark {
	size_t len;
	bool numbered; /* "From -123", as Google wrote it */
	bool dated;    /* "From sender Thu Apr 15 12:00:00 1993" */
	int64_t date;
};

/*
 * Does text start with a postmark?  Many archives leave "From " in a body
 * unquoted, so it must have the right shape and, short of a whole hash, a
 * header after it.
 */
static bool
read_postmark(struct slice text, bool after_blank, struct postmark *p)
{
	struct slice rest = slice_head(text, LOOK_AHEAD);
	struct slice line = slice_cut(&rest, '\n'), sender;
	uint64_t number;

	if (!slice_starts(line, "From ") || rest.len == 0)
		return false;
	*p = (struct postmark){ .len = line.len + 1 };
	line = slice_from(line, strlen("From "));
	sender = slice_word(&line);
	if (slice_trim(line).len > 0) {
		if (!has_time_of_day(line) || !starts_with_field(rest))
			return false;
		/* The sender may have blanks in it. */
		while (line.len > 0 && !date_parse(line, &p->date))
			(void)slice_word(&line);
		p->dated = line.len > 0;
		return p->dated || after_blank;
	}
	sender = slice_from(sender, slice_starts(sender, "-"));
	p->numbered = slice_number(sender, UINT64_MAX, &number);
	return (p->numbered && sender.len >= HASH_DIGITS) ||
	    (after_blank && starts_with_field(rest));
}

/* The length of the empty line that ends text, or 0. */
static size_t
final_blank_line(struct slice text)
{
	if (slice_ends(text, "\n\n"))
		return 1;
	return slice_ends(text, "\n\r\n") ? 2 : 0;
}

static bool
is_quoted_from(struct slice line)
{
	size_t n = 0;

	while (n < line.len && line.p[n] == '>')
		n++;
	return n > 0 && slice_starts(slice_from(line, n), "From ");
}

/*
 * Read a message, up to the next postmark.  Returns 1 with that in *next, 0 at
 * the end, or -1.  Among numbered postmarks, any other kind is quoted mail.
 */
static int
read_message(struct splitter *sp, bool numbered, struct postmark *next,
    struct error *err)
{
	struct stream *s = sp->stream;
	bool line_start = true, after_blank = false;
	struct slice line;
	int result;

	for (;;) {
		if (stream_fill(s, strlen("From "), err) == -1)
			return -1;
		if (line_start && slice_starts(stream_view(s), "From ")) {
			if (stream_fill(s, LOOK_AHEAD, err) == -1)
				return -1;
			if (read_postmark(stream_view(s), after_blank, next) &&
			    (next->numbered || !numbered))
				return 1;
		}
		if (stop_check(err) == -1)
			return -1;
		if ((result = stream_line(s, &line, err)) != 1)
			return result;
		if (line_start && is_quoted_from(line)) {
			line = slice_from(line, 1);
			sp->found.notes |= NOTE_BIT(NOTE_QUOTED_FROM);
		}
		add_text(sp, line);
		after_blank = line_start &&
		    (slice_is(line, "\n") || slice_is(line, "\r\n"));
		line_start = slice_ends(line, "\n");
	}
}

static int
split_mbox(struct splitter *sp, struct postmark postmark, struct error *err)
{
	int more;

	do {
		begin_article(sp);
		sp->found.postmarked = postmark.dated;
		sp->found.postmark = postmark.date;
		stream_skip(sp->stream, postmark.len);
		more = read_message(sp, postmark.numbered, &postmark, err);
		if (more == -1)
			return -1;
		sp->found.text.len -=
		    final_blank_line(buf_slice(&sp->found.text));
		if (sp->visit(sp->context, &sp->found, err) == -1)
			return -1;
	} while (more);
	return 0;
}

static int
split_by_form(struct splitter *sp, struct error *err)
{
	const struct slice start =
	    slice_head(stream_view(sp->stream), LOOK_AHEAD);
	struct postmark postmark;
	struct count count;

	if (slice_starts(start, "PK\3\4"))
		return error_set(err, ERROR_DATA,
		    "a zip file; unpack it, or for an mbox use `unzip -p FILE | newsimport -'");
	if (slice_has(slice_head(start, TAR_MAGIC_AT), '\0') &&
	    slice_starts(slice_from(start, TAR_MAGIC_AT), "ustar"))
		return error_set(err, ERROR_DATA,
		    "a tar file; unpack it, and name the directory");
	if (batch_count(start, &count))
		return split_batch(sp, err);
	if (read_postmark(start, true, &postmark))
		return split_mbox(sp, postmark, err);
	if (starts_with_field(start) || anews_is(start))
		return split_single(sp, err);
	return SPLIT_NO_NEWS;
}

int
split_archive(struct stream *s, size_t limit, split_visit *visit, void *context,
    struct error *err)
{
	struct splitter sp = { s, limit, visit, context, { .notes = 0 } };
	int result = skip_gap(s, err);

	if (result == 0)
		result = split_by_form(&sp, err);
	buf_free(&sp.found.text);
	return result;
}
