/*
 * writer.h - records that a commit has decided on, and their writing.
 *
 * Another thread works out their checks and writes them, and meanwhile the
 * commit can go on deciding.  For add.c alone.
 */
#ifndef PACKS_WRITER_H
#define PACKS_WRITER_H

#include "news/base/parallel.h"
#include "news/store/adding.h"
#include "pack.h"

/* Zeroed but for site, it is empty.  Once started, it must not be touched. */
struct pack_writer {
	const struct site *site;
	struct unwritten *records;
	size_t count, room;
	struct buf heads; /* each record's count line and head */

	struct background background;
};

/* Add a record, whose body is not copied.  The line is record_format()'s. */
void pack_writer_add(struct pack_writer *w, struct place place,
    struct slice line, struct slice head, struct slice body);
/* Begin to write them, in the background. */
int pack_writer_start(struct pack_writer *w, struct error *err);
/* Wait until they are written, or write them now; then empty w. */
int pack_writer_finish(struct pack_writer *w, struct error *err);
/* As addition_describe(). */
void pack_writer_describe(struct pack_writer *w, write_room *room,
    void *context);
/* Wait for any writing that has begun. */
void pack_writer_free(struct pack_writer *w);

#endif
