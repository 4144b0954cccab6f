/*
 * refusal.h - the one place to ask whether the site refuses a Message-ID.
 *
 * Filing asks here, and so does whatever declines an article before it is sent.
 */
#ifndef NEWS_REFUSAL_H
#define NEWS_REFUSAL_H

#include <stdbool.h>
#include <stdint.h>

#include "news/history/index.h"
#include "news/history/innhistory.h"
#include "news/history/takedowns.h"

enum refusal {
	REFUSAL_TROUBLE = -1,
	REFUSAL_NONE,
	REFUSAL_TAKEN_DOWN, /* whatever history says */
	REFUSAL_IN_HISTORY,
	REFUSAL_SEEN_BY_INN
};

/* Zeroed but for index, which stays the caller's, it is ready to be updated. */
struct refusals {
	struct index *index;
	const struct site *site;
	const struct turn *turn; /* NULL for one who holds no lock */
	uint64_t length;	 /* of history, for such a one to set */
	struct takedowns taken_down;
	struct inn_history inn;
	bool inn_open;
};

/* Catch up.  Call it in each turn, or with no turn before each question. */
int refusals_update(struct refusals *r, const struct site *site,
    const struct turn *turn, struct error *err);
/*
 * Sets *hit with REFUSAL_IN_HISTORY.  An import is how the articles that INN
 * had are brought here, so it is not refused for that.
 */
enum refusal refusal_of(struct refusals *r, struct slice id, bool import,
    struct index_hit *hit, struct error *err);
void refusals_free(struct refusals *r);

#endif
