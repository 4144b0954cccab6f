/*
 * blocks.h - the syntax of inn.conf, innfeed.conf, incoming.conf, readers.conf
 * and storage.conf: "key: value", and "type name { ... }" with more inside.
 */
#ifndef NEWSMIGRATE_BLOCKS_H
#define NEWSMIGRATE_BLOCKS_H

#include <stdbool.h>

#include "folder.h"

struct value {
	struct line line; /* its text is the value, without quotes */
	struct slice key;
	struct value *earlier;
};

struct block {
	struct line line; /* its text is the name */
	struct slice type;
	struct value *last; /* of its values */
	const struct value
	    *inherited; /* the first of those that is not its own */
	struct block *parent;
	const struct block *defaults; /* where to seek a key that it lacks */
	struct block *next, *earlier; /* in the file, at any depth */
};

/*
 * Read a file and those that it includes.  *top stands for the file itself, and
 * its `earlier' is the last block.  May return FILE_ABSENT, with an empty one.
 */
int blocks_read(struct folder *f, const char *name, const struct block **top,
    struct error *err);

/*
 * The last value of a key in b, or else in the nearest block around it.  In
 * readers.conf and incoming.conf, only what stands above b counts there.
 */
const struct value *block_find(const struct block *b, const char *key);
struct slice block_text(const struct block *b, const char *key,
    const char *otherwise);
/* Whatever does not clearly say the opposite counts as `unclear'. */
bool block_truth(const struct block *b, const char *key, bool otherwise,
    bool unclear);
/* The last of b's values whose key is not among these, or NULL. */
const struct value *block_other_key(const struct block *b, const char *keys);

#endif
