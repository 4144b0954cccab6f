/* split.c - cutting an input into articles. */
#include "split.h"

#include "news/format/batch.h"
#include "news/format/copy.h"

/* How far past an article we look for the next count line. */
#define LOOK_AHEAD (16 * KIB)
/* A pipe that has nothing for so many milliseconds is between articles. */
#define SILENCE 500

static const struct conf *
conf_of(const struct splitter *s)
{
	return &s->input->site->conf;
}

static int
found_article(struct piece *p, struct slice text)
{
	*p = (struct piece){ .kind = ARRIVAL_WHOLE, .text = text };
	return 0;
}

/*
 * A count that runs past the end is never searched: the rest may be one body.
 */
static int
skip_cut_short(struct splitter *s, struct error *err)
{
	return skip_rest(&s->skipper,
	    "the input is cut short within an article", err);
}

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

/* Skip an oversize article, but keep its start, by which the log names it. */
static int
found_oversize(struct splitter *s, size_t line_len, uint64_t bytes,
    struct piece *p, struct error *err)
{
	struct stream *text = &s->input->text;
	struct article a;

	if (stream_fill(text, line_len + ARRIVAL_START_BYTES, err) == -1)
		return -1;
	s->start.len = 0;
	buf_add(&s->start,
	    slice_head(slice_from(stream_view(text), line_len),
		ARRIVAL_START_BYTES));
	p->kind = ARRIVAL_START;
	p->text = buf_slice(&s->start);
	(void)article_parse(&a, p->text, ARRIVAL_START_BYTES, err);
	return skip_oversize(&s->skipper, bytes, a.value[HEADER_MESSAGE_ID],
	    err);
}

static int
take_oversize(struct splitter *s, const struct count *count, struct piece *p,
    struct error *err)
{
	struct stream *text = &s->input->text;
	const uint64_t bytes = count->line_len + count->bytes;

	/* On a pipe, only reading it tells whether it is all there. */
	if (text->end == STREAM_NO_END &&
	    unpack_make_seekable(s->input, err) == -1)
		return -1;
	if (bytes > text->end - text->offset)
		return skip_cut_short(s, err);
	if (found_oversize(s, count->line_len, bytes, p, err) == -1 ||
	    look_past(text, 0, err) == -1)
		return -1;
	if (!s->without_crs && ends_article(stream_view(text)))
		return 0;
	return skip_uncounted(&s->skipper, count, err);
}

/*
 * Fill the stream with what a count covers.  *span is SIZE_MAX if it runs out.
 */
