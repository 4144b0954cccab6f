/*
 * draft.h - the one way to replace a file.
 *
 * The new contents are written beside the old, as NAME.new, and renamed over
 * it.  After a crash or a failure, NAME is wholly old or wholly new.  The
 * caller holds a lock that keeps other writers away from both names.
 */
#ifndef NEWS_DRAFT_H
#define NEWS_DRAFT_H

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"

struct draft {
	struct file file; /* write here */
	const struct dir *dir;
	char *name, *temporary;
};

/* Start an empty draft, with the permissions of the file that it replaces. */
int draft_begin(struct draft *d, const struct dir *dir, const char *name,
    struct error *err);
/* The same with a suffix other than .new, for a writer under another lock. */
int draft_begin_as(struct draft *d, const struct dir *dir, const char *name,
    const char *suffix, struct error *err);
/*
 * result is the outcome of writing the draft.  If it is 0, install the draft
 * durably; if not, discard it and return -1.  d is freed either way.
 */
int draft_finish(struct draft *d, int result, struct error *err);
void draft_discard(struct draft *d);
/*
 * Remove any draft of a file that a killed run left.  May return FILE_ABSENT.
 */
int draft_remove(const struct dir *dir, const char *name, struct error *err);

/*
 * The steps of draft_finish(), for those who sync many drafts at once: close
 * d->file, sync d->temporary, then rename it, which frees d, and sync the
 * directory.
 */
int draft_rename(struct draft *d, struct error *err);

/* All of the above, for contents that are at hand. */
int file_replace(const struct dir *dir, const char *name, struct slice data,
    struct error *err);

#endif
