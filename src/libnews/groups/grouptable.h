/*
 * grouptable.h - the groups that the text of active lists.  For active.c alone.
 *
 * Every line is checked and hashed, but a run mostly needs few of the groups,
 * so a struct group is made only when it is first asked for.
 */
#ifndef GROUPTABLE_H
#define GROUPTABLE_H

#include <stddef.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/groups/active.h"

struct grouptable;

/* Takes over text, leaving it empty. */
struct grouptable *grouptable_parse(const char *name, struct buf *text,
    struct error *err);
void grouptable_free(struct grouptable *t);

/* These two return removed groups as well, and NULL if there is none. */
struct group *grouptable_find(struct grouptable *t, struct slice name);
struct group *grouptable_at(struct grouptable *t, size_t i);

/* Add a group that is not there, after the others, with only its name set. */
struct group *grouptable_add(struct grouptable *t, struct slice name);
/* flag has been checked. */
void grouptable_set_flag(struct grouptable *t, struct group *g,
    struct slice flag);

#endif
