/* lock.h - locks.  They are flock(2)'s, so they die with their holder. */
#ifndef NEWS_LOCK_H
#define NEWS_LOCK_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/site/site.h"

/* In NEWSCTL.  Taken by turn_begin(), and by newscheck without undoing. */
#define LOCK_SITE "LOCK"
/* In NEWSCTL.  Held by whatever removes articles or replaces history. */
#define LOCK_EXPIRE "LOCKexpire"

#define LOCK_BUSY 1

/* Without wait, may return LOCK_BUSY.  A stop signal ends a wait. */
int lock_take(struct file *lock, const struct dir *d, const char *name,
    bool wait, struct error *err);
/* Does nothing if the lock is not held. */
void lock_release(struct file *lock);
/* The same two, for a file that stays open unless taking fails. */
int lock_again(struct file *lock, bool wait, struct error *err);
void lock_let_go(const struct file *lock);
/* Does this process hold any?  Then others may be waiting for it. */
bool lock_any_held(void);
/* Make a lock's file now, so that it is there when the disk is full. */
int lock_provide(const struct dir *d, const char *name, struct error *err);

/*
 * Holding either of the site's locks is a value.  A function that needs the
 * lock takes that value, and so cannot be called without it.
 */

/* Holding LOCK.  Only turn_begin() makes one: see turn.h. */
struct turn {
	const struct site *site;
	struct file lock;
	struct active *active;	     /* NULL until turn_active() has read it */
	bool changing;		     /* it is from turn_begin() */
	struct committer *committer; /* whose turn it is, or NULL */

	/* Only from turn_begin_freeing(): commits wait for room to be redone.
	 */
	bool behind;
	uint64_t history_length; /* before the first of them */
	char *first_put; /* the first pack that they write to, or NULL */
};

/* Holding LOCKexpire. */
struct expire_lock {
	const struct site *site;
	struct file file;
};

/* Without wait, may fail with the cause EWOULDBLOCK. */
struct expire_lock *expire_lock_take(const struct site *site, bool wait,
    struct error *err);
/* lock may be NULL. */
void expire_lock_release(struct expire_lock *lock);

#endif
