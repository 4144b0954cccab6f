/*
 * cancel.h - cancels and Supersedes.
 *
 * A commit only queues the cancel (QUEUE_CANCELS), since removing cannot be
 * undone.  Afterwards it is obeyed, declined, or, if its target has not come,
 * left to wait in NEWSCTL/cancels.  That file is bounded: the oldest move on
 * to history.
 */
#ifndef NEWS_CANCEL_H
#define NEWS_CANCEL_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/format/article.h"
#include "news/site/lock.h"
#include "news/site/site.h"

/*
 * Add the queue line by which a asks that target be removed to b.  Returns
 * NULL, or instead the reason why the site would never obey it.
 */
const char *cancel_format(struct buf *b, const struct site *site,
    const struct article *a, struct slice target);

/*
 * Act on the queued cancels, in turns of its own.  The lock is released in any
 * case, and in such a way that no cancel is stranded.
 */
int cancel_settle(struct expire_lock *lock, struct error *err);
/* End a job that held the lock: settle, unless its result is -1. */
int cancel_release(struct expire_lock *lock, int result, struct error *err);
/* Settle, unless LOCKexpire is taken: then its holder or the next run does. */
int cancel_try_settle(const struct site *site, struct error *err);

/* The cancels that wait. */
struct cancelwait;

struct cancelwait *cancelwait_new(const struct site *site);
void cancelwait_free(struct cancelwait *w);
/* Catch up with the file. */
int cancelwait_update(struct cancelwait *w, struct error *err);
/* Does one of them cancel this article?  Returns 1, 0 or -1. */
int cancelwait_cancels(const struct cancelwait *w, const struct article *a,
    struct error *err);
/* Does any name this ID?  The same. */
int cancelwait_names(const struct cancelwait *w, struct slice id,
    struct error *err);

#endif
