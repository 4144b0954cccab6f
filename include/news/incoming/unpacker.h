/* unpacker.h - undoing compression through gzip, bzip2, xz or zstd. */
#ifndef NEWS_UNPACKER_H
#define NEWS_UNPACKER_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/child.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/format/batch.h"

const char *unpacker_name(enum packing packing);
struct unpacker {
	enum packing packing;
	const char *path; /* these two are as in a struct command */
	unsigned timeout;
	bool from_stranger; /* who must not choose how much memory it takes */
};

/* Start one at an offset in a regular file; child_read() has its output. */
int unpacker_start(struct child *c, struct unpacker how, const struct file *f,
    uint64_t offset, struct error *err);

enum unpacked {
	UNPACKED_TROUBLE = -1, /* of our own; it says nothing about the data */
	UNPACKED_WHOLE,
	UNPACKED_WITH_RUBBISH, /* whole, but something else followed */
	UNPACKED_CUT_SHORT,    /* good as far as it goes */
	UNPACKED_CORRUPT
};

/* After the last of its output.  Unless that was whole, err says why. */
enum unpacked unpacker_wait(struct child *c, enum packing packing,
    struct error *err);

#endif
