/* packs.h - the parts of the store that keeps articles in packs. */
#ifndef PACKS_H
#define PACKS_H

#include "../kind.h"
#include "survey.h"

/* So many places are fetched at once, for those who read a group in order. */
#define PLACES_AHEAD 32

struct packs {
	struct store base;
	struct overlog log;

	struct buf group; /* whose places these are */
	struct known_place places[PLACES_AHEAD];
	size_t place_count;

	struct pack pack;  /* what was last read */
	bool whole;	   /* all of it was */
	uint32_t last_key; /* of the last place that was looked up */
	bool was_near;	   /* it came just after the one before */
	size_t cursor;	   /* the record that was last asked for */

	uint64_t sealed; /* commits will append to no pack up to this one */

	struct survey survey; /* under STORE_CHECKING */
	bool noted;	      /* its packs are in a barrier */
};

static inline struct packs *
packs_of(struct store *s)
{
	return (struct packs *)s;
}

/* packs.c */

/* Bring the log up to date.  Fails if overview has been lost. */
int packs_update(struct store *s, struct error *err);
/* Where overview says that a link is.  May return FILE_ABSENT. */
int packs_place(struct store *base, struct link link, struct place *place,
    struct error *err);

/* add.c */
extern const struct adding packs_adding;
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
int packs_seal(struct store *s, struct tidy_rule rule, struct error *err);
int packs_tidy(struct store *s, struct tidy_rule rule, struct error *err);
int packs_dismantle(struct store *s, struct error *err);

#endif
