/*
 * check.h - the checks, which set the states in an inventory.  History is
 * first.
 */
#ifndef CHECK_H
#define CHECK_H

#include "findings.h"
#include "idset.h"
#include "inventory.h"

/* Zeroed but for length, it is ready. */
struct checked_history {
	uint64_t length; /* of the part to check */
	struct idset ids;
	uint64_t *repeats; /* offsets of the lines that repeat an ID, rising */
	size_t repeat_count, repeat_room;
};

/* checkhistory.c: each line claims its articles. */
int check_history(struct inventory *inv, struct findings *f,
    struct checked_history *history, struct error *err);

/* checkgroups.c: the articles that are left over, overview, and the marks. */
int check_groups(struct inventory *inv, struct findings *f, struct idset *ids,
    const struct active *active, struct error *err);

#endif
