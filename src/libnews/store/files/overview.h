/*
 * overview.h - each group's .overview: a line for each article, in order.
 *
 * Commits append to it.  All else replaces it, and needs LOCKexpire.
 */
#ifndef NEWS_OVERVIEW_H
#define NEWS_OVERVIEW_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/barrier.h"
#include "news/base/draft.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/site/site.h"
#include "news/store/files/spool.h"

/* Its name, relative to NEWSARTS. */
const char *overview_name(struct spool_name *n, struct slice group);

/* Durably make it anew from the group's articles.  In a turn. */
int overview_rebuild(const struct site *site, struct slice group,
    struct error *err);
/* The same, but only as far as a closed draft, to be synced and renamed. */
int overview_draft(const struct site *site, struct slice group, struct draft *d,
    struct error *err);
/* Are its numbers in rising order?  Returns 1, 0 or -1. */
int overview_in_order(const struct site *site, struct slice group,
    struct error *err);
/* If a removed group has no article left, remove this and its directory. */
int overview_retire(const struct site *site, struct slice group,
    struct error *err);

/*
 * Taking lines out.  The copying is done between turns, while commits go on
 * appending; what they add is carried over at the end.
 */
struct pruning {
	struct slice group;
	bool (*doomed)(const void *context, uint32_t number);
	const void *context;

	uint64_t length; /* that much was committed when we began */
	bool copied;	 /* the draft has what is kept of that, if anything */
	struct draft draft;
};

/* In a turn, with the first three fields set and the rest zero. */
int pruning_begin(const struct site *site, struct pruning *p,
    struct error *err);
/* In any thread.  A failure, for want of space say, leaves it to the finish. */
void pruning_copy(const struct site *site, struct pruning *p);
/* Note the copy, which must be durable before the finish. */
void pruning_note(const struct site *site, const struct pruning *p,
    struct barrier *barrier);
/* In a turn, which must not end before the barrier. */
int pruning_finish(const struct site *site, struct pruning *p,
    struct barrier *barrier, struct error *err);
/* Give up, at any stage; harmless after the finish. */
void pruning_abandon(struct pruning *p);

#endif
