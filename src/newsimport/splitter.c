/* splitter.c - gathering an article's text, and counting the file's lines. */
#include "splitter.h"

#include "news/base/stop.h"

void
splitter_skip(struct splitter *sp, size_t n)
{
	sp->line += slice_count(slice_head(stream_view(sp->stream), n), '\n');
	stream_skip(sp->stream, n);
}

void
splitter_begin(struct splitter *sp, const struct opening *opening)
{
	struct found *found = &sp->found;

	*found = (struct found){ .text = found->text,
		.offset = sp->stream->offset,
		.line = sp->line };
	found->text.len = 0;
	if (opening == NULL)
		return;
	found->exact = opening->exact;
	/* Git's time means nothing, and neither does ours if it is 0. */
	found->postmarked = opening->dated && !opening->patch &&
	    !(opening->exact && opening->date == 0);
	found->postmark = opening->date;
	if (opening->has_bom)
		found->notes |= NOTE_BIT(NOTE_BOM);
	splitter_skip(sp, opening->len);
}

void
splitter_add(struct splitter *sp, struct slice text)
{
	if (text.len > sp->job->limit - sp->found.text.len)
		sp->found.notes |= NOTE_BIT(NOTE_TOO_LARGE);
	else
		buf_add(&sp->found.text, text);
}

int
splitter_line(struct splitter *sp, struct slice *line, struct error *err)
{
	const int result =
	    stop_check(err) == -1 ? -1 : stream_line(sp->stream, line, err);

	if (result == 1 && line->p[line->len - 1] == '\n')
		sp->line++;
	return result;
}

void
splitter_trim(struct splitter *sp)
{
	struct slice text = buf_slice(&sp->found.text);

	if (!slice_ends(text, "\n"))
		return;
	do
		text.len--;
	while (slice_ends(text, "\r"));
	if (slice_ends(text, "\n"))
		sp->found.text.len = text.len;
}

void
splitter_cut_short(struct splitter *sp)
{
	sp->found.notes |= NOTE_BIT(NOTE_CUT_SHORT);
}

int
splitter_visit(struct splitter *sp, struct error *err)
{
	return sp->job->visit(sp->job->context, &sp->found, err);
}
