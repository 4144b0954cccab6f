/* distribpats.h - the Distribution of a post that gives none.  See inews(1). */
#ifndef NEWS_DISTRIBPATS_H
#define NEWS_DISTRIBPATS_H

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"

#define DISTRIBPATS_FILE "distrib.pats"

/*
 * Set distribution to that of the heaviest line that fits one of a list of
 * groups, or to nothing.  text came from `name', and every line is checked.
 */
int distribpats_find(const char *name, struct slice text, struct slice groups,
    struct buf *distribution, struct error *err);

#endif
