/*
 * filter.h - the admin's own judge of articles, a long-lived child.
 *
 * It is sent each article after a line "#! rnews N", and answers with a line:
 * "accept", or "refuse" and a reason.  Never consult it within a turn.
 */
#ifndef NEWS_FILTER_H
#define NEWS_FILTER_H

#include "news/base/buf.h"
#include "news/base/child.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/site/site.h"

#define FILTER_REFUSED 1

/* Zeroed but for site, it is ready; the child starts when first needed. */
struct filter {
	const struct site *site;
	struct child child;
	struct buf line;
};

/*
 * Returns 0 to accept, as always when no filter is set; FILTER_REFUSED, with
 * the reason in err; or -1 if the filter died, hung or talked nonsense.
 */
int filter_judge(struct filter *f, struct slice article, struct error *err);
void filter_close(struct filter *f);

#endif
