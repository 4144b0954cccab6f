/*
 * reader.h - reading one record of a pack, and little else.
 *
 * The pack stays open for the next, and so do the blocks that were unpacked.
 */
#ifndef READER_H
#define READER_H

#include "pack.h"

/* A record's key, and where it lies now. */
struct point {
	uint64_t key, offset;
};

/* Zeroed, it has no pack open. */
struct pack_reader {
	uint64_t id;
	bool cold;
	struct file file;
	struct stat seen;
	struct buf text;
	struct point last; /* the record last read; if cold, within text */

	struct buf packed; /* all of a cold pack */
	struct block *blocks;
	size_t count, room;
	size_t end; /* text holds the blocks just before this one */
	bool whole; /* or it holds all that can be had */
};

/*
 * Read the sound record at a place, as it is now; *r is good until the next
 * call.  FILE_ABSENT says only that it is not where it should be.
 */
int pack_read(struct pack_reader *p, const struct site *site,
    struct place place, struct record *r, struct error *err);
void pack_reader_close(struct pack_reader *p);

#endif
