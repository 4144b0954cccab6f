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
 * any commit that a crash left, and checkpoint the small ones.  Make each
 * change durable before the turn ends.
 */
struct turn *turn_begin(const struct site *site, struct error *err);
/*
 * End it, given the outcome of its work.  After a failure of the system's, as
 * after a kill, the next turn syncs everything.  turn may be NULL.
 */
void turn_finish(struct turn *turn, int result, const struct error *err);

/* A turn that only looks, or changes the site only by commits. */
struct turn *turn_begin_filing(const struct site *site, struct error *err);
/*
 * The same, but where there is no room to redo small commits, the turn is
 * `behind'.  It may then remove articles that came before those, and so make
 * room; but it must not change any file that commits append to.
 */
struct turn *turn_begin_freeing(const struct expire_lock *lock,
    struct error *err);
/* End either of those.  Changes to active that were not saved are forgotten.
 * turn may be NULL. */
void turn_end(struct turn *turn);

/* The active file, read on first use.  It and its groups end with the turn. */
struct active *turn_active(struct turn *turn, struct error *err);

/* Take a turn only if the journal has commits to undo or redo. */
int turn_finish_pending(const struct site *site, struct error *err);
/* Take a turn only to see how much of history is settled (history.h). */
int turn_settled_history(const struct expire_lock *lock, uint64_t *length,
    struct error *err);

#endif
