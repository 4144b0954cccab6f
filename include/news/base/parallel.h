/* parallel.h - threads.  Signals go to the main thread alone. */
#ifndef NEWS_PARALLEL_H
#define NEWS_PARALLEL_H

#include <pthread.h>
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
