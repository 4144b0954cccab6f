/* block.c - NNTP's multi-line blocks. */
#include "news/nntp/block.h"

#include <string.h>

/* Room is made for this much text at a time. */
#define PLAIN_PART 4096

static struct slice
without_cr(struct slice line)
{
	if (line.len > 0 && line.p[line.len - 1] == '\r')
		line.len--;
	return line;
}

/* Every byte that a reader gets comes through here, so it uses bare pointers.
 */
void
block_add(struct buf *to, struct slice text)
{
	const char *line = text.p;

	for (size_t left = text.len; left > 0;) {
		const char *newline = memchr(line, '\n', left);
		size_t len = newline != NULL ? (size_t)(newline - line) : left;
		char *at = buf_reserve(to, len + 3);

		left -= len + (newline != NULL);
		if (line[0] == '.')
			*at++ = '.';
		if (len > 0 && line[len - 1] == '\r')
			len--;
		memcpy(at, line, len);
		at[len] = '\r';
		at[len + 1] = '\n';
		to->len = (size_t)(at - to->p) + len + 2;
		if (newline != NULL)
			line = newline + 1;
	}
}

void
block_end(struct buf *to)
{
	buf_add_string(to, ".\r\n");
}

static void
keep(struct block_reader *r, struct slice piece, bool newline, struct buf *text)
{
	char *at;

	r->size += piece.len + newline;
	if (r->size > r->most)
		return;
	at = buf_reserve(text, piece.len + 1);
	memcpy(at, piece.p, piece.len);
	at[piece.len] = '\n';
	text->len += piece.len + newline;
}

/*
 * Most of a block is whole lines that start with no dot and end in CRLF, and is
 * far from the limit.  Keep as many such as come next.
 */
static void
keep_crlf_lines(struct block_reader *r, struct slice *rest, struct buf *text)
{
	const struct slice part = slice_head(*rest, PLAIN_PART);
	const char *from = part.p, *const end = part.p + part.len, *newline;
	char *start, *to;

	if (part.len == 0 || r->size + part.len > r->most)
		return;
	start = to = buf_reserve(text, part.len);
	while (from < end && *from != '.' &&
	    (newline = memchr(from, '\n', (size_t)(end - from))) != NULL &&
	    newline > from && newline[-1] == '\r') {
		const size_t len = (size_t)(newline - from) - 1;

		memcpy(to, from, len);
		to += len;
		*to++ = '\n';
		from = newline + 1;
	}
	text->len += (size_t)(to - start);
	r->size += (size_t)(to - start);
	*rest = slice_from(*rest, (size_t)(from - part.p));
}

size_t
block_read(struct block_reader *r, struct slice input, struct buf *text)
{
	const struct slice end = slice_of(".\r\n");
	struct slice rest = input;

	while (rest.len > 0 && !r->ended) {
		struct slice line, piece;

		if (!r->within_line && rest.p[0] == '.') {
			if (rest.len < end.len &&
			    slice_equal(rest, slice_head(end, rest.len)))
				break;
			r->ended = slice_equal(slice_head(rest, end.len), end);
			r->within_line = true;
			rest = slice_from(rest, r->ended ? end.len : 1);
			continue;
		}
		line = slice_head(rest, slice_find(rest, '\n'));
		piece = without_cr(line);
		keep(r, piece, line.len < rest.len, text);
		if (line.len == rest.len) {
			/* A last CR waits to see whether an LF follows. */
			r->within_line = r->within_line || piece.len > 0;
			rest = slice_from(rest, piece.len);
			break;
		}
		r->within_line = piece.len == line.len;
		rest = slice_from(rest, line.len + 1);
		if (!r->within_line)
			keep_crlf_lines(r, &rest, text);
	}
	return input.len - rest.len;
}

bool
block_line(struct slice *line)
{
	if (!slice_starts(*line, "."))
		return true;
	*line = slice_from(*line, 1);
	return line->len > 0;
}
