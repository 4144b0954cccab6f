/*
 * index.h - finding a Message-ID's line in history.
 *
 * The index holds nothing that history does not, and is rebuilt whenever it is
 * missing, stale or damaged.  It only proposes lines, and each is
 * checked against the text, so no hash collision can refuse an article.
 */
#ifndef NEWS_INDEX_H
#define NEWS_INDEX_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/format/histline.h"
#include "news/site/lock.h"
#include "news/site/site.h"

struct index;

/* Opens nothing yet. */
struct index *index_new(const struct site *site);
void index_free(struct index *x);

/*
 * Catch up with history.  Call it in each turn, before index_find(), and never
 * while history has lines that may be undone.  If the disk has no room for the
 * index, what it lacks is kept in core.
 */
int index_update(struct index *x, const struct turn *turn, struct error *err);
/* The same, but trusting nothing that is there. */
int index_rebuild(struct index *x, const struct turn *turn, struct error *err);
/* Merge the runs that are too large to merge within a turn, if there is room.
 */
int index_merge(const struct expire_lock *lock, struct error *err);
/* Is this name in NEWSCTL one of the index's, or a draft of one? */
bool index_owns_name(struct slice name);

struct index_hit {
	struct slice line; /* good until the next call */
	struct histline entry;
	uint64_t offset;
};

/* Returns 1 if id has a line, 0 if not, or -1: a failed read is not a miss. */
int index_find(struct index *x, const struct turn *turn, struct slice id,
    struct index_hit *hit, struct error *err);

/*
 * The same with no lock, among the lines before an offset.  It changes nothing,
 * so while the index cannot be trusted it reads through history.
 */
int index_look(struct index *x, uint64_t length, struct slice id,
    struct index_hit *hit, struct error *err);

struct index_verdict {
	bool trusted; /* it would be used as it is, and not rebuilt */
	/* Of the lines that it claims to cover, those that it cannot find. */
	uint64_t missed, first_missed; /* how many, and the least offset */
};

/* Check the index, changing nothing.  Takes 25 bytes for each line. */
int index_verify(const struct site *site, struct index_verdict *v,
    struct error *err);

#endif
