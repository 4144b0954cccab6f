/* ends.c - undoing what storage and transfer did to an article's lines. */
#include "steps.h"

#include "news/format/article.h"
#include "news/format/repair/opening.h"

/*
 * As NNTP carries it: CRLF, leading dots doubled, and a last line of one dot.
 */
static bool
is_wire(struct slice text)
{
	return slice_ends(text, "\r\n.\r\n") &&
	    slice_ends(slice_head(text, slice_find(text, '\n')), "\r");
}

static void
unwire(struct buf *b)
{
	struct slice rest = { b->p, b->len - strlen(".\r\n") };
	bool line_start = true; /* a bare LF does not end a line here */

	for (b->len = 0; rest.len > 0;) {
		struct slice line = slice_cut(&rest, '\n');

		if (line_start && slice_starts(line, "."))
			line = slice_from(line, 1);
		line_start = slice_ends(line, "\r");
		line.len -= line_start;
		memmove(b->p + b->len, line.p, line.len);
		b->len += line.len;
		b->p[b->len++] = '\n';
	}
}

/* If all lines from `start' on end in CRLF, take their CRs out. */
static bool
strip_crs(struct buf *text, size_t start)
{
	const size_t len = text->len;

	if (start < len)
		text->len =
		    start + article_strip_crs(text->p + start, len - start);
	return text->len < len;
}

/* In a header, unlike a body, a CR at the end of a line can mean nothing. */
static bool
strip_header_crs(struct buf *text, size_t head_len)
{
	size_t kept = 0;

	for (size_t i = 0; i < head_len; i++)
		if (!slice_starts(slice_from(buf_slice(text), i), "\r\n"))
			text->p[kept++] = text->p[i];
	if (kept == head_len)
		return false;
	memmove(text->p + kept, text->p + head_len, text->len - head_len);
	text->len -= head_len - kept;
	return true;
}

void
ends_convert(struct found *found)
{
	if (found->alone && is_wire(buf_slice(&found->text))) {
		unwire(&found->text);
		found->notes |= NOTE_BIT(NOTE_WIRE);
	} else if (strip_crs(&found->text, 0)) {
		found->notes |= NOTE_BIT(NOTE_CRLF);
		/* A file that was converted twice has two. */
		(void)strip_crs(&found->text, 0);
	}
}

static size_t
head_length(struct slice text)
{
	struct slice rest = text;
	struct field f;

	while (header_next(&rest, &f))
		continue;
	return text.len - rest.len;
}

/* Does it go on as "Name: " does? */
static bool
field_follows(struct slice text)
{
	const struct slice name =
	    slice_head(text, slice_find(slice_head(text, 40), ':'));

	return slice_made_of(name, "-.") &&
	    slice_starts(slice_from(text, name.len), ": ");
}

/*
 * A CR alone ends a header line if a field comes after it.  Two end the header,
 * and show that the body's lines end in the same way.
 */
static bool
mend_lone_crs(struct buf *text, size_t head_len)
{
	bool mended = false, all = false;

	for (size_t i = 0; i < (all ? text->len : head_len); i++) {
		const struct slice after = slice_from(buf_slice(text), i + 1);

		if (text->p[i] != '\r' || slice_starts(after, "\n"))
			continue;
		all |= mended && slice_starts(after, "\r") &&
		    !slice_starts(after, "\r\n");
		if (all || field_follows(after)) {
			text->p[i] = '\n';
			mended = true;
		}
	}
	return mended;
}

void
ends_mend(struct found *found)
{
	struct buf *text = &found->text;
	const size_t bom = strlen(BYTE_ORDER_MARK);
	size_t head_len;

	if (slice_starts(buf_slice(text), BYTE_ORDER_MARK)) {
		memmove(text->p, text->p + bom, text->len -= bom);
		found->notes |= NOTE_BIT(NOTE_BOM);
	}
	/* A program put its own fields, with its own line ends, on top. */
	head_len = head_length(buf_slice(text));
	if (strip_crs(text, head_len))
		found->notes |= NOTE_BIT(NOTE_CRLF);
	if (strip_header_crs(text, head_len))
		found->notes |= NOTE_BIT(NOTE_CRLF);
	head_len = head_length(buf_slice(text));
	if (slice_has(slice_head(buf_slice(text), head_len), '\r') &&
	    mend_lone_crs(text, head_len))
		found->notes |= NOTE_BIT(NOTE_CR);
}
