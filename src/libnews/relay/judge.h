/*
 * relaying.h - the inside of a relay.  relay.c runs the turns; judge.c decides
 * whether and where an article is filed; filing.c describes that to the commit.
 */
#ifndef RELAYING_H
#define RELAYING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/commit/commit.h"
#include "news/config/sys.h"
#include "news/feed/route.h"
#include "news/groups/groupedit.h"
#include "news/history/index.h"
#include "news/relay/relay.h"
#include "news/removal/cancel.h"
#include "news/site/log.h"

struct relay {
	struct site *site;
	struct relay_options options;
	struct sys sys;
	struct router *router;
	struct index *index;
	struct waiting *waiting;
	int64_t cutoff;
	struct log log;
	uint64_t renumbered;
	bool used; /* the site has had more than imports; known only under -k */
	uint64_t use_checked; /* up to this offset of history */

	/* For one turn. */
	struct commit *commit; /* NULL between turns */
	struct active *active;
	struct roster *roster; /* NULL until a group is made */
	int64_t reach;

	/* For one article: what judge() found, and room to work in. */
	struct placing *places;
	size_t place_count, place_room;
	bool moderated;
	const char *note; /* if not NULL, a refusal is remembered with this */
	struct buf head, xref, overview, line;
};

/* As relay_offer().  If a is to be filed, r->places says where. */
int judge(struct relay *r, const struct article *a, const struct origin *origin,
    enum verdict *verdict, struct error *err);

/* Add a, with all that follows from it, to the commit and the log. */
void file_article(struct relay *r, const struct article *a, struct slice from);

#endif
