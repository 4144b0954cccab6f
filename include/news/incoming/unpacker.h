/* unpacker.h - undoing compression through gzip, bzip2, xz or zstd. */
#ifndef NEWS_UNPACKER_H
#define NEWS_UNPACKER_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/child.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/format/batch.h"

enum unpacked {
	UNPACKED_TROUBLE = -1, /* of our own; it says nothing about the data */
	UNPACKED_WHOLE,
	UNPACKED_WITH_RUBBISH, /* whole, but something else followed */
	UNPACKED_CUT_SHORT,    /* good as far as it goes */
	UNPACKED_CORRUPT
};

struct unpacker {
	/* The caller sets these four, and zeroes the rest. */
	enum compression compression;
	const char *path; /* these two are as in a struct command */
	unsigned timeout;
	bool from_stranger; /* who must not choose how much memory it takes */

	struct child child;    /* child_kill() it when done */
	enum unpacked outcome; /* TROUBLE until the output has ended */
};

const char *unpacker_name(enum compression compression);
/* Start it at an offset in a regular file. */
int unpacker_start(struct unpacker *u, const struct file *f, uint64_t offset,
    struct error *err);
/*
 * Returns the bytes read; -1 for trouble of our own; or 0 at the end, and then
 * err says why unless the outcome is WHOLE.
 */
ssize_t unpacker_read(struct unpacker *u, char *to, size_t room,
    struct error *err);

#endif
