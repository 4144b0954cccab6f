/*
 * writer.h - articles that a commit has decided on, and their writing.
 *
 * They are written on all cores, each directory by one thread, and meanwhile
 * the commit can go on deciding.  For add.c alone.
 */
#ifndef WRITER_H
#define WRITER_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/parallel.h"
#include "news/base/slice.h"
#include "news/store/adding.h"

/* Zeroed but for site, it is empty.  Once started, it must not be touched. */
struct writer {
	const struct site *site;
	struct chain **chains;
	size_t count, room, articles;
	struct arena arena;

	struct background background;
};

/*
 * Add an article; all but its body is copied.  *chain is the list for the first
 * link's group; NULL starts one.
 */
void writer_add(struct writer *w, struct chain **chain,
    const struct new_article *a);
/* Begin to write them, in the background. */
int writer_start(struct writer *w, struct error *err);
/* Wait until they are written, or write them now; then empty w. */
int writer_finish(struct writer *w, struct error *err);
/* As addition_describe(). */
void writer_describe(const struct writer *w, write_room *room, void *context);
/* Write no more than has been begun, wait for that, and empty w. */
void writer_free(struct writer *w);

#endif
