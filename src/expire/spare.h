/* spare.h - letting off the links that a feed has not been sent yet. */
#ifndef SPARE_H
#define SPARE_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/feed/queue.h"
#include "scan.h"

struct feed_tally {
	uint64_t spared, lost;
};

struct feeds {
	/* The caller sets these, and zeroes the rest. */
	const struct site *site;
	struct store *store;
	bool dry_run, verbose;

	struct queue_list queues;
	/* For each queue; NULL until it is listed. */
	struct feed_tally *tallies;
	bool losing; /* a queued link of this round is still due */
	/* This round's due links by Message-ID, if a queue has only those. */
	struct table by_id;
	struct arena ids;
	/* A queue could not be read, so every article is taken to be queued. */
	bool unknown;
	struct error why_unknown;
	uint64_t unread; /* articles that could not be, and so were spared */
	struct error why_unread;
};

/*
 * Spare what is queued, unless it is urgent or its disk is nearly full.  A post
 * made here has no other copy, and is spared even then.
 */
void spare_queued(struct feeds *f, struct round *round);
/* Say which queued links are to go, once nothing else can spare them. */
void spare_tell_losses(struct feeds *f, struct round *round);
void feeds_free(struct feeds *f);

#endif
