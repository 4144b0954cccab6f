/* lock.h - locks.  They are flock(2)'s, so they die with their holder. */
#ifndef NEWS_LOCK_H
#define NEWS_LOCK_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/file.h"

/* In NEWSCTL.  Guards the site; taken only by turn_begin(). */
#define LOCK_SITE "LOCK"
/* In NEWSCTL.  Held by whatever removes articles or replaces history. */
#define LOCK_EXPIRE "LOCKexpire"

#define LOCK_BUSY 1

/* Without wait, may return LOCK_BUSY.  A stop signal ends a wait. */
int lock_take(struct file *lock, const struct dir *d, const char *name,
    bool wait, struct error *err);
/* Does nothing if the lock is not held. */
void lock_release(struct file *lock);
/* Make a lock's file now, so that it is there when the disk is full. */
int lock_provide(const struct dir *d, const char *name, struct error *err);

#endif
