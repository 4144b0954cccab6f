/*
 * copy.h - judging a copy of an article: is it all there, and is it the same
 * article as another with its Message-ID?  Each takes an article's text.
 */
#ifndef NEWS_COPY_H
#define NEWS_COPY_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/slice.h"

/*
 * Has it no end to its header, or less body than Lines or Content-Length says?
 * Those are often wrong, so this alone proves nothing.
 */
bool copy_lacks_text(struct slice text);
/* Does it lack text, and also stop in the middle of a line? */
bool copy_is_cut_short(struct slice text);

/* A hash of what no relay changes: the Subject, and the body. */
uint64_t copy_digest(struct slice text);
/* Has it the other's Subject, and the start of the other's body? */
bool copy_is_start_of(struct slice text, struct slice other);

/* A hash that is the same for Message-IDs that are equal. */
uint64_t copy_id_hash(struct slice id);

#endif
