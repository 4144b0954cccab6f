/*
 * reader.h - a thread that reads one input ahead of the filing.
 *
 * It cuts the input into articles (split.h), has them parsed and filtered
 * (intake_add), and hands them over in lists.  There are only a few lists, so
 * it waits when the filing falls behind.
 */
#ifndef READER_H
#define READER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/parallel.h"
#include "news/relay/intake.h"
#include "split.h"

#define READER_LISTS 3

struct reader {
	struct splitter *splitter;
	struct intake *intake;
	struct pipeline pipeline; /* its slots are the lists */
	struct arrivals lists[READER_LISTS];
	uint64_t list_begun; /* os_millis() at the first article of this list */
	atomic_bool never_waits; /* for a pipe or a child, in this list */
	atomic_bool done;	 /* no list is left to fill */
};

/* Read the input, and call take as pipeline_run() does. */
int reader_run(struct reader *r, struct splitter *splitter,
    struct intake *intake,
    int (*take)(void *context, size_t list, struct error *err), void *context,
    struct error *err);
/* Has the last list been taken? */
bool reader_has_ended(struct reader *r);
/*
 * Is there a next list?  It waits for one that comes straight from a file,
 * since to commit meanwhile would take longer.
 */
bool reader_has_more(struct reader *r);

#endif
