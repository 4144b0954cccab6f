/* split.h - cutting an input into articles. */
#ifndef SPLIT_H
#define SPLIT_H

#include <stdbool.h>

#include "badparts.h"
#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/relay/arrivals.h"
#include "skip.h"
#include "unpack.h"

enum split_stage {
	SPLIT_PACKED,
	SPLIT_UNPACKED,
	SPLIT_BATCH,
	SPLIT_DONE
};

struct splitter {
	struct unpacking *input;
	struct skipper skipper;
	enum split_stage stage;
	bool counted;	  /* an article has been taken by its count */
	bool without_crs; /* the last count left out the CRs */
	struct buf start; /* of the last oversize article */
};

/* What came next in the input.  It is good until the next call. */
struct piece {
	enum arrival_kind kind;
	struct slice text;
	const char *reason; /* for all but a whole article */
};

void split_init(struct splitter *s, struct unpacking *input,
    struct bad_parts *parts);
/*
 * Returns 1, 0 at the end, or -1.  The first call takes off the envelopes.
 * What is not a whole article has been written to the parts.
 */
int split_next(struct splitter *s, struct piece *p, struct error *err);
void split_free(struct splitter *s);

#endif
