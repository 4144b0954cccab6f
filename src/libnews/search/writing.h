/* writing.h - putting articles into an index, and erasing them. */
#ifndef SEARCH_WRITING_H
#define SEARCH_WRITING_H

#include <stdint.h>

#include "db.h"
#include "lag.h"

/* fill.c */

/* A private index numbers its stretches from here, so serials never clash. */
#define PRIVATE_STRETCH (INT64_C(1) << 40)

struct filling {
	int64_t first_stretch; /* if it has none yet */
	uint32_t stretch;      /* articles in each */
	uint64_t deadline;     /* by os_millis(); 0 for none */

	uint64_t added, unread;
	struct position position; /* how far it came */
};

/*
 * Call it within a transaction.  It commits, with the position, after some
 * stretches and at the end.  Returns 0, 1 if the deadline came first, or -1.
 */
int fill_index(struct db *db, const struct lag *lag, struct filling *job,
    struct error *err);

/* erase.c */

/*
 * Drop each stretch that has an article which was cancelled or taken down, or
 * that has mostly expired.  The index then lacks the others that were in it.
 * Returns 1 if any was dropped, 0 or -1.
 */
int erase_stretches(struct db *db, const struct site *site, struct error *err);

#endif
