/*
 * turn.h - a turn at the site: holding LOCK, on a site that is whole.
 *
 * Keep turns short, and never wait for input or a child in one.
 */
#ifndef NEWS_TURN_H
#define NEWS_TURN_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/groups/active.h"
#include "news/site/site.h"

/* Wait for LOCK, then undo any commit that a crash left behind. */
int turn_begin(struct site *site, struct error *err);
/* Does nothing outside a turn. */
void turn_end(struct site *site);

/* Take a turn only if that is needed to undo a commit. */
int turn_finish_pending(struct site *site, struct error *err);
/* Take a turn only to see how much of history is settled (history.h). */
int turn_settled_history(struct site *site, uint64_t *length,
    struct error *err);

/*
 * The active file, read only if it has changed since our last turn.  It and its
 * groups are good until the next turn begins.  Outside a turn, it may be stale
 * and must not be changed.
 */
struct active *turn_active(struct site *site, struct error *err);
/* Throw away changes to active that were not saved. */
void turn_forget_active(struct site *site);

#endif