static int
measure(struct splitter *s, const struct count *count, bool without_crs,
    size_t *span, struct error *err)
{
	struct stream *text = &s->input->text;
	const size_t bytes = (size_t)count->bytes;

	/*
	 * CRs add about a fiftieth to the text, so the first step is mostly
	 * enough.
	 */
	for (size_t want = bytes;; want += bytes / 16 + 1) {
		struct slice rest;

		if (look_past(text, count->line_len + want, err) == -1)
			return -1;
		rest = slice_from(stream_view(text), count->line_len);
		if (without_crs)
			*span = batch_span_without_crs(rest, bytes);
		else
			*span = bytes <= rest.len ? bytes : SIZE_MAX;
		if (*span <= want || text->ended)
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
find_ambiguity(struct splitter *s, const struct count *count, size_t *span,
    struct error *err)
{
	const size_t bytes = (size_t)count->bytes;
	struct slice rest;

	if (measure(s, count, true, span, err) == -1)
		return -1;
	rest = slice_from(stream_view(&s->input->text), count->line_len);
	if (*span == SIZE_MAX ||
	    slice_trim(slice_from(slice_head(rest, *span), bytes)).len == 0 ||
	    !ends_article(slice_from(rest, bytes)) ||
	    !ends_article(slice_from(rest, *span)))
		*span = 0;
	return 0;
}

static int
take_counted(struct splitter *s, const struct count *count, struct piece *p,
    struct error *err)
{
	struct stream *text = &s->input->text;
	bool ran_out = false;
	size_t span = 0;

	if (!s->counted && find_ambiguity(s, count, &span, err) == -1)
		return -1;
	if (span > 0)
		return skip_bytes(&s->skipper, count->line_len + span,
		    "a count fits both with the CRs and without", err);
	s->counted = true;
	/* Try the way of counting that worked last, then the other. */
	for (int tries = 0; tries < 2; tries++) {
		struct slice rest;

		if (measure(s, count, s->without_crs, &span, err) == -1)
			return -1;
		rest = slice_from(stream_view(text), count->line_len);
		if (span != SIZE_MAX && ends_article(slice_from(rest, span))) {
			span =
			    with_last_blanks(rest, span, (size_t)count->bytes);
			stream_skip(text, count->line_len + span);
			return found_article(p, slice_head(rest, span));
		}
		ran_out |= span == SIZE_MAX;
		s->without_crs = !s->without_crs;
	}
	if (ran_out)
		return skip_cut_short(s, err);
	return skip_until_sound(&s->skipper,
	    "a wrong count: no article ends where it says", err);
}

/* Pass blank lines, and have the next line in view. */
static int
pass_blank_lines(struct stream *text, struct error *err)
{
	size_t gap;

	do {
		if (stream_fill_line(text, 0, BATCH_LINE_MAX, err) == -1)
			return -1;
		gap = batch_gap(stream_view(text));
		stream_skip(text, gap);
	} while (gap > 0);
	return 0;
}

static bool
at_end(const struct stream *text)
{
	return text->ended && slice_trim(stream_view(text)).len == 0;
}

/* Take what should be a count line and its article. */
static int
take_next(struct splitter *s, struct piece *p, struct error *err)
{
	const struct stream *text = &s->input->text;
	struct count count;

	if (text->offset > s->input->limit)
		return skip_rest(&s->skipper,
		    "the batch is larger than the max-batch of news.conf", err);
	if (!batch_count(stream_view(text), &count))
		return skip_until_sound(&s->skipper,
		    "no `#! rnews' line where an article should start", err);
	if (count.bytes > conf_of(s)->max_article)
		return take_oversize(s, &count, p, err);
	return take_counted(s, &count, p, err);
}

static int
take_single(struct splitter *s, struct piece *p, struct error *err)
{
	struct stream *text = &s->input->text;
	const size_t most = (size_t)conf_of(s)->max_article;

	if (stream_fill(text, most + 1, err) == -1)
		return -1;
	if (stream_view(text).len > most)
		return found_oversize(s, 0, STREAM_NO_END, p, err);
	if (copy_is_cut_short(stream_view(text)))
		return skip_cut_short(s, err);
	return found_article(p, stream_view(text));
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

void
split_init(struct splitter *s, struct unpacking *input, struct bad_parts *parts)
{
	*s = (struct splitter){ .input = input,
		.skipper = { .input = input, .parts = parts } };
}

int
split_next(struct splitter *s, struct piece *p, struct error *err)
{
	struct unpacking *in = s->input;

	/* It is damage, unless an article is found. */
	*p = (struct piece){ ARRIVAL_DAMAGE, slice_of(""), s->skipper.reason };
	if (s->stage == SPLIT_PACKED) {
		s->stage = SPLIT_UNPACKED;
		if (unpack(in, err) == -1)
			return -1;
		if (in->fault[0] != '\0') {
			s->skipper.parts->whole = true;
			p->reason = in->fault;
			return 1;
		}
	}
	if (s->stage == SPLIT_DONE)
		return 0;
	if (pass_blank_lines(&in->text, err) == -1)
		return -1;
	if (s->stage == SPLIT_UNPACKED &&
	    starts_with_header(stream_view(&in->text))) {
		s->stage = SPLIT_DONE;
		/* With no count, only its envelope can say that it is whole. */
		if (in->fault[0] != '\0')
			return 0;
		return take_single(s, p, err) == -1 ? -1 : 1;
	}
	s->stage = SPLIT_BATCH;
	if (at_end(&in->text))
		return 0;
	return take_next(s, p, err) == -1 ? -1 : 1;
}

void
split_free(struct splitter *s)
{
	buf_free(&s->start);
}
