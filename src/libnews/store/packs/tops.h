/*
 * tops.h - where the packs and each group's overview end.
 *
 * That is all that most commits need to know of the pool, and it is much
 * quicker to learn than its lines.  A server keeps it from one commit to the
 * next.
 */
#ifndef TOPS_H
#define TOPS_H

#include "overview.h"

/* Zeroed, it knows nothing. */
struct tops {
	struct last_pack last;
	uint64_t pool_length;
	bool current; /* those two are as our last commit left them */
	bool moved;   /* the pool has a POOL_MOVED */

	struct file pool;
	uint64_t pool_read; /* so much of it is in the table */
	struct table by_group;
	struct arena arena;
};

/*
 * In a turn: read what the pool has gained.  It must only have grown since the
 * last call.  May return FILE_ABSENT.
 */
int tops_update(struct tops *t, const struct site *site, struct error *err);
/* A group's highest number.  NULL if neither the pool nor tops_raise() gave
 * one.
 */
const uint32_t *tops_find(const struct tops *t, struct slice group);
void tops_raise(struct tops *t, struct slice group, uint32_t number);
void tops_free(struct tops *t);

#endif
