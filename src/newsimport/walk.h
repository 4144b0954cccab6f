/* walk.h - finding the files of a directory tree that may hold news. */
#ifndef NEWSIMPORT_WALK_H
#define NEWSIMPORT_WALK_H

#include <stdbool.h>

#include "news/base/error.h"

/* `regular' is false for a device, a pipe or a link to nowhere. */
typedef int walk_visit(void *context, const char *path, bool regular,
    struct error *err);

/*
 * Visit each file below a directory, short names first so that articles come by
 * number.  Links are followed, but not round in circles.  Names that start with
 * a dot are passed over, as are a spool's queues.
 */
int walk_tree(const char *top, walk_visit *visit, void *context,
    struct error *err);

#endif
