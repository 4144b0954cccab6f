/*
 * postcheck.h - the checks on a proto-article: a post that is not yet injected.
 *
 * What we relay is read leniently (article.h).  What starts here must be what
 * RFC 5536 says to generate, so that no site further on has cause to drop it.
 * Only the names of groups and of other articles are as odd as we find them.
 */
#ifndef NEWS_POSTCHECK_H
#define NEWS_POSTCHECK_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"

/* How old a post may be.  A moderator's copy keeps its author's Date. */
#define POST_MOST_DAYS 14
/* How long a line of its header may be. */
#define POST_LINE_MOST 998

/*
 * Steps 2 and 3 of RFC 5537 section 3.5, for text that was handed in at
 * `taken'; doubt is as from clock_doubt().  The error, an ERROR_DATA, tells the
 * poster what to change.
 */
int postcheck(struct slice text, int64_t taken, int64_t doubt,
    struct error *err);

/* The Message-ID that a post cancels or supersedes; empty if there is none. */
struct slice postcheck_target(struct slice text);

/*
 * Is it the name of a field, such as Bcc, that is for the poster's eyes only?
 */
bool postcheck_is_private(struct slice name);

#endif
