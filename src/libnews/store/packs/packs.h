/* packs.h - the parts of the store that keeps articles in packs. */
#ifndef PACKS_H
#define PACKS_H

#include "../kind.h"
#include "reader.h"
#include "survey.h"
#include "tops.h"

/*
 * Where overview said that articles are.  A record keeps its place for life,
 * and itself says whose it is and whether it is live, so this needs no
 * checking.
 */
struct places {
	struct table stretches;
	struct arena arena;
	struct buf key;
};

struct packs {
	struct store base;
	struct pool pool;

	struct places places;
	struct buf group; /* of the link that was last looked up */

	struct pack_reader reader;
	struct record record; /* what that last gave */
	struct place last;    /* where it was last looked for */
	bool was_near;	      /* that came just after the one before */
	struct pack pack;     /* for one who is reading all of it; or empty */
	size_t cursor;	      /* its record that was last asked for */

	struct tops tops; /* for commits */
	uint32_t tag; /* of the packs that they begin; 0 until one is drawn */
	uint64_t sealed; /* commits will append to no pack up to this one */

	struct survey survey; /* under STORE_CHECKING */
	struct survey search; /* for what overview does not lead to */
	bool noted;	      /* its packs are in a barrier */
};

static inline struct packs *
packs_of(struct store *s)
{
	return (struct packs *)s;
}

/* packs.c */

/* Bring the pool up to date.  Fails if overview has been lost. */
int packs_update(struct store *s, struct error *err);

/* find.c */

void places_free(struct places *p);
/*
 * A live link's record, until the next call.  `queued' says that it was filed
 * after those with lower numbers.  May return FILE_ABSENT.
 */
int packs_find(struct store *base, struct link link, bool queued,
    const struct record **r, struct error *err);
/* The same at a place that a search gave.  If it is live, that is logged. */
int packs_read_unlisted(struct store *base, struct link link,
    struct place place, const struct record **r, struct error *err);

/* add.c */
extern const struct adding packs_adding;
/* The first pack that commits have still to be redone in; else UINT64_MAX. */
uint64_t packs_first_unfinished(const struct turn *turn);
/* remove.c */
extern const struct removing packs_removing;
int packs_discard(struct store *s, const struct link *links, size_t count,
    struct error *err);
/* rebuild.c */
int packs_rebuild_overviews(struct store *s, const struct slice *groups,
    size_t count, struct error *err);
/* repair.c */
extern const struct repairing packs_repairing;
/* repack.c */
int packs_seal(struct store *s, const struct turn *turn, struct tidy_rule rule,
    struct error *err);
int packs_tidy(struct store *s, struct tidy_rule rule, struct error *err);
/* dismantle.c */
int packs_dismantle(struct store *s, struct error *err);

#endif
