/*
 * removing.h - the store's part in a removal (removal.h).  LOCKexpire is held
 * throughout.
 */
#ifndef NEWS_REMOVING_H
#define NEWS_REMOVING_H

#include "news/store/store.h"

/*
 * Each kind has a larger structure of its own, which starts with this.  Trouble
 * in one group is left in that group's `fault'.
 */
struct store_removal {
	struct store *store;
	struct due_group *const *groups; /* each with its links sorted */
	size_t count;
	enum link_state state;
};

/* Articles of which nothing may be left, dead or damaged records included. */
struct erasure {
	const struct id_list *ids;
	/* One was not found whole, so any damage may hide it, and is an error.
	 */
	bool in_doubt;
};

struct tidy_rule {
	int64_t cold_before; /* compress what came before this time */
	bool thorough;	     /* erase all that has expired, however small */
	const struct erasure *erase; /* or NULL; all packs are read for it */
};

struct removing {
	size_t size; /* of the kind's structure, which the caller provides */
	/* Free it even after a failure. */
	int (*begin)(struct store_removal *r, const struct turn *turn,
	    struct error *err);
	/* Durably remove the articles, between turns.  It works on a full disk.
	 */
	int (*remove)(struct store_removal *r, struct error *err);
	/*
	 * Take the lines of one of the groups out of its overview, in a turn
	 * that does not end before the barrier.
	 */
	void (*unlist)(struct store_removal *r, size_t i,
	    struct barrier *barrier);
	void (*free)(struct store_removal *r);

	/* The rest are NULL where there would be nothing to do. */

	/*
	 * Durably make a link able to outlive its article's others, as one that
	 * C News made symbolic is not.
	 */
	int (*detach)(struct store *s, struct link link, struct error *err);
	/*
	 * Erase what has been cancelled, give back the room of what has
	 * expired, and compress.  Seal first, so that commits keep away.
	 */
	int (*seal)(struct store *s, const struct turn *turn,
	    struct tidy_rule rule, struct error *err);
	int (*tidy)(struct store *s, struct tidy_rule rule, struct error *err);
};

const struct removing *store_removing(const struct store *s);

#endif
