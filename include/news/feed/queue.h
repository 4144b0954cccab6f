/*
 * queue.h - lists of work that waits, such as out.going/SITE/togo.
 *
 * A queue is named by its live file, relative to NEWSARTS, to which commits
 * append.  Its one reader holds NAME.lock, renames the live file to NAME.work,
 * and records in NAME.sent how far it has come; so neither waits for the other,
 * and only a line that fails is copied.  What C News left in NAME.1 to NAME.7,
 * NAME.next and NAME.more is taken first.
 *
 * Lines that fail go back to the live file, so that they hold up no others.
 * Each run tries those once.
 */
#ifndef NEWS_QUEUE_H
#define NEWS_QUEUE_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/base/stream.h"
#include "news/format/queueline.h"
#include "news/site/lock.h"
#include "news/site/site.h"

/*
 * The site's own work: cancels to act on, and group messages for newscontrol.
 */
#define QUEUE_CANCELS QUEUE_DIR "/.cancels/todo"
#define QUEUE_CONTROL QUEUE_DIR "/.control/todo"

/* Being the reader. */

/* What NAME.sent records.  Only `done' must be right. */
struct sent {
	uint64_t done; /* how much of the work file is finished with */
	/* How much of it, and of the live file, has been tried and failed. */
	uint64_t tried, tried_live;
	bool failing; /* a new line has failed, and none has succeeded since */
};

struct queue {
	struct stream lines; /* after queue_claim(): read these */
	bool retrying;	     /* they have failed in an earlier run */

	const struct site *site;
	char *name;
	struct dir dir;
	struct file lock, work, sent_file;
	struct sent sent;
	uint64_t synced_at;
	bool unsynced, took_live;
	/* Where this run's deferred lines start, in what was the live file. */
	uint64_t deferred_at;

	/* For queue_fail(). */
	unsigned most_failures; /* in a row; the reader may lower it */
	unsigned failures;
	uint64_t failed_end;  /* the lines from sent.done to here have failed */
	uint64_t passed_over; /* from here on, without a try in this run */
	uint64_t succeeded_at;
	bool was_failing; /* at the start */
	bool succeeded, given_up, failed;
	struct error failure; /* the first */
};

/* Is there perhaps something in it?  Takes no lock.  Returns 1, 0 or -1. */
int queue_has_work(const struct site *site, const char *name,
    struct error *err);
/* The same for lines that have come since the last run. */
int queue_has_news(const struct site *site, const char *name,
    struct error *err);
/* Without wait, may return LOCK_BUSY.  Close q in any case. */
int queue_open(struct queue *q, const struct site *site, const char *name,
    bool wait, struct error *err);
/*
 * Set q->lines to the oldest lines that are not done.  Returns 1, 0 if there
 * are none, or -1.  Of lines added since queue_open() it may give none, so a
 * loop over it ends.  It takes a turn, so call it outside one.
 */
int queue_claim(struct queue *q, struct error *err);
/*
 * All that lies before this offset of q->lines is done.  That survives a kill
 * at once, and a power cut after at most a second more of work.
 */
int queue_advance(struct queue *q, uint64_t offset, struct error *err);
/*
 * The lines from the last advance or failure up to this offset have failed, as
 * err says.  Returns 1 to go on, 0 to claim again, or -1.
 *
 * The link may only be down, so a first failure ends the run and moves nothing.
 * The next run goes on past failures, unless they are many in a row or slow.
 * Any run goes on past an article that is damaged.
 */
int queue_fail(struct queue *q, uint64_t offset, struct error *err);
/*
 * Durably keep some lines for the next run; then advance past them.  This is
 * for a reader that learns the fate of each line by itself.  Takes a turn.
 */
int queue_defer(struct queue *q, struct slice lines, struct error *err);
/* Both in one: deferred has those lines before offset that are to be kept. */
int queue_settle(struct queue *q, uint64_t offset, struct slice deferred,
    struct error *err);
/*
 * Make the progress durable, and let go.  result is as for file_close(); the
 * first failure that queue_fail() was given is returned too.
 */
int queue_close(struct queue *q, int result, struct error *err);

/* Add lines to a queue, durably.  Takes a turn. */
int queue_add(const struct site *site, const char *name, struct slice lines,
    struct error *err);

/*
 * Take the lines of articles that have gone out of the feeds' queues in
 * out.going.  One that is being served, or for whose copy there is no room, is
 * left for a later call.  It writes only if there is such a line; takes turns.
 */
int queues_prune(const struct site *site, struct error *err);

/* Looking on, with no lock. */

typedef int queue_visit(void *context, struct slice line, struct error *err);

/*
 * Call visit with each line that is not done, trimmed, until it returns -1.  If
 * the reader is at work a line may come twice, but none that waits is missed.
 */
int queue_each(const struct site *site, const char *name, queue_visit *visit,
    void *context, struct error *err);
/* How many such lines there are. */
int queue_length(const struct site *site, const char *name, uint64_t *lines,
    struct error *err);

struct queue_entry {
	char *feed; /* the site's name, or "newscontrol" */
	char *name;
};

struct queue_list {
	struct queue_entry *v;
	size_t count, room;
};

/*
 * Every queue of articles that may exist: those that sys names, the togo of any
 * other directory in out.going, and QUEUE_CONTROL.  Free list in any case.
 */
int queue_list(const struct site *site, struct queue_list *list,
    struct error *err);
void queue_list_free(struct queue_list *list);

#endif
