/*
 * reuse.h - in an import, telling a duplicate from a different article under a
 * known Message-ID.  Old software reused IDs, and an archive may have the only
 * copy of the second article.
 */
#ifndef REUSE_H
#define REUSE_H

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/relay/arrivals.h"
#include "news/relay/relay.h"
#include "news/view/view.h"

/* Zeroed but for the site, it is ready. */
struct reuse {
	const struct site *site;
	struct view *view;
	/* The view cannot yet show this turn's articles, so these note them. */
	uint64_t turn;
	struct table by_id;
	struct arena arena;
};

/* Given each article with its verdict, make such a duplicate unfit. */
int reuse_check(struct reuse *r, const struct relay *relay,
    struct arrivals *list, struct arrival *a, struct error *err);
void reuse_free(struct reuse *r);

#endif
