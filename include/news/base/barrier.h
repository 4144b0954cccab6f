/*
 * barrier.h - make many changes durable at once.
 *
 * Note each change, then wait.  With syncfs(2) the wait is one call for each
 * file system touched.  Without it, or when so little was touched that waiting
 * for other programs' data would cost more, it is an fsync(2) for each file
 * and directory.  A barrier belongs to one thread.
 */
#ifndef NEWS_BARRIER_H
#define NEWS_BARRIER_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"

enum change {
	CHANGE_NAME,	 /* made, renamed or removed; contents do not matter */
	CHANGE_NEW_FILE, /* made and written, so on its directory's disk */
	CHANGE_FILE,	 /* written, perhaps made; may be a link to anywhere */
	/* These two spare the syncs of directories that have not changed. */
	CHANGE_TEXT, /* written; its name is durable already */
	CHANGE_ENTRY /* as CHANGE_NEW_FILE, beside a file that is noted too */
};

/* Whatever first put text in a file has made its name durable. */
static inline enum change
change_of_append(uint64_t length_before)
{
	return length_before > 0 ? CHANGE_TEXT : CHANGE_FILE;
}

struct barrier;

/* portable forbids syncfs(2). */
struct barrier *barrier_new(bool portable);
void barrier_free(struct barrier *b);

/*
 * Note a change to name, and so to the directories that lead to it.  d is not
 * NULL, and must stay open until the wait.  What has gone by then is passed
 * over.
 */
void barrier_note(struct barrier *b, const struct dir *d, const char *name,
    enum change change);
/* The same for an append to a file, as dir_stat() found it beforehand. */
void barrier_note_append(struct barrier *b, const struct dir *d,
    const char *name, const struct stat *before);
/*
 * Set the disk of d to work on what has been written so far, while the caller
 * goes on writing.  It promises nothing, but shortens the wait.
 */
void barrier_head_start(struct barrier *b, const struct dir *d);
/*
 * Return when all that was noted is durable, and forget it.  After a failure
 * the changes must be taken as lost: a second sync could pass without them.
 */
int barrier_wait(struct barrier *b, struct error *err);

#endif
