/*
 * keep.h - what one input leaves in in.coming/bad.
 *
 * Nothing is made durable until the input is done, and if that fails it is all
 * taken back: a transport that retries every hour must not add a copy each
 * time.
 */
#ifndef KEEP_H
#define KEEP_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/incoming/bad.h"
#include "unpack.h"

/* One thread writes to each. */
enum part {
	PART_REFUSED,  /* a batch of the articles that were unfit */
	PART_OVERSIZE, /* a batch of those that were too large */
	PART_DAMAGE,   /* up to where we resumed */
	PART_REST,     /* damage that runs to the end */
	PART_WHOLE,    /* the input as it came, in place of any of the above */
	PART_COUNT
};

struct keeping {
	const struct unpacking *input;
	struct bad_part parts[PART_COUNT];
	atomic_size_t spent; /* of the input's allowance */
	atomic_bool whole;   /* the input itself is to be kept */
};

void keeping_init(struct keeping *k, struct bad *bad,
    const struct unpacking *input);
/* May so many bytes be kept as they are?  If not, the whole input will be. */
bool keeping_allows(struct keeping *k, uint64_t bytes);
/* When both threads have done.  result is as for bad_finish(). */
int keeping_finish(struct keeping *k, const char *why_whole, int result,
    struct error *err);

#endif
