/*
 * indexfile.h - the index on disk: history.db, and history.stamp that vouches
 * for it.  For the index's own files and newhistory.c alone.
 *
 * A key is a generation, a keyed hash of the Message-ID, and its line's offset.
 * Keys added after the last rebuild are of a later generation, so they lie
 * together, and adding them dirties few pages however large the rest is.
 */
#ifndef INDEXFILE_H
#define INDEXFILE_H

#include <stdbool.h>
#include <stdint.h>

#include "btree.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/base/table.h"
#include "news/site/site.h"

#define INDEX_FILE "history.db"
#define INDEX_DRAFT "history.db.new"

enum generation {
	GENERATION_REBUILT,
	GENERATION_ADDED
};

/* How much of which history the index covers, and which index that is. */
struct stamp {
	struct hash_key key;
	uint64_t covered;
	uint64_t last_offset,
	    last_hash; /* of the last line covered, and its ID */
	uint64_t history_inode;
	uint64_t index_size, index_mtime;
};

/* Returns 1 if there is a clean stamp and the files agree with it; 0; or -1. */
int stamp_read(const struct site *site, struct stamp *s, struct error *err);
/* The quick part of that: are they still the files that it names? */
int stamp_fits(const struct site *site, const struct stamp *s,
    struct error *err);
/* Durably withdraw it.  This comes before any change to either file. */
int stamp_withdraw(const struct site *site, struct error *err);
/* Vouch for the files as they are now, which must be durable. */
int stamp_write(const struct site *site, struct stamp *s, struct error *err);

uint64_t stamp_hash(const struct stamp *s, struct slice id);
struct btree_key key_make(enum generation generation, uint64_t hash,
    uint64_t offset);
/* Do two keys differ in their offsets at most? */
bool key_same_id(const struct btree_key *a, const struct btree_key *b);
uint64_t key_offset(const struct btree_key *key);

/* Keys gathered in core, so that they can be loaded in order. */
#define BINS 256
struct gathering {
	struct stamp stamp;
	enum generation generation;
	struct bin {
		struct btree_key *keys;
		size_t count, room;
	} bins[BINS];
};

/* Continue from a stamp; or with NULL, start a new index. */
void gathering_begin(struct gathering *g, const struct stamp *from);
/* Take in the next line of history. */
void gathering_add(struct gathering *g, struct slice line, uint64_t offset);
/* Durably put the keys in a file: a new one, if the index is new. */
int gathering_load(struct gathering *g, const struct site *site,
    const char *name, struct error *err);
void gathering_free(struct gathering *g);

#endif
