/*
 * grouptable.h - the groups that the text of active lists.  For active.c alone.
 *
 * A run mostly needs few of the groups, so a struct group is made only when it
 * is first asked for.  Its line is found either in the whole text, checked and
 * hashed in core, or in the file by way of the index.
 */
#ifndef GROUPTABLE_H
#define GROUPTABLE_H

#include <stddef.h>

#include "activeindex.h"
#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/groups/active.h"

struct grouptable;

/* Takes over text, leaving it empty. */
struct grouptable *grouptable_parse(const char *name, struct buf *text,
    struct error *err);
/* Takes over both.  If index is closed, the whole file is read now. */
struct grouptable *grouptable_open(struct file file, struct activeindex index,
    struct error *err);
void grouptable_free(struct grouptable *t);

/* Stop using the index: read and check the whole text, if that is not done. */
int grouptable_read_whole(struct grouptable *t, struct error *err);
/* As active_weight(). */
size_t grouptable_weight(const struct grouptable *t);
/* Has the index been found damaged or wrong since this was last asked? */
bool grouptable_take_doubt(struct grouptable *t);
/* Make the index of a table that was read whole, and has not been listed. */
bool grouptable_make_index(const struct grouptable *t, const struct dir *ctl,
    const struct stat *active);

/* These three give removed groups as well; the first two, NULL for none. */
struct group *grouptable_find(struct grouptable *t, struct slice name);
struct group *grouptable_at(struct grouptable *t, size_t i);
int grouptable_each(struct grouptable *t, active_visit *visit, void *context,
    struct error *err);

/* Add a group that is not there, after the others, with only its name set. */
struct group *grouptable_add(struct grouptable *t, struct slice name);
/* flag has been checked. */
void grouptable_set_flag(struct grouptable *t, struct group *g,
    struct slice flag);

#endif
