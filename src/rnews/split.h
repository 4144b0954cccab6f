/* split.h - cutting unpacked input into articles. */
#ifndef SPLIT_H
#define SPLIT_H

#include <stdbool.h>

#include "reader.h"
#include "badparts.h"
#include "news/base/error.h"
#include "news/relay/filter.h"
#include "unpack.h"

struct splitter {
	struct unpacking *input;
	struct keeping *keeping;
	struct filter *filter;
	struct conveyor *conveyor;

	bool counted;	  /* an article has been taken by its count */
	bool without_crs; /* the last count left out the CRs */
	bool resumed;	  /* after damage */
	uint64_t crlfs;	  /* in what was last set aside */
};

/* Unpack the input, and put all that it holds on the conveyor, parsed. */
int split(struct splitter *s, struct error *err);

#endif
