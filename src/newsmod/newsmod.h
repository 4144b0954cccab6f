/* newsmod.h - the verbs of newsmod. */
#ifndef NEWSMOD_H
#define NEWSMOD_H

#include "news/base/error.h"
#include "news/site/site.h"

/*
 * A verb gets its own name as argv[0], so it may use getopt(), and the site
 * open as its owner.  It returns an exit code, or -1 to have err reported.
 */
typedef int verb_fn(struct site *site, int argc, char *argv[],
    struct error *err);

/* who.c, cancel.c and ban.c */
verb_fn do_who, do_cancel, do_ban, do_unban;
/* held.c, try.c and filter.c */
verb_fn do_held, do_show, do_release, do_drop, do_forget, do_try, do_filter;

#endif
