/* unpacker.h - undoing compression through gzip, bzip2, xz or zstd. */
#ifndef NEWS_UNPACKER_H
#define NEWS_UNPACKER_H

#include <stdint.h>

#include "news/base/child.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/format/batch.h"

const char *unpacker_name(enum packing packing);
/*
 * Start one on a regular file, from an offset on; child_read() gives its
 * output. path and timeout are as in a struct command.
 */
int unpacker_start(struct child *c, enum packing packing, const struct file *f,
    uint64_t offset, const char *path, unsigned timeout, struct error *err);

enum unpacked {
	UNPACKED_TROUBLE = -1, /* of our own; it says nothing about the data */
	UNPACKED_WHOLE,
	UNPACKED_PART, /* the output is good, but not all that the file held */
	UNPACKED_CORRUPT
};

/* After the last of its output.  Unless that was whole, err says why. */
enum unpacked unpacker_wait(struct child *c, enum packing packing,
    struct error *err);

#endif
