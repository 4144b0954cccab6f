/*
 * btree.h - a sorted set of fixed-size keys in a file, for the index alone.
 *
 * This is all that we ask of Berkeley DB.  It has no transactions here, so
 * after a crash or any error the file must be thrown away.
 */
#ifndef BTREE_H
#define BTREE_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"

#define BTREE_KEY_SIZE 12

struct btree_key {
	uint8_t bytes[BTREE_KEY_SIZE];
};

enum btree_mode {
	BTREE_READ,
	BTREE_UPDATE,
	BTREE_CREATE
};

struct btree;

struct btree *btree_open(const struct dir *d, const char *name,
    enum btree_mode mode, struct error *err);
/* Makes what was put durable.  result is as for file_close(); t may be NULL. */
int btree_close(struct btree *t, int result, struct error *err);

/* Fastest by far in rising order. */
int btree_put(struct btree *t, const struct btree_key *key, struct error *err);
/* Replace *key by the least key that is not below it.  Returns 1, 0 or -1. */
int btree_seek(struct btree *t, struct btree_key *key, struct error *err);

#endif
