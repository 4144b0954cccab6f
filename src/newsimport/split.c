/* split.c - telling a file's form, and reading those that count their bytes. */
#include "split.h"

#include <inttypes.h>

#include "news/base/stop.h"
#include "news/format/repair/repair.h"
#include "news/incoming/framing.h"
#include "splitter.h"

/* How much may stand above the first article. */
#define LONGEST_TITLE (8 * KIB)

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
		sp->line += slice_count(piece, '\n');
		splitter_add(sp, piece);
	}
	return result;
}

/* Pass over blank lines and BOMs, and leave the next line's start in view. */
static int
skip_gap(struct splitter *sp, struct error *err)
{
	size_t gap;

	do {
		struct slice view;

		if (stream_fill(sp->stream, 2 * BATCH_LINE_MAX, err) == -1)
			return -1;
		view = slice_head(stream_view(sp->stream), 2 * BATCH_LINE_MAX);
		gap = slice_starts(view, BYTE_ORDER_MARK) ?
		    strlen(BYTE_ORDER_MARK) :
		    batch_gap(view);
		splitter_skip(sp, gap);
	} while (gap > 0);
	return 0;
}

/* Visit an article whose count is wrong, and return -1 with this reason. */
static int
give_up(struct splitter *sp, const char *what, const char *fault,
    struct error *err)
{
	splitter_cut_short(sp);
	if (splitter_visit(sp, err) == -1)
		return -1;
	return error_set(err, ERROR_DATA, "the %s at byte %" PRIu64 " %s", what,
	    sp->found.offset, fault);
}

/* Take the next `bytes' bytes; or all that is left, given UINT64_MAX. */
static int
take_article(struct splitter *sp, uint64_t bytes, struct error *err)
{
	const bool counted = bytes != UINT64_MAX;

	if (take_bytes(sp, &bytes, err) == -1)
		return -1;
	if (counted && bytes > 0)
		return give_up(sp, "article", "is cut short", err);
	return 0;
}

/*
 * If the CRs were put in after the batch was made, its counts leave them out.
 */
static int
count_crs(struct splitter *sp, struct count *count, struct error *err)
{
	struct framing f = { .text = sp->stream,
		.most = sp->job->limit / 2,
		.counted = true,
		.without_crs = true };
	const enum frame frame =
	    count->crlf ? framing_look(&f, err) : FRAME_END;

	if (frame == FRAME_ARTICLE)
		count->bytes = f.article.len;
	return frame == FRAME_FAILED ? -1 : 0;
}

static int
split_batch(struct splitter *sp, struct error *err)
{
	struct stream *s = sp->stream;
	struct count count;

	while (batch_count(stream_view(s), &count)) {
		splitter_begin(sp, NULL);
		sp->found.exact = true;
		if (count_crs(sp, &count, err) == -1)
			return -1;
		splitter_skip(sp, count.line_len);
		if (take_article(sp, count.bytes, err) == -1)
			return -1;
		/* Data that is cut short after the article has spared that. */
		if (skip_gap(sp, err) == -1) {
			const struct error damage = *err;

			if (damage.kind == ERROR_DATA &&
			    batch_ends_article(stream_view(s)) &&
			    splitter_visit(sp, err) == 0)
				*err = damage;
			return -1;
		}
		if (!batch_ends_article(slice_head(stream_view(s),
			2 * BATCH_LINE_MAX)))
			return give_up(sp, "count",
			    "seems too small; rnews can recover more", err);
		if (splitter_visit(sp, err) == -1)
			return -1;
	}
	if (stream_view(s).len == 0)
		return 0;
	return error_set(err, ERROR_DATA,
	    "no `#! rnews' line at byte %" PRIu64 "; rnews can recover more",
	    s->offset);
}

/* Apple Mail's .emlx is a count, one message, and then a property list. */
static bool
is_emlx(struct slice text, struct count *count)
{
	const struct slice line = slice_cut(&text, '\n');
	struct outline header;

	count->line_len = line.len + 1;
	if (!slice_number(slice_trim(line), UINT32_MAX, &count->bytes))
		return false;
	outline_read(text, &header);
	return outline_is_message(&header) && header.len <= count->bytes;
}

static int
split_emlx(struct splitter *sp, struct count count, struct error *err)
{
	struct slice after;

	splitter_skip(sp, count.line_len);
	if (take_article(sp, count.bytes, err) == -1 || skip_gap(sp, err) == -1)
		return -1;
	after = stream_view(sp->stream);
	if (after.len > 0 && !slice_starts(after, "<?xml") &&
	    !slice_starts(after, "<plist"))
		return give_up(sp, "count", "seems wrong", err);
	if (splitter_visit(sp, err) == -1)
		return -1;
	/* Damage to the compression may show only at the end. */
	count.bytes = UINT64_MAX;
	return take_bytes(sp, &count.bytes, err);
}

static bool
is_first_article(struct slice text, struct opening *o)
{
	return opening_possible(text, true) && opening_read(text, true, o) &&
	    (o->kind == OPENER_HEADER ? outline_is_news(&o->header) :
					outline_is_message(&o->header));
}

/* The length of a title or the like before the first article; 0 if none. */
static size_t
title_length(struct slice text)
{
	struct slice rest = text;
	struct opening opening;
	struct count count;

	while (text.len - rest.len < LONGEST_TITLE && rest.len > 0 &&
	    !slice_has(slice_cut(&rest, '\n'), '\0'))
		if (batch_count(rest, &count) ||
		    is_first_article(rest, &opening))
			return text.len - rest.len;
	return 0;
}

/* Leaves the stream where it was if it returns SPLIT_NO_NEWS. */
static int
split_by_form(struct splitter *sp, struct error *err)
{
	struct slice start;
	struct opening opening;
	struct count count;

	/*
	 * No more than is needed, for a batch may be slow to come down a pipe.
	 */
	if (batch_count(stream_view(sp->stream), &count))
		return split_batch(sp, err);
	if (stream_fill(sp->stream, OPENING_VIEW, err) == -1)
		return -1;
	start = slice_head(stream_view(sp->stream), OPENING_VIEW);
	if (slice_starts(start, MMDF_DELIMITER))
		return split_mmdf(sp, err);
	if (slice_starts(start, BABYL_HEADING))
		return split_babyl(sp, err);
	if (opening_read_first(start, &opening))
		return split_saved(sp, &opening, err);
	splitter_begin(sp, NULL);
	sp->found.alone = true;
	if (anews_is(start))
		return take_article(sp, UINT64_MAX, err) == -1 ?
		    -1 :
		    splitter_visit(sp, err);
	if (!is_emlx(start, &count))
		return SPLIT_NO_NEWS;
	return split_emlx(sp, count, err);
}

static int
split_after_title(struct splitter *sp, struct error *err)
{
	const size_t title =
	    title_length(slice_head(stream_view(sp->stream), OPENING_VIEW));

	if (title == 0)
		return SPLIT_NO_NEWS;
	sp->job->guess(sp->job->context, NOTE_TITLE, sp->line);
	splitter_skip(sp, title);
	return split_by_form(sp, err);
}

int
split_archive(struct stream *s, const struct split_job *job, struct error *err)
{
	struct splitter sp = { .stream = s, .job = job, .line = 1 };
	int result = skip_gap(&sp, err);

	if (result == 0)
		result = split_by_form(&sp, err);
	if (result == SPLIT_NO_NEWS)
		result = split_after_title(&sp, err);
	buf_free(&sp.found.text);
	return result;
}
