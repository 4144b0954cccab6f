/*
 * demand.h - NEWSCTL/nntp.demand: the groups that a leaf's readers read.
 *
 * Time in which the leaf fetches nothing does not count against a group, so
 * one that has been switched off for months still knows what to fetch.
 */
#ifndef NEWS_DEMAND_H
#define NEWS_DEMAND_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/table.h"
#include "news/site/site.h"

/* The times are 0 for never. */
struct demanded {
	struct slice group;
	int64_t read;
	int64_t visited; /* when it was fetched for a reader who waited */
};

struct demand {
	const struct site *site;
	int64_t pulled, expired; /* when nntppull last did so */
	struct demanded **v;
	size_t count, room;
	struct table by_group;
	struct arena arena;
	struct file lock;
};

/* Takes no lock.  Free d even after a failure. */
int demand_load(struct demand *d, const struct site *site, struct error *err);
/* The same, under a lock that demand_free() gives up. */
int demand_edit(struct demand *d, const struct site *site, struct error *err);
int demand_save(const struct demand *d, struct error *err);
void demand_free(struct demand *d);

/* NULL if the group has no entry. */
struct demanded *demand_find(const struct demand *d, struct slice group);
/* Find or make its entry.  NULL if `demand-groups' others have one. */
struct demanded *demand_add(struct demand *d, struct slice group);
/* Is it to be fetched?  g may be NULL. */
bool demand_wants(const struct demand *d, const struct demanded *g);
/* Is a time so old that it is worth a write to renew it? */
bool demand_is_stale(const struct demand *d, int64_t when);
/* Note that a pull has succeeded. */
void demand_pulled(struct demand *d);

#endif
