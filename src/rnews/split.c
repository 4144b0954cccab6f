/* split.c - cutting an input into articles, and setting the damage aside. */
#include "split.h"

/*
 * A count that runs past the end is never searched: the rest may be one body.
 */
static int
skip_cut_short(struct splitter *s, struct error *err)
{
	return skip_rest(&s->skipper,
	    "the input is cut short within an article", err);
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
take_oversize(struct splitter *s, struct piece *p, struct error *err)
{
	const struct stream *text = &s->input->text;
	const struct count *count = &s->framing.count;
	const uint64_t bytes = count->line_len + count->bytes;
	int result;

	if (s->framing.single)
		return found_oversize(s, 0, STREAM_NO_END, p, err);
	/* On a pipe, only reading it tells whether it is all there. */
	if (text->end == STREAM_NO_END &&
	    unpack_make_seekable(s->input, err) == -1)
		return -1;
	if (bytes > text->end - text->offset)
		return skip_cut_short(s, err);
	if (found_oversize(s, count->line_len, bytes, p, err) == -1 ||
	    (result = framing_at_boundary(&s->framing, err)) == -1)
		return -1;
	return result == 1 ? 0 : skip_uncounted(&s->skipper, count, err);
}

static int
take(struct splitter *s, enum frame frame, struct piece *p, struct error *err)
{
	const struct framing *f = &s->framing;
	const size_t len = f->count.line_len + f->article.len;

	if (f->text->offset > s->input->limit)
		return skip_rest(&s->skipper,
		    "the batch is larger than the max-batch of news.conf", err);
	switch (frame) {
	case FRAME_ARTICLE:
		*p =
		    (struct piece){ .kind = ARRIVAL_WHOLE, .text = f->article };
		stream_skip(f->text, len);
		return 0;
	case FRAME_OVERSIZE:
		return take_oversize(s, p, err);
	case FRAME_AMBIGUOUS:
		return skip_bytes(&s->skipper, len,
		    "a count fits both with the CRs and without", err);
	case FRAME_NO_COUNT:
		return skip_until_sound(&s->skipper,
		    "no `#! rnews' line where an article should start", err);
	case FRAME_WRONG_COUNT:
		return skip_until_sound(&s->skipper,
		    "a wrong count: no article ends where it says", err);
	default:
		return skip_cut_short(s, err);
	}
}

void
split_init(struct splitter *s, struct unpacking *input, struct bad_parts *parts)
{
	*s = (struct splitter){ .input = input,
		.framing = { .text = &input->text,
		    .most = input->site->conf.max_article },
		.skipper = { .input = input, .parts = parts } };
}

int
split_next(struct splitter *s, struct piece *p, struct error *err)
{
	struct unpacking *in = s->input;
	enum frame frame;

	/* It is damage, unless an article is found. */
	*p = (struct piece){ ARRIVAL_DAMAGE, slice_of(""), s->skipper.reason };
	if (!s->unpacked) {
		s->unpacked = true;
		if (unpack(in, err) == -1)
			return -1;
		if (in->fault[0] != '\0') {
			s->skipper.parts->whole = true;
			p->reason = in->fault;
			return 1;
		}
	}
	if ((frame = framing_look(&s->framing, err)) == FRAME_FAILED)
		return -1;
	/* With no count, only its envelope can say that it is whole. */
	if (frame == FRAME_END || (in->fault[0] != '\0' && s->framing.single))
		return 0;
	return take(s, frame, p, err) == -1 ? -1 : 1;
}

void
split_free(struct splitter *s)
{
	buf_free(&s->start);
}
