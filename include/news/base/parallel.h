/* parallel.h - threads.  Signals go to the main thread alone. */
#ifndef NEWS_PARALLEL_H
#define NEWS_PARALLEL_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "news/base/error.h"

int thread_start(pthread_t *thread, void *(*run)(void *), void *argument,
    struct error *err);

/* These can fail only through a bug, which ends the process. */
void thread_join(pthread_t thread);
void mutex_lock(pthread_mutex_t *mutex);
void mutex_unlock(pthread_mutex_t *mutex);
void cond_wake(pthread_cond_t *cond);
/* Wait for cond_wake(), or a tenth of a second: time to look for a signal. */
void cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex);

/* A job that can be begun in another thread.  Zeroed, it has not been. */
struct background {
	int (*job)(void *context, struct error *err);
	void *context;
	bool started;
	pthread_t thread;
	int result;
	struct error error;
};

int background_start(struct background *b,
    int (*job)(void *context, struct error *err), void *context,
    struct error *err);
/* Wait for it, if it has begun, and return what it did; else 0. */
int background_wait(struct background *b, struct error *err);

#define PIPELINE_MOST_SLOTS 10

/*
 * Work that is done ahead, and finished in order.  The caller has an array of
 * slots.  One thread fills them in turn; each is then worked on in a thread of
 * its own; and the caller takes them in the order of filling.
 */
struct pipeline {
	/* The caller sets these five, and zeroes the rest. */
	int (*fill)(void *context, struct error *err); /* all of them */
	int (*work)(void *context, size_t slot,
	    struct error *err); /* or NULL */
	void *context;
	size_t slots;
	size_t keep; /* how many stay in use once take() has returned */

	struct background filler;
	struct pipeline_job {
		struct pipeline *pipeline;
		struct background background;
	} jobs[PIPELINE_MOST_SLOTS];
	atomic_bool abandoned;

	pthread_mutex_t mutex; /* guards the rest */
	pthread_cond_t changed;
	size_t filled, taken, released; /* since the start */
	size_t wanted;			/* free slots that fill() waits for */
	bool ended;
};

/* For fill(): the slot to fill now. */
static inline size_t
pipeline_filling(const struct pipeline *p)
{
	return p->filled % p->slots;
}

/* For fill(): pass that slot on.  Await room before filling another. */
int pipeline_hand_over(struct pipeline *p, struct error *err);
/* For fill(): fail if take() has stopped. */
int pipeline_check(const struct pipeline *p, struct error *err);
/* For fill(): wait until so many slots are free, and then check. */
int pipeline_await_room(struct pipeline *p, size_t slots, struct error *err);

/*
 * Call take with each slot while it returns 1; it stops with 0 or -1.  A
 * failure of fill() or work() is returned in its turn.
 */
int pipeline_run(struct pipeline *p,
    int (*take)(void *context, size_t slot, struct error *err), void *context,
    struct error *err);
/* For take(): release what was taken, but for the latest `keep' slots. */
void pipeline_release(struct pipeline *p, size_t keep);

enum pipeline_state {
	PIPELINE_READY, /* a slot has been filled, and not yet taken */
	PIPELINE_BUSY,
	PIPELINE_ENDED
};

/* For take().  With `patient', it is BUSY only if fill() waits for a release.
 */
enum pipeline_state pipeline_state(struct pipeline *p, bool patient);

/*
 * Call job(context, i, err) for each i below count, on all cores if there are
 * enough jobs to pay for it.  The first failure is returned, and no job starts
 * after it.
 */
int parallel_for(size_t count,
    int (*job)(void *context, size_t i, struct error *err), void *context,
    struct error *err);
/* The same for jobs that between them deal with this many files. */
int parallel_for_files(size_t count, size_t files,
    int (*job)(void *context, size_t i, struct error *err), void *context,
    struct error *err);
/*
 * The same for jobs that wait for the disk.  It uses more threads than there
 * are cores, so that one flush can serve many.
 */
int parallel_for_waits(size_t count,
    int (*job)(void *context, size_t i, struct error *err), void *context,
    struct error *err);

#endif
