/* canlock.h - Cancel-Lock and Cancel-Key (RFC 8315), through libcanlock. */
#ifndef NEWS_CANLOCK_H
#define NEWS_CANLOCK_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

/* False in a build without libcanlock, in which the rest return false too. */
bool canlock_available(void);

/*
 * Add the items of either header's value to b, with single spaces between.
 * Those that are malformed or of an unknown scheme are left out.
 */
void canlock_items(struct buf *b, struct slice value);
/* Does an item of a Cancel-Key value open one of a Cancel-Lock value? */
bool canlock_opens(struct slice keys, struct slice locks);

/* Add "sha256:..." to b: the key, or the lock, for a user's article. */
bool canlock_make_key(struct buf *b, struct slice secret, struct slice user,
    struct slice id);
bool canlock_make_lock(struct buf *b, struct slice secret, struct slice user,
    struct slice id);

#endif
