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
	pthread_t thread;
	atomic_bool cancelled;
	uint64_t list_begun; /* os_millis() at the first article of this list */
	int result;	     /* of the thread, once it has ended */
	struct error error;

	pthread_mutex_t mutex; /* guards the counts and the flags below */
	pthread_cond_t changed;
	size_t filled, taken, released; /* lists, since the start */
	bool ended;
	bool never_waits; /* for a pipe, a child or a release, in this list */
	struct arrivals lists[READER_LISTS];
};

int reader_start(struct reader *r, struct splitter *splitter,
    struct intake *intake, struct error *err);
/* Wait for the next list.  NULL when there are no more. */
struct arrivals *reader_next(struct reader *r);

enum reader_state {
	READER_READY, /* reader_next() will not wait */
	READER_BUSY,
	READER_ENDED
};

enum reader_state reader_state(struct reader *r);
/*
 * Is there a next list?  It waits for one that comes straight from a file,
 * since to commit meanwhile would take longer.
 */
bool reader_has_more(struct reader *r);
/* Give back the lists that were taken, but for the latest `keep' of them. */
void reader_release(struct reader *r, size_t keep);
/* Stop the thread.  Returns -1 if it had not read all of the input. */
int reader_finish(struct reader *r, struct error *err);

#endif
