/*
 * spooldirs.h - whether a name leads into the spool, by whatever links.
 *
 * A repair takes each file that it finds there for an article, and expire then
 * removes it.  So no archive may lie there.
 */
#ifndef SPOOLDIRS_H
#define SPOOLDIRS_H

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/table.h"

/* Zeroed, it is empty. */
struct spool_dirs {
	struct table by_inode;
	struct arena arena;
};

/* Note NEWSARTS and the directories below it, unless that has been done. */
int spool_dirs_find(struct spool_dirs *s, const struct dir *arts,
    struct error *err);
/*
 * Is the directory `name' in the spool, or would it be if it were made?
 * Returns 1, 0 or -1.
 */
int spool_dirs_cover(const struct spool_dirs *s, const struct dir *d,
    const char *name, struct error *err);
void spool_dirs_free(struct spool_dirs *s);

#endif
