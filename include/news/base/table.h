/*
 * table.h - hashing, and a hash table from text to pointers.
 *
 * All hashes are keyed, so a sender cannot choose names that collide.
 */
#ifndef NEWS_TABLE_H
#define NEWS_TABLE_H

#include <stddef.h>
#include <stdint.h>

#include "news/base/slice.h"

struct hash_key {
	uint64_t k0, k1;
};

/* SipHash-1-3.  The result is the same on every machine. */
uint64_t hash_slice(struct hash_key key, struct slice s);

/* Zeroed, a table is empty.  It copies neither keys nor values. */
struct table {
	struct table_slot *slots;
	size_t count, room;
};

/* The value under key, or NULL. */
void *table_get(const struct table *t, struct slice key);
/*
 * Add a value, which is not NULL.  If key is there, return its value instead.
 */
void *table_add(struct table *t, struct slice key, void *value);
/* A hint that key comes soon: in a large table, its slot is slow to fetch. */
void table_expect(const struct table *t, struct slice key);
/* Make room for count keys at once, to spare the rehashing. */
void table_reserve(struct table *t, size_t count);
/* Empty the table; it may be used again. */
void table_free(struct table *t);

#endif
