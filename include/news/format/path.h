/* path.h - the sites that an article has been through, after RFC 5537. */
#ifndef NEWS_PATH_H
#define NEWS_PATH_H

#include <stdbool.h>

#include "news/base/slice.h"

/*
 * Take the next site from *rest, which starts as a Path value.  Diagnostics
 * are not sites, nor is the tail entry, nor anything to the right of .POSTED.
 * False when none is left.
 */
bool path_next(struct slice *rest, struct slice *site);

#endif
