/*
 * bgzf.h - the blocked gzip of the SAM specification.
 *
 * It is a run of small gzip members, each of which gives its own length, so one
 * can be found and unpacked without those before it.
 */
#ifndef NEWS_BGZF_H
#define NEWS_BGZF_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

/* This much fits in a block, even if it does not shrink. */
#define BGZF_TEXT_MAX 65280

/* Add text to b, as the fewest blocks. */
void bgzf_add(struct buf *b, struct slice text);
/* Add the empty block that ends a file. */
void bgzf_add_end(struct buf *b);

/* Take the next block from *rest, passing over whatever is not one. */
bool bgzf_next(struct slice *rest, struct slice *block);
/*
 * Add the first `most' bytes of a block's text to b; or all that can be had.
 * True if the deflated data came to its proper end.
 */
bool bgzf_unpack(struct buf *b, struct slice block, size_t most);
/*
 * Add all that can be had of a file to b, be it BGZF or any other gzip.  The
 * members that fail their check go to `unread' too, as they are.  True if the
 * file is sound and whole.
 */
bool bgzf_unpack_all(struct buf *b, struct buf *unread,
    struct slice compressed);

#endif
