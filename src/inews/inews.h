/*
 * inews.h - what the parts of inews share.
 *
 * main.c reads all that is the poster's, and has compose.c make a draft of it.
 * Only then does submit.c open the site, which costs root its own rights.
 */
#ifndef INEWS_H
#define INEWS_H

#include <sys/types.h>

#include <stdbool.h>

#include "news/base/buf.h"

struct submission {
	uid_t poster;
	bool only_print, no_organization, no_control;
};

/*
 * Give draft the site's defaults, and post it, or only print it.  Reports any
 * failure, and returns the exit code.
 */
int submit(struct buf *draft, const struct submission *how);
/* Deliver the posts that users have left.  Returns the exit code. */
int submit_waiting(void);
/* List a user's posts that wait or were refused.  Returns the exit code. */
int show_status(uid_t poster);

#endif
