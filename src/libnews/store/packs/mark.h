/* mark.h - marking links as dead, in the packs and in overview. */
#ifndef MARK_H
#define MARK_H

#include "packs.h"

struct marking {
	const struct site *site;
	struct table due; /* the struct due_group of each name */
	enum link_mark mark;
	uint64_t last; /* commits may be appending to this pack, or a later */
};

/*
 * Mark the due links in one pack, needing no room unless it is cold.  A pack
 * with nothing left goes.  Each link that it has, live or dead, is noted as
 * found.  Sets *to_sync if the pack must still be synced.
 */
int mark_pack(const struct marking *m, uint64_t id, bool *to_sync,
    struct error *err);
/* In a turn, make the due lines of the log dead. */
int mark_log(const struct marking *m, struct barrier *barrier,
    struct error *err);
/* The same for one group's own file. */
int mark_overview(const struct site *site, struct due_group *g,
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
