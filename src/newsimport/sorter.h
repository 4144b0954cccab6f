/*
 * sorter.h - putting any number of articles into date order in bounded memory.
 *
 * Articles of the same date stay in the order in which they came.  What does
 * not fit in memory goes to nameless files, so nothing is left after a kill.
 */
#ifndef NEWSIMPORT_SORTER_H
#define NEWSIMPORT_SORTER_H

#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"

struct dated {
	int64_t date;
	struct slice id, text;
};

/* *article is good only for the call. */
typedef int sorter_visit(void *context, const struct dated *article,
    struct error *err);

struct sorter;

/*
 * Hold about `memory' bytes of articles at a time; the rest go in `directory'.
 */
struct sorter *sorter_new(size_t memory, const char *directory);
void sorter_free(struct sorter *s);

int sorter_add(struct sorter *s, const struct dated *article,
    struct error *err);
/* Visit them all in order.  Only sorter_free() may follow. */
int sorter_finish(struct sorter *s, sorter_visit *visit, void *context,
    struct error *err);

#endif
