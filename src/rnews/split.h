/* split.h - cutting an input into articles. */
#ifndef SPLIT_H
#define SPLIT_H

#include <stdbool.h>

#include "badparts.h"
#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/incoming/framing.h"
#include "news/relay/arrivals.h"
#include "skip.h"
#include "unpack.h"

struct splitter {
	struct unpacking *input;
	struct skipper skipper;
	struct framing framing;
	bool unpacked;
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
