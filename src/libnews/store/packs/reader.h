/*
 * reader.h - reading one record of a pack, and little else.
 *
 * The pack stays open for the next, and so do the blocks that were unpacked.  A
 * server keeps many packs open.
 */
#ifndef READER_H
#define READER_H

#include "../kind.h"
#include "pack.h"

/* A record's key, and where it lies now. */
struct point {
	uint64_t key, offset;
};

struct open_pack {
	uint64_t id;
	bool cold;
	struct file file;
	struct stat seen;
	uint64_t
	    requests; /* the store's, when the name last led to this file */
	struct point last; /* the record last read; if cold, within text */
};

/* Zeroed, it has no pack open. */
struct pack_reader {
	struct open_pack *slots; /* each pack has one in which it can be */
	size_t slot_count;
	struct open_pack *open; /* the one that all below belongs to */
	struct buf text;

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
int pack_read(struct pack_reader *p, const struct store *s, struct place place,
    struct record *r, struct error *err);
void pack_reader_close(struct pack_reader *p);

#endif
