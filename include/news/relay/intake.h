/*
 * intake.h - the one way in for articles: text in, a verdict for each out.
 *
 *	intake_open(&in, ...);			once; it may stay open for days
 *	intake_add(&in, &list, text, ...);	for each article, as it comes
 *	intake_file(&in, &list, ...);		when the list is full, or input
 *						falls silent
 *	answer by list.v[i].verdict, then arrivals_clear(&list);
 *	intake_follow_up(&in);			when nobody waits for an answer
 *
 * The site is locked only within intake_file() and intake_follow_up(), so the
 * caller may wait for input between any two of these calls.
 */
#ifndef NEWS_INTAKE_H
#define NEWS_INTAKE_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/incoming/bad.h"
#include "news/relay/arrivals.h"
#include "news/relay/filter.h"
#include "news/relay/relay.h"
#include "news/site/site.h"

/* Zeroed, it is closed. */
struct intake {
	struct site *site;
	struct filter filter;
	struct relay *relay;
	struct bad *bad;
	bool unattended; /* as in the options */
	/* Called for each failure that loses nothing and stops nothing else. */
	int (*report)(const struct site *site, const struct error *err);
};

/*
 * The caller first asks incoming_stopped() whether the admin has paused filing.
 * Close it even after a failure.
 */
int intake_open(struct intake *in, struct site *site,
    struct relay_options options,
    int (*report)(const struct site *site, const struct error *err),
    struct error *err);
void intake_close(struct intake *in);

/*
 * Copy an article to the list, parse it, examine it by the rules, and ask the
 * filter, which filter_tell_peer() should have told the sender.  Its lines may
 * end in CRLF.  The caller enforces max-article, and sees to arrivals_fit().
 * Returns -1, with the list as it was, if the filter fails.
 */
int intake_add(struct intake *in, struct arrivals *list, struct slice text,
    struct error *err);

/*
 * Judge and file the list, keep the unfit in in.coming/bad, and commit.  After
 * 0, every verdict is final and on disk.  After -1 none counts: the sender must
 * offer them all again, and any that were filed will then be duplicates.
 */
int intake_file(struct intake *in, struct arrivals *list,
    const struct origin *origin, struct error *err);

/* Act on cancels and run command feeds, which a commit only queues. */
void intake_follow_up(struct intake *in);
/* As relay_rest().  Closing does it too. */
void intake_rest(struct intake *in);

/*
 * The first step of intake_file(), for a caller whose commits span several
 * lists: give list->v[i] its verdict, as relay_offer() does.  That caller keeps
 * the unfit, and commits in->relay; until then the site stays locked.  Another
 * thread may add to another list.
 */
int intake_offer(struct intake *in, struct arrivals *list, size_t i,
    const struct origin *origin, struct error *err);

#endif
