/*
 * block.h - NNTP's multi-line blocks: CRLF, doubled dots, and a dot to end.
 *
 * Only CRLF "." CRLF ends a block.  A NUL, and a CR or LF that stands alone on
 * the wire, are data like any other.  There is no I/O here.
 */
#ifndef NEWS_BLOCK_H
#define NEWS_BLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

/*
 * Add whole lines to a block.  They may end in LF or CRLF, and the last need
 * not end at all.
 */
void block_add(struct buf *to, struct slice text);
void block_end(struct buf *to);

/* Zero it, but for `most', at the start of a block. */
struct block_reader {
	uint64_t most; /* text past this many bytes is counted, and not kept */
	uint64_t size; /* of the text so far */
	bool within_line;
	bool ended;
};

/*
 * Add to text, with LF for line ends, what input holds of the block.  Returns
 * how much of input was used; until r->ended, at most two bytes are left.
 */
size_t block_read(struct block_reader *r, struct slice input, struct buf *text);

/* For reading a line at a time: undouble its dot; false if it is the end. */
bool block_line(struct slice *line);

#endif
