/*
 * batcher.h - what the parts of batcher share.
 *
 * serve.c works through one site's queue.  Its threads take turns at build.c,
 * which reads articles into a batch, and run compress.c side by side; the
 * site's own thread (jobs.c) hands the batches to send.c in order, and then
 * dequeues them. An NNTP peer is served by offer.c instead.
 */
#ifndef BATCHER_H
#define BATCHER_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/table.h"
#include "news/config/batchparms.h"
#include "news/feed/queue.h"
#include "news/nntp/peers.h"
#include "news/nntp/providers.h"
#include "news/site/site.h"
#include "news/store/store.h"

/* The site being served. */
struct target {
	struct site *site; /* ours */
	const char *name;
	const struct batchparm *parms;
	const struct provider *provider; /* NULL unless we are its leaf */
	struct queue queue;
	bool verbose;
	bool full; /* its transport has no room for more */
};

struct tally {
	uint64_t batches, articles;
	uint64_t bytes, compressed; /* before and after compression */
	uint64_t gone;		    /* queued, but no longer in the spool */
	uint64_t foreign;	    /* not ours to post, or not for the list */
	uint64_t uncarried;  /* posts to groups that the provider lacks */
	struct peer answers; /* of an NNTP server */
};

struct batch {
	/* Not a pipe: were we killed, uux would queue the half that it had. */
	struct file file;
	struct tally tally;
	bool unreadable; /* it is one line, whose article could not be read */
	uint64_t queue_end; /* the offset that sending it reaches */
};

/* build.c */

/* Zeroed but for the first two, it is ready. */
struct building {
	struct target *target;
	struct store *store;
	struct buf text; /* not yet written */
	struct buf next; /* the article in hand; empty if there is none */
	bool unreadable; /* instead, the last line failed, for this reason: */
	struct error why;
};

/* Refuse a queue that is another program's, before a claim takes it away. */
int build_check(const struct target *t, struct error *err);
/*
 * Build the next batch, which may be empty.  Returns 1, 0 at the end, or -1. If
 * it is unreadable, err says why.
 */
int build(struct building *b, struct batch *batch, struct error *err);
void building_free(struct building *b);
/* Did we inject it? */
bool posted_here(struct slice article);
/* An empty file for a batch that will be about so large. */
int batch_scratch(const struct target *t, struct file *f, uint64_t size,
    struct error *err);

/* compress.c */

/* Replace batch->file by its compressed form.  Safe from several threads. */
int compress_batch(const struct target *t, struct batch *batch,
    struct error *err);

/* send.c */

/* How many more batches the queue limit allows. */
int send_room(const struct target *t, uint64_t *room, struct error *err);
/* When this returns 0, the batch is the transport's. */
int send_batch(const struct target *t, const struct batch *batch,
    struct error *err);

/* serve.c */

/* Send up to `room' batches from the open queue, adding them to *sent. */
int serve(struct target *t, uint64_t room, struct tally *sent,
    struct error *err);

/* offer.c */

/* Offer the open queue to its NNTP server, adding the outcome to *sent. */
int offer_queue(struct target *t, struct tally *sent, struct error *err);

/* submit.c */

/* Do any posts for moderators wait for this feed? */
bool has_submissions(const struct site *site, const char *name);
/* Send them, reporting each failure.  Returns the exit code. */
int send_submissions(const struct target *t);
/* Remove them, adding to the count. */
int drop_submissions(const struct site *site, const char *name, uint64_t *count,
    struct error *err);

/* watch.c */

/* Zeroed, it allows one pass over the sites. */
struct watch {
	uint64_t end; /* by os_millis() */
	bool again;   /* the first pass is over */
	struct table rests;
	struct arena arena;
};

/* In the first pass every site is due; later, those with new news. */
bool watch_is_due(const struct watch *w, const struct site *site,
    const char *name);
/* Leave a site alone for a while. */
void watch_rest(struct watch *w, const char *name);
/* Wait for the next pass.  False if there is to be none. */
bool watch_wait(struct watch *w);
void watch_free(struct watch *w);

/* jobs.c */

struct jobs {
	/* The caller sets these, and zeroes the rest. */
	int (*serve)(struct target *t); /* returns an exit code */
	struct watch *watch;
	pthread_mutex_t mutex;
	pthread_cond_t changed;

	struct job *running;
	size_t count;
	int status; /* of the last to fail */
};

/*
 * Begin to serve a site, if it is due and is not being served.  The last of a
 * run needs no thread, and is served to the end.
 */
void jobs_start(struct jobs *j, struct target t, bool last);
/* Wait for all that have begun.  Returns the exit code. */
int jobs_wait(struct jobs *j);

/* requeue.c */

/* Empty all of a feed's queues, counting the lines. */
int drop_queues(struct site *site, const char *feed, uint64_t *lines,
    struct error *err);
/* Queue again what came within a span of time and sys would give the feed. */
int refill_queue(struct site *site, const char *feed, int64_t from,
    int64_t until, uint64_t *lines, struct error *err);

#endif
