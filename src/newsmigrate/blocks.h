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
	struct value *last; /* of its own values */
	struct block *parent;
	struct block *next, *earlier; /* in the file, at any depth */
};

/*
 * Read a file and those that it includes.  *top stands for the file itself, and
 * its `earlier' is the last block.  May return FILE_ABSENT, with an empty one.
 */
int blocks_read(struct folder *f, const char *name, const struct block **top,
    struct error *err);

/* The last value of a key in b, or else in the nearest block around it. */
const struct value *block_find(const struct block *b, const char *key);
struct slice block_text(const struct block *b, const char *key,
    const char *otherwise);
/* Whatever does not clearly say the opposite counts as `unclear'. */
bool block_truth(const struct block *b, const char *key, bool otherwise,
    bool unclear);

#endif
