/* handover.h - giving a post that was made at a replica to its primary. */
#ifndef NEWS_HANDOVER_H
#define NEWS_HANDOVER_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/site/site.h"

struct handover {
	/* For a primary that injects it as its poster's.  Either may be empty.
	 */
	struct slice address, person;
	struct slice proto;
	/*
	 * To any other, the replica is the poster.  It gets the article as
	 * injected here, unless there is an objection.
	 */
	struct slice injected;
	const char *objection;

	bool held; /* set if the primary holds it for a moderator */
};

/*
 * Returns 0 once the primary has it, -1 for "later", or 1 for a refusal.  That
 * of a duplicate has the cause EEXIST.
 */
int handover_post(const struct site *site, struct handover *h,
    struct error *err);

#endif
