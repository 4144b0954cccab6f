/* framing.c - finding where each article of a batch ends. */
#include "news/incoming/framing.h"

#include "news/base/mem.h"
#include "news/format/article.h"
#include "news/format/copy.h"

/* How far past an article we look for the next count line. */
#define LOOK_AHEAD (16 * KIB)
/* A pipe that has nothing for so many milliseconds is between articles. */
#define SILENCE 500

static bool
ends_article(struct slice after)
{
	return batch_ends_article(slice_head(after, LOOK_AHEAD));
}

/*
 * Have in view what ends_article() needs to know about offset `at', and wait
 * for no more.  On a pipe that falls silent there, the count alone must do; but
 * not for text with CRs, which the count may have left out.
 */
static int
look_past(struct stream *text, size_t at, struct error *err)
{
	if (stream_fill(text, at, err) == -1)
		return -1;
	for (size_t line = at;;) {
		const struct slice view = stream_view(text);
		const struct slice ahead = slice_head(view, at + LOOK_AHEAD);

		line += batch_gap(slice_from(ahead, line));
		if (text->ended || ahead.len == at + LOOK_AHEAD ||
		    slice_has(slice_from(ahead, line), '\n') ||
		    (line == view.len && slice_ends(view, "\n") &&
			!slice_has(view, '\r') &&
			stream_is_silent(text, SILENCE)))
			return 0;
		if (stream_fill_line(text, view.len, at + LOOK_AHEAD, err) ==
		    -1)
			return -1;
	}
}

static struct slice
after_count(const struct framing *f)
{
	return slice_from(stream_view(f->text), f->count.line_len);
}

/*
 * Fill the stream with what a count covers.  *span is SIZE_MAX if it runs out.
 */
static int
measure(const struct framing *f, bool without_crs, size_t *span,
    struct error *err)
{
	const size_t bytes = (size_t)f->count.bytes;

	/*
	 * CRs add about a fiftieth to the text, so the first step is mostly
	 * enough.
	 */
	for (size_t want = bytes;; want += bytes / 16 + 1) {
		struct slice rest;

		if (look_past(f->text, f->count.line_len + want, err) == -1)
			return -1;
		rest = after_count(f);
		if (without_crs)
			*span = batch_span_without_crs(rest, bytes);
		else
			*span = bytes <= rest.len ? bytes : SIZE_MAX;
		if (*span <= want || f->text->ended)
			return 0;
	}
}

/*
 * A count that leaves out the CRs seems to fit with them too, if the article
 * ends in enough blank lines.  Those are the article's if it then fits exactly.
 */
static size_t
with_last_blanks(struct slice rest, size_t span, size_t bytes)
{
	size_t end = span;

	while (end < rest.len && is_blank(rest.p[end]))
		end++;
	if (end > span && batch_span_without_crs(rest, bytes) == end)
		return end;
	return span;
}

/*
 * Until a batch has shown how it counts, a count may fit both ways; and then
 * the text between the two ends is either the next article, or one that this
 * article quotes.  Set *span to the further end if so, else to 0.
 */
static int
find_ambiguity(const struct framing *f, size_t *span, struct error *err)
{
	const size_t bytes = (size_t)f->count.bytes;
	struct slice rest;

	if (measure(f, true, span, err) == -1)
		return -1;
	rest = after_count(f);
	if (*span == SIZE_MAX ||
	    slice_trim(slice_from(slice_head(rest, *span), bytes)).len == 0 ||
	    !ends_article(slice_from(rest, bytes)) ||
	    !ends_article(slice_from(rest, *span)))
		*span = 0;
	return 0;
}

static enum frame
look_at_counted(struct framing *f, struct error *err)
{
	bool ran_out = false;
	size_t span = 0;

	if (!f->counted && find_ambiguity(f, &span, err) == -1)
		return FRAME_FAILED;
	if (span > 0) {
		f->article = slice_head(after_count(f), span);
		return FRAME_AMBIGUOUS;
	}
	f->counted = true;
	/* Try the way of counting that worked last, then the other. */
	for (int tries = 0; tries < 2; tries++) {
		struct slice rest;

		if (measure(f, f->without_crs, &span, err) == -1)
			return FRAME_FAILED;
		rest = after_count(f);
		if (span != SIZE_MAX && ends_article(slice_from(rest, span))) {
			f->article = slice_head(rest,
			    with_last_blanks(rest, span,
				(size_t)f->count.bytes));
			return FRAME_ARTICLE;
		}
		ran_out |= span == SIZE_MAX;
		f->without_crs = !f->without_crs;
	}
	return ran_out ? FRAME_CUT_SHORT : FRAME_WRONG_COUNT;
}

static enum frame
look_at_single(struct framing *f, struct error *err)
{
	f->single = true;
	if (stream_fill(f->text, (size_t)f->most + 1, err) == -1)
		return FRAME_FAILED;
	f->article = stream_view(f->text);
	if (f->article.len > f->most)
		return FRAME_OVERSIZE;
	return copy_is_cut_short(f->article) ? FRAME_CUT_SHORT : FRAME_ARTICLE;
}

static bool
starts_with_header(struct slice text)
{
	struct field f;

	text = slice_head(text, BATCH_LINE_MAX);
	if (!header_next(&text, &f) || f.name.len == 0 || f.name.p[0] == '#')
		return false;
	for (size_t i = 0; i < f.name.len; i++)
		if (f.name.p[i] < '!' || f.name.p[i] > '~')
			return false;
	return true;
}

int
framing_pass_gap(struct stream *text, struct error *err)
{
	size_t gap;

	do {
		if (stream_fill_line(text, 0, BATCH_LINE_MAX, err) == -1)
			return -1;
		stream_skip(text, gap = batch_gap(stream_view(text)));
	} while (gap > 0);
	return 0;
}

enum frame
framing_look(struct framing *f, struct error *err)
{
	struct stream *text = f->text;
	const bool first = !f->begun;

	f->begun = true;
	/* Mostly, the count line is in view already. */
	if (!batch_count(stream_view(text), &f->count)) {
		if (framing_pass_gap(text, err) == -1)
			return FRAME_FAILED;
		if (first && starts_with_header(stream_view(text)))
			return look_at_single(f, err);
		if (text->ended && slice_trim(stream_view(text)).len == 0)
			return FRAME_END;
		if (!batch_count(stream_view(text), &f->count))
			return FRAME_NO_COUNT;
	}
	return f->count.bytes > f->most ? FRAME_OVERSIZE :
					  look_at_counted(f, err);
}

int
framing_at_boundary(struct framing *f, struct error *err)
{
	if (look_past(f->text, 0, err) == -1)
		return -1;
	return !f->without_crs && ends_article(stream_view(f->text));
}
