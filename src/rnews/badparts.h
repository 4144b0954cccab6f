/*
 * badparts.h - the files that one input leaves in in.coming/bad.
 *
 * Nothing is made durable until the input is done, and if that fails it is all
 * taken back: a transport that retries every hour must not add a copy each
 * time.
 */
#ifndef BADPARTS_H
#define BADPARTS_H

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

struct bad_parts {
	const struct unpacking *input;
	struct bad_part v[PART_COUNT];
	atomic_size_t spent; /* of the input's allowance */
	atomic_bool whole;   /* the input itself is to be kept */
};

void bad_parts_init(struct bad_parts *b, struct bad *bad,
    const struct unpacking *input);
/* May so many bytes be kept as they are?  If not, the whole input will be. */
bool bad_parts_allow(struct bad_parts *b, uint64_t bytes);
/* When both threads have done.  result is as for bad_finish(). */
int bad_parts_finish(struct bad_parts *b, const char *why_whole, int result,
    struct error *err);

#endif
