/*
 * committer.h - what a server keeps from one small commit to the next.
 *
 * In a committer's turn, a commit that is small enough costs one sync, of a
 * record in the journal, and commits in several processes can share even that.
 * The files are made durable later, by a checkpoint.  Any other kind of turn
 * begins with one, so nothing else need know of this.
 */
#ifndef NEWS_COMMITTER_H
#define NEWS_COMMITTER_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/site/lock.h"
#include "news/site/site.h"

struct committer;

/* Opens nothing yet. */
struct committer *committer_new(const struct site *site);
/* What it has not checkpointed is left to the next turn.  k may be NULL. */
void committer_free(struct committer *k);

/*
 * As turn_begin(), for a turn that does nothing but commit.  LOCK may have been
 * let go when commit_finish() returns.
 */
struct turn *committer_turn(struct committer *k, struct error *err);
/* In a turn: has there been none since our last, but for other small commits?
 */
bool committer_is_warm(const struct committer *k);
/* After a failure: have the next turn read everything afresh. */
void committer_cool(struct committer *k);
/* Between turns, when no more is expected: checkpoint, and free what is kept.
 */
int committer_rest(struct committer *k, struct error *err);

#endif
