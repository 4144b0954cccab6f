/*
 * repeats.h - the Message-IDs that come with more than one date.
 *
 * The batch is written by date, so only these need be remembered all through.
 * They are found by a sort of their own, in bounded memory.
 */
#ifndef NEWSIMPORT_REPEATS_H
#define NEWSIMPORT_REPEATS_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/mem.h"
#include "news/base/table.h"
#include "sorter.h"

/* Zeroed but for the sorter, it is ready. */
struct repeats {
	struct sorter *sorter;
	struct table by_hash;
	struct arena arena;
	int64_t last_hash, last_date; /* while sorting */
};

int repeats_add(struct repeats *r, const struct dated *a, struct error *err);
/* After the last has been added. */
int repeats_find(struct repeats *r, struct error *err);
/* Was this asked before, of a different article with a's Message-ID? */
bool repeats_differs(struct repeats *r, const struct dated *a);
void repeats_free(struct repeats *r);

#endif
