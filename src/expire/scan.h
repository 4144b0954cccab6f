/* scan.h - deciding from history alone what is due, a round at a time. */
#ifndef SCAN_H
#define SCAN_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/removal/removal.h"
#include "news/store/store.h"
#include "rules.h"

struct scan {
	/* The caller sets these, and zeroes the rest. */
	const struct site *site;
	struct store *sizes; /* asked for a size that history lacks; or NULL */
	struct store *store; /* NULL if nothing is to be changed */
	struct rules *rules;
	int64_t now;
	int64_t forget_before; /* an ID that came sooner goes with its links */
	uint64_t length;       /* of history, as far as it is settled */

	uint64_t offset, lines; /* read so far */
	int64_t excess;	  /* bytes over max-spool; if under it, less than 0 */
	uint64_t garbled; /* lines */
	uint64_t dead;	  /* bytes that compacting would drop */
	uint64_t held; /* cross-posts that stay whole, the last because of: */
	struct error why_held;
};

/* Zeroed, it is empty. */
struct round {
	struct removal due;
	uint64_t from, to; /* the part of history that it covers */
	uint64_t dying; /* bytes of history that would be dead with them gone */
};

/* Before the first round: find by how much what would stay passes max-spool. */
int scan_measure(struct scan *s, struct error *err);
/* Read on until an empty round is full.  Returns 1, 0 if none is due, or -1. */
int scan_round(struct scan *s, struct round *round, struct error *err);
/* After a round: what was spared still takes room. */
void scan_count_spared(struct scan *s, const struct round *round);
void round_free(struct round *round);

/* Add "comp/lang/c/7 <id>" to b, for a link that a scan found due. */
void scan_describe(struct buf *b, const struct site *site, struct slice group,
    const struct due_link *link);

#endif
