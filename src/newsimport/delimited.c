/* delimited.c - MMDF and Babyl, in which control characters end an article. */
#include "news/format/copy.h"
#include "splitter.h"

#define BABYL_END_OF_HEADER "*** EOOH ***"

static bool
is_mmdf_delimiter(struct slice line)
{
	return slice_is(slice_trim(line), MMDF_DELIMITER);
}

static bool
is_babyl_delimiter(struct slice line)
{
	line = slice_trim(line);
	return slice_is(line, "\037") || slice_is(line, "\037\f");
}

/* Add lines to the article.  Returns 1 after the delimiter, 0 at the end, or
 * -1. */
static int
read_to_delimiter(struct splitter *sp, bool (*is_delimiter)(struct slice line),
    struct error *err)
{
	struct slice line;
	int result;

	while ((result = splitter_line(sp, &line, err)) == 1 &&
	    !is_delimiter(line)) {
		splitter_add(sp, line);
		/* Another file was joined to one that was cut in mid-line. */
		if (slice_ends(slice_trim_end(line), MMDF_DELIMITER)) {
			splitter_cut_short(sp);
			break;
		}
	}
	return result;
}

/* Visit what lay before a delimiter, or before the end if `more' is 0. */
static int
finish(struct splitter *sp, int more, struct error *err)
{
	if (slice_trim(buf_slice(&sp->found.text)).len == 0)
		return 0;
	if (!more)
		splitter_cut_short(sp);
	return splitter_visit(sp, err);
}

/* Delimiters come in pairs, or singly; either way an article lies between two.
 */
int
split_mmdf(struct splitter *sp, struct error *err)
{
	bool paired = false;
	int more;

	do {
		struct opening opening;
		struct slice after;
		bool opened;

		if (stream_fill(sp->stream, OPENING_VIEW, err) == -1)
			return -1;
		opened = opening_read_first(stream_view(sp->stream), &opening);
		splitter_begin(sp, opened ? &opening : NULL);
		if ((more = read_to_delimiter(sp, is_mmdf_delimiter, err)) ==
		    -1)
			return -1;
		/* Who writes an mbox's first line writes its last one too. */
		if (opened && opening.kind >= OPENER_POSTMARK)
			splitter_trim(sp);
		if (stream_fill(sp->stream, OPENING_VIEW, err) == -1)
			return -1;
		/* A delimiter that stands alone may be the first of another
		 * file. */
		after = slice_trim(slice_head(stream_view(sp->stream), KIB));
		if (after.len > 0 && !slice_starts(after, MMDF_DELIMITER) &&
		    (paired || copy_lacks_text(buf_slice(&sp->found.text))))
			splitter_cut_short(sp);
		paired |= slice_starts(after, MMDF_DELIMITER);
		if (finish(sp, more, err) == -1)
			return -1;
	} while (more);
	return 0;
}

/* Take a header from *rest, with its empty line. */
static struct slice
take_header(struct slice *rest)
{
	const struct slice start = *rest;

	while (rest->len > 0 && !slice_starts(*rest, BABYL_END_OF_HEADER) &&
	    slice_trim(slice_cut(rest, '\n')).len > 0)
		continue;
	return slice_head(start, start.len - rest->len);
}

/*
 * A Babyl message is a line of labels, the original header, the EOOH line, the
 * header as it is shown, and the body.  Until it has been shown, the original
 * is in the second place and the first is empty.
 */
static void
drop_babyl_parts(struct buf *text)
{
	struct slice rest = buf_slice(text), head;
	struct buf kept = { 0 };

	(void)slice_cut(&rest, '\n');
	if (slice_starts(rest, "Summary-line:"))
		(void)slice_cut(&rest, '\n');
	head = take_header(&rest);
	if (slice_starts(rest, BABYL_END_OF_HEADER)) {
		(void)slice_cut(&rest, '\n');
		if (slice_trim(head).len == 0)
			head = take_header(&rest);
		else
			(void)take_header(&rest);
	}
	buf_add(&kept, head);
	if (rest.len > 0 && !slice_ends(head, "\n\n") &&
	    !slice_ends(head, "\n\r\n"))
		buf_add_char(&kept, '\n');
	buf_add(&kept, rest);
	buf_free(text);
	*text = kept;
}

int
split_babyl(struct splitter *sp, struct error *err)
{
	int more =
	    read_to_delimiter(sp, is_babyl_delimiter, err); /* the options */

	while (more == 1) {
		splitter_begin(sp, NULL);
		if ((more = read_to_delimiter(sp, is_babyl_delimiter, err)) ==
		    -1)
			return -1;
		drop_babyl_parts(&sp->found.text);
		if (finish(sp, more, err) == -1)
			return -1;
	}
	return more;
}
