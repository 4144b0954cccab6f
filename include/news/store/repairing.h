/*
 * repairing.h - the store's part in checking and repairing (audit.h).
 *
 * The store must be open for STORE_CHECKING, but for the first two.  Whatever
 * changes it needs LOCKexpire and a turn, and is durable when it returns.
 */
#ifndef NEWS_REPAIRING_H
#define NEWS_REPAIRING_H

#include "news/store/store.h"

/* A part of the store that is no article's, or that is missing. */
struct store_damage {
	const char *file; /* relative to NEWSARTS */
	const char *what;
	struct slice text; /* what is there instead; it may be nothing */
	uint64_t offset;   /* of that */
};

typedef int damage_visit(void *context, const struct store_damage *d,
    struct error *err);

struct repairing {
	/* Visit each line of a group's overview, torn or not; a dead one is
	 * empty. */
	int (*each_overline)(struct store *s, struct slice group,
	    int (*visit)(void *context, struct slice line, struct error *err),
	    void *context, struct error *err);
	/* Add the name, relative to NEWSARTS, of the file that holds those. */
	void (*overview_name)(const struct store *s, struct slice group,
	    struct buf *name);
	/* Make these groups' overviews again from their articles. */
	int (*rebuild_overviews)(struct store *s, const struct slice *groups,
	    size_t count, struct error *err);
	/* Remove links.  Overview may go on listing them. */
	int (*discard)(struct store *s, const struct link *links, size_t count,
	    struct error *err);
	/* Note a link, there or gone, that a killed run may not have synced. */
	void (*note)(struct store *s, struct link link, bool there,
	    struct barrier *barrier);

	/* The rest are NULL where the kind has no use for them. */

	/* Put text under one link, where links can differ. */
	int (*replace)(struct store *s, struct link link, struct slice text,
	    struct error *err);
	int (*each_damage)(struct store *s, damage_visit *visit, void *context,
	    struct error *err);
	int (*drop_damage)(struct store *s, struct error *err);
};

const struct repairing *store_repairing(const struct store *s);

#endif
