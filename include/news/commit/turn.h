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
#include "news/site/lock.h"
#include "news/site/site.h"

/*
 * Wait for LOCK; then, if the site is where it was and no disk is away, undo
 * any commit that a crash left.
 */
struct turn *turn_begin(const struct site *site, struct error *err);
/* Changes to active that were not saved are forgotten.  turn may be NULL. */
void turn_end(struct turn *turn);

/* The active file, read on first use.  It and its groups end with the turn. */
struct active *turn_active(struct turn *turn, struct error *err);

/* Take a turn only if that is needed to undo a commit. */
int turn_finish_pending(const struct site *site, struct error *err);
/* Take a turn only to see how much of history is settled (history.h). */
int turn_settled_history(const struct expire_lock *lock, uint64_t *length,
    struct error *err);

#endif
