/*
 * keys.h - the keys of a range of history, in core.  For the index alone.
 *
 * A key is a hash of a line's Message-ID, and the line's offset.  Each takes
 * about 24 bytes here.
 */
#ifndef KEYS_H
#define KEYS_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/base/table.h"

#define HASH_BITS 48

struct key {
	uint64_t hash, offset;
};

/* Which lines of which history, and how they are hashed. */
struct range {
	struct hash_key key; /* drawn at each rebuild */
	uint64_t inode;
	uint64_t start, end;
	uint64_t last_offset, last_hash; /* of the line before the end */
};

uint64_t range_hash(const struct range *r, struct slice id);
/* Does r start where `before' ends, in the same index? */
bool range_follows(const struct range *r, const struct range *before);
/* Does its last line stand where it stood?  Not if it cannot be read. */
bool range_stands(const struct range *r, const struct file *history);

/* Which of count equal parts has this hash.  A greater has none before it. */
static inline uint64_t
hash_part(uint64_t hash, uint64_t count)
{
	return (hash >> (HASH_BITS - 32)) * count >> 32;
}

/* A hash table whose lists, one after another, are in order. */
struct keys {
	struct range range;
	struct key *v;
	size_t count, room;
	size_t linked; /* the rest are in no list yet */
	/* These hold places in v, counted from 1; 0 ends a list. */
	uint32_t *heads, *next;
	size_t head_count;
};

/* Start where another range ends; or with NULL, start a new index. */
void keys_begin(struct keys *k, const struct range *before);
/* Take in the next line of history. */
void keys_add(struct keys *k, struct slice line, uint64_t offset);
#define KEYS_STALE 1
/*
 * Take in the lines up to an offset.  Returns KEYS_STALE if the last that was
 * taken in no longer stands where it stood.
 */
int keys_read(struct keys *k, const struct file *history, uint64_t to,
    struct error *err);
void keys_free(struct keys *k);

/* Goes through the keys in order of hash, until one is added. */
struct keys_cursor {
	const struct keys *keys;
	size_t head;
	uint32_t place;
};

/* Start at the first key whose hash is not below this. */
struct keys_cursor keys_seek(struct keys *k, uint64_t hash);
bool keys_next(struct keys_cursor *c, struct key *key);

#endif
