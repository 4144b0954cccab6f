/*
 * survey.h - what the packs hold, learned from the packs alone.
 *
 * An audit cannot trust overview, which is how everything else finds articles.
 */
#ifndef SURVEY_H
#define SURVEY_H

#include "overview.h"

struct known_place {
	uint32_t number;
	uint32_t key;
	uint64_t pack;
};

/* One group's live links. */
struct surveyed {
	struct slice name;
	struct known_place *places; /* in order */
	size_t count, room;
	bool in_order;
};

/* Zeroed, it is empty. */
struct survey {
	struct surveyed **groups; /* all that have a link, or any overview */
	size_t count, room;
	struct pack_ids packs, damaged;
	bool pool_lost;
	bool
	    seeking; /* survey_seek() has begun it, and it has dead links too */
	size_t unread; /* so many of the oldest packs */

	struct table by_name;
	struct arena arena;
};

/* Read every pack.  The pool is as pool_update() has left it. */
int survey_take(struct survey *v, const struct site *site,
    const struct pool *pool, struct error *err);
/* NULL if there is no such live link. */
const struct known_place *survey_find(const struct survey *v, struct link link);
/*
 * For a survey that is not taken: read packs, from the newest back to `oldest',
 * until one has the link, live or dead.  No pack is read twice, however many
 * links are sought.  May return FILE_ABSENT.
 */
int survey_seek(struct survey *v, const struct site *site,
    const struct pool *pool, struct link link, uint64_t oldest,
    struct place *place, struct error *err);
void survey_free(struct survey *v);

/*
 * Of the links that share a status, only overview and history know which have
 * gone, and either may have lost a line.  Returns 1, 0 or -1.  Any thread.
 */
int shared_link_is_live(const struct site *site, const struct pool *pool,
    const struct record *r, struct link link, struct error *err);

#endif
