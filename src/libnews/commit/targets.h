/*
 * targets.h - the files that redo records write into.  For commit/ alone.
 *
 * Commit after commit goes to the same few, so those are kept open.  An admin
 * may move or empty one, so each is examined by name once while LOCK is held.
 */
#ifndef TARGETS_H
#define TARGETS_H

#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/commit/journal.h"

struct target {
	const struct dir *dir;
	const char *name;
	uint64_t size;
	bool ends_line; /* as far as we know */

	struct file file;
	ino_t inode;
	uint64_t promised;
	unsigned promised_hold;
	unsigned hold;	 /* in which it was examined */
	unsigned visits; /* so many holds have used it */
};

/* Zeroed but for the first two, there are none. */
struct targets {
	const struct site *site;
	int flags; /* for open(2) */
	struct table by_name;
	struct arena arena;
	struct target **v;
	size_t count, room, open;
	unsigned hold;
};

/* LOCK has been let go, so others may have changed them. */
void targets_outdate(struct targets *all);
void targets_clear(struct targets *all);

/* Until LOCK is let go, lines are to go after those of this pending note. */
void targets_promise(struct targets *all, const struct note *note);
/* Where those end, in the file that a note names; or 0. */
uint64_t targets_promised(struct targets *all, const struct note *note);
/* The file that a note names, as it is now.  It need not exist. */
struct target *target_for(struct targets *all, const struct note *note,
    struct error *err);
/* As file_read_at() and file_write_at(). */
ssize_t target_read(struct targets *all, struct target *t, void *to, size_t len,
    uint64_t offset, struct error *err);
int target_write(struct targets *all, struct target *t, struct slice data,
    uint64_t offset, struct error *err);

#endif
