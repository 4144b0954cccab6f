/* strike.h - striking out dead links, in the packs and in overview. */
#ifndef STRIKE_H
#define STRIKE_H

#include "packs.h"

struct striking {
	const struct site *site;
	struct table due; /* the struct due_group of each name */
	enum link_status status;
	uint64_t last; /* commits may be appending to this pack, or a later */
};

/*
 * Strike out the due links in one pack, needing no room unless it is cold.  A
 * pack with nothing left goes.  Each link that it has, live or dead, is noted
 * as found.  Sets *to_sync if the pack must still be synced.
 */
int strike_pack(const struct striking *m, uint64_t id, bool *to_sync,
    struct error *err);
/* In a turn, make the due lines of the pool dead. */
int strike_pool(const struct striking *m, struct barrier *barrier,
    struct error *err);
/* The same for one group's own file. */
int strike_overview(const struct site *site, struct due_group *g,
    struct barrier *barrier, struct error *err);

/*
 * Call visit with each run of due numbers that are close enough together for it
 * to be quicker to read through them than to seek each.
 */
int due_each_run(const struct due_group *g,
    int (*visit)(void *context, uint32_t first, uint32_t last,
	struct error *err),
    void *context, struct error *err);

#endif
