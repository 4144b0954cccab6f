/*
 * writer.h - articles that a commit has decided on, and their writing.
 *
 * They are written on all cores, each directory by one thread, and meanwhile
 * the commit can go on deciding.  For commit.c alone.
 */
#ifndef SPILL_H
#define SPILL_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/parallel.h"
#include "news/base/slice.h"
#include "news/format/names.h"
#include "news/site/site.h"

/* Zeroed but for site, it is empty.  Once started, it must not be touched. */
struct spill {
	const struct site *site;
	struct chain **chains;
	size_t count, room, articles;
	struct arena arena;

	bool started;
	pthread_t thread;
	int result;
	struct error error;
};

/*
 * Add an article, and return room for its links, for the caller to fill in.
 * Only head is copied.  *chain is the list for the first link's group; NULL
 * starts one.
 */
struct link *spill_add(struct spill *s, struct chain **chain, size_t links,
    struct slice head, struct slice body);
/* Begin to write them, in the background. */
int spill_start(struct spill *s, struct error *err);
/* Wait until they are written, or write them now; then empty s. */
int spill_finish(struct spill *s, struct error *err);
/* Write no more than has been begun, wait for that, and empty s. */
void spill_free(struct spill *s);

#endif
