/* compacthistory.h - rewriting history without what is dead or forgotten. */
#ifndef COMPACTHISTORY_H
#define COMPACTHISTORY_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/site/lock.h"

struct compaction {
	uint64_t before, after; /* bytes */
	uint64_t forgotten;	/* IDs */
};

/*
 * An ID is forgotten if it has no live link, came before forget_before, and was
 * not cancelled.
 */
int compact(const struct expire_lock *lock, int64_t forget_before,
    struct compaction *done, struct error *err);

#endif
