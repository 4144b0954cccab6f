/*
 * copies.h - NEWSCTL/copies: how often each body has come lately.
 *
 * The file has a fixed size, is never synced, and may be lost.  It is read and
 * written within a turn, and written only after the commit: so the counts are
 * exact across processes, and input that is sent again is not counted twice.
 */
#ifndef NEWS_COPIES_H
#define NEWS_COPIES_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"

#define COPIES_FILE "copies"

struct copies;

/* Opens nothing yet.  With a NULL ctl, the counts are only kept in core. */
struct copies *copies_new(const struct dir *ctl);
/* Count one more of a body_hash(), at this time.  Returns the count, or -1. */
int copies_add(struct copies *c, uint64_t body, int64_t now, struct error *err);
/* For these three, c may be NULL. */
int copies_save(struct copies *c, struct error *err);
/* Drop all that was read or counted.  Call it before the turn ends. */
void copies_forget(struct copies *c);
void copies_free(struct copies *c);

#endif
