/* lock.c - locks. */
#include "news/site/lock.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/base/stop.h"

static atomic_int held;

/* Whoever can open a lock can hold it, so only the owner may. */
static int
open_lock(struct file *lock, const struct dir *d, const char *name,
    struct error *err)
{
	return file_open_mode(lock, d, name, O_RDWR | O_CREAT, 0600, err);
}

int
lock_take(struct file *lock, const struct dir *d, const char *name, bool wait,
    struct error *err)
{
	return open_lock(lock, d, name, err) == -1 ?
	    -1 :
	    lock_again(lock, wait, err);
}

int
lock_again(struct file *lock, bool wait, struct error *err)
{
	int result = 0;

	/* A stop request ends only a wait: work in hand may need to finish. */
	for (bool block = false; result == 0 && os_lock(lock->fd, block) == -1;
	     block = true)
		if (errno != EWOULDBLOCK && errno != EINTR)
			result = error_sys(err, "lock %s", lock->path);
		else
			result = wait ? stop_check(err) : LOCK_BUSY;
	if (result != 0)
		file_drop(lock);
	else
		held++;
	return result;
}

void
lock_let_go(const struct file *lock)
{
	if (file_is_open(lock)) {
		(void)os_unlock(lock->fd);
		held--;
	}
}

/* Closing would do, but a child that is just starting has a copy. */
void
lock_release(struct file *lock)
{
	lock_let_go(lock);
	file_drop(lock);
}

bool
lock_any_held(void)
{
	return held > 0;
}

int
lock_provide(const struct dir *d, const char *name, struct error *err)
{
	struct file lock;
	int result = open_lock(&lock, d, name, err);

	/* C News may have left one that others can open. */
	if (result == 0 && fchmod(lock.fd, 0600) == -1)
		result = error_sys(err, "set the mode of %s", lock.path);
	file_drop(&lock);
	return result;
}

struct expire_lock *
expire_lock_take(const struct site *site, bool wait, struct error *err)
{
	struct expire_lock *lock = mem_alloc(1, sizeof *lock);
	const int result =
	    lock_take(&lock->file, &site->ctl, LOCK_EXPIRE, wait, err);

	lock->site = site;
	if (result == 0)
		return lock;
	if (result == LOCK_BUSY) {
		errno = EWOULDBLOCK;
		dir_error(err, "lock", &site->ctl, LOCK_EXPIRE);
	}
	free(lock);
	return NULL;
}

void
expire_lock_release(struct expire_lock *lock)
{
	if (lock != NULL)
		lock_release(&lock->file);
	free(lock);
}
