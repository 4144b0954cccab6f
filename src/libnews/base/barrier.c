/* barrier.c - make many changes durable at once. */
#include "news/base/barrier.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/base/table.h"

/* Up to this many files and directories are synced one by one in any case. */
#define FEW 16

struct target {
	const struct dir *dir;
	const char *name;
};

/* A syncfs(2) in the background. */
struct head_start {
	bool started;
	pthread_t thread;
	const struct dir *dir;
	atomic_bool finished;
	int cause; /* of the first failure, or 0 */
};

struct barrier {
	struct head_start early;
	bool syncfs;
	struct target *targets;
	size_t count, room;
	struct table noted; /* a dir's descriptor and a name, as one key */
	struct arena keys;
	struct buf key;
	bool knows_device;
	dev_t device; /* of one of the targets */
};

struct barrier *
barrier_new(bool portable)
{
	struct barrier *b = mem_alloc(1, sizeof *b);

	b->syncfs = !portable && os_has_syncfs();
	return b;
}

static void
join_head_start(struct head_start *h)
{
	if (h->started)
		thread_join(h->thread);
	h->started = false;
}

static void
forget(struct barrier *b)
{
	join_head_start(&b->early);
	b->early.cause = 0;
	b->count = 0;
	b->knows_device = false;
	table_free(&b->noted);
	arena_free(&b->keys);
}

void
barrier_free(struct barrier *b)
{
	if (b == NULL)
		return;
	forget(b);
	buf_free(&b->key);
	free(b->targets);
	free(b);
}

static bool
will_syncfs(const struct barrier *b)
{
	return b->syncfs && b->count > FEW;
}

static void
add_target(struct barrier *b, const struct dir *d, struct slice name)
{
	struct slice key;

	b->key.len = 0;
	buf_add(&b->key, (struct slice){ (const char *)&d->fd, sizeof d->fd });
	buf_add(&b->key, name);
	if (table_get(&b->noted, buf_slice(&b->key)) != NULL)
		return;
	key = arena_copy(&b->keys, buf_slice(&b->key));
	(void)table_add(&b->noted, key, b);
	b->targets =
	    mem_grow(b->targets, b->count, &b->room, sizeof *b->targets);
	b->targets[b->count++] = (struct target){ d, key.p + sizeof d->fd };
}

void
barrier_note(struct barrier *b, const struct dir *d, const char *name,
    enum change change)
{
	struct slice path = slice_of(name);

	if (change == CHANGE_ENTRY && will_syncfs(b))
		return;
	if (change != CHANGE_NAME &&
	    (change != CHANGE_NEW_FILE || !will_syncfs(b)))
		add_target(b, d, path);
	if (change == CHANGE_TEXT)
		return;
	/*
	 * Any directory on the way may be new: made by us, or by a run that was
	 * killed before its own barrier.
	 */
	while (--path.len > 0) {
		if (name[path.len] != '/')
			continue;
		add_target(b, d, path);
		/* The rest of the way needs no sync: an entry's neighbour notes
		 * it, and for an absolute name the admin made it. */
		if (change == CHANGE_ENTRY || name[0] == '/')
			return;
	}
	add_target(b, d, slice_of("."));
}

void
barrier_note_append(struct barrier *b, const struct dir *d, const char *name,
    const struct stat *before)
{
	const enum change change = change_of_append((uint64_t)before->st_size);

	if (change == CHANGE_TEXT) {
		/* One target is enough to have its file system synced. */
		if (will_syncfs(b) && b->knows_device &&
		    b->device == before->st_dev)
			return;
		b->knows_device = true;
		b->device = before->st_dev;
	}
	barrier_note(b, d, name, change);
}

static int
sync_target(const struct target *t, int (*sync)(int fd), struct error *err)
{
	struct file f;
	int result = file_open_optional(&f, t->dir, t->name, O_RDONLY, err);

	if (result == 0 && sync(f.fd) == -1)
		result = error_sys(err, "sync %s", f.path);
	file_drop(&f);
	return result == -1 ? -1 : 0;
}

static int
fsync_job(void *context, size_t i, struct error *err)
{
	const struct barrier *b = context;

	return sync_target(&b->targets[i], fsync, err);
}

static int
sync_file_system(const struct target *t, dev_t device, int (*sync)(int fd),
    struct error *err)
{
	struct stat st;

	if (fstat(t->dir->fd, &st) == -1)
		return error_sys(err, "examine %s", t->dir->path);
	if (st.st_dev != device)
		return sync_target(t, sync, err);
	/*
	 * Prefer the descriptor that was open before the writes: it is told of
	 * their errors even if another process has been told first.
	 */
	if (sync(t->dir->fd) == -1)
		return error_sys(err, "sync the file system of %s",
		    t->dir->path);
	return 0;
}

static int
sync_file_systems(const struct barrier *b, int (*sync)(int fd),
    struct error *err)
{
	dev_t *done = mem_alloc(b->count, sizeof *done);
	size_t count = 0;
	int result = 0;

	for (size_t i = 0; i < b->count && result != -1; i++) {
		const struct target *t = &b->targets[i];
		struct stat st;
		size_t seen = 0;

		if ((result = dir_stat(t->dir, t->name, &st, err)) != 0)
			continue;
		while (seen < count && done[seen] != st.st_dev)
			seen++;
		if (seen == count) {
			done[count++] = st.st_dev;
			result = sync_file_system(t, st.st_dev, sync, err);
		}
	}
	free(done);
	return result == -1 ? -1 : 0;
}

static void *
sync_early(void *argument)
{
	struct head_start *h = argument;

	/* An error is reported only once, so it must be kept for the wait. */
	if (os_syncfs(h->dir->fd) == -1 && h->cause == 0)
		h->cause = errno;
	h->finished = true;
	return NULL;
}

void
barrier_head_start(struct barrier *b, const struct dir *d)
{
	struct head_start *h = &b->early;
	struct error ignored; /* the wait will only take longer */

	if (!will_syncfs(b) || (h->started && !h->finished))
		return;
	join_head_start(h);
	h->dir = d;
	h->finished = false;
	h->started = thread_start(&h->thread, sync_early, h, &ignored) == 0;
}

static int
start_writing(int fd)
{
	os_start_writing(fd);
	return 0;
}

static int
start_job(void *context, size_t i, struct error *err)
{
	const struct barrier *b = context;

	return sync_target(&b->targets[i], start_writing, err);
}

/*
 * Files that are all on their way to the disk can share one commit of the file
 * system's journal, where each fsync(2) would otherwise ask for its own.
 */
static int
sync_each(struct barrier *b, struct error *err)
{
	if ((b->count > FEW &&
		parallel_for(b->count, start_job, b, err) == -1) ||
	    parallel_for_waits(b->count, fsync_job, b, err) == -1)
		return -1;
	return os_fsync_leaves_cache() ? sync_file_systems(b, os_fsync, err) :
					 0;
}

int
barrier_wait(struct barrier *b, struct error *err)
{
	int result = will_syncfs(b) ? sync_file_systems(b, os_syncfs, err) :
				      sync_each(b, err);

	join_head_start(&b->early);
	if (result == 0 && (errno = b->early.cause) != 0)
		result = error_sys(err, "sync the file system of %s",
		    b->early.dir->path);
	forget(b);
	return result;
}
