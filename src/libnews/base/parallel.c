/* parallel.c - threads. */
#include "news/base/parallel.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

#include "news/base/os.h"

/* More than this would only queue for the file system's own locks. */
#define MOST_THREADS 8
/* Each may hold a descriptor, and a site must work with 64. */
#define MOST_WAITERS 32
/* A thread pays for itself with about this many files to deal with. */
#define FILES_PER_THREAD 12
/* Waits for the disk are shared out more finely, once there are enough. */
#define FEW_WAITS 16
#define WAITS_PER_THREAD 3

struct work {
	int (*job)(void *context, size_t i, struct error *err);
	void *context;
	size_t count;
	atomic_size_t next;
	atomic_bool failed;
	struct error *err; /* written by whoever sets `failed' */
};

static void
must(int cause)
{
	if (cause != 0)
		error_fatal("a thread call failed");
}

int
thread_start(pthread_t *thread, void *(*run)(void *), void *argument,
    struct error *err)
{
	sigset_t stops, before;
	int cause;

	must(sigemptyset(&stops));
	must(sigaddset(&stops, SIGTERM));
	must(sigaddset(&stops, SIGINT));
	must(pthread_sigmask(SIG_BLOCK, &stops, &before));
	cause = pthread_create(thread, NULL, run, argument);
	must(pthread_sigmask(SIG_SETMASK, &before, NULL));
	errno = cause;
	return cause != 0 ? error_sys(err, "start a thread") : 0;
}

void
thread_join(pthread_t thread)
{
	must(pthread_join(thread, NULL));
}

void
mutex_lock(pthread_mutex_t *mutex)
{
	must(pthread_mutex_lock(mutex));
}

void
mutex_unlock(pthread_mutex_t *mutex)
{
	must(pthread_mutex_unlock(mutex));
}

void
cond_wake(pthread_cond_t *cond)
{
	must(pthread_cond_broadcast(cond));
}

void
cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex)
{
	struct timespec until;
	int cause;

	must(clock_gettime(CLOCK_REALTIME, &until));
	until.tv_nsec += 100000000;
	until.tv_sec += until.tv_nsec / 1000000000;
	until.tv_nsec %= 1000000000;
	cause = pthread_cond_timedwait(cond, mutex, &until);
	must(cause == ETIMEDOUT ? 0 : cause);
}

static void *
run_in_background(void *argument)
{
	struct background *b = argument;

	b->result = b->job(b->context, &b->error);
	return NULL;
}

int
background_start(struct background *b,
    int (*job)(void *context, struct error *err), void *context,
    struct error *err)
{
	b->job = job;
	b->context = context;
	b->started = thread_start(&b->thread, run_in_background, b, err) == 0;
	return b->started ? 0 : -1;
}

int
background_wait(struct background *b, struct error *err)
{
	if (!b->started)
		return 0;
	thread_join(b->thread);
	b->started = false;
	if (b->result == -1)
		*err = b->error;
	return b->result;
}

static int
work_on_slot(void *context, struct error *err)
{
	const struct pipeline_job *job = context;
	const struct pipeline *p = job->pipeline;

	return p->work(p->context, (size_t)(job - p->jobs), err);
}

int
pipeline_hand_over(struct pipeline *p, struct error *err)
{
	struct pipeline_job *job = &p->jobs[pipeline_filling(p)];

	job->pipeline = p;
	if (p->work != NULL &&
	    background_start(&job->background, work_on_slot, job, err) == -1)
		return -1;
	mutex_lock(&p->mutex);
	p->filled++;
	cond_wake(&p->changed);
	mutex_unlock(&p->mutex);
	return 0;
}

int
pipeline_check(const struct pipeline *p, struct error *err)
{
	return p->abandoned ?
	    error_set(err, ERROR_SYSTEM, "the work was abandoned") :
	    0;
}

static bool
lacks_room(const struct pipeline *p)
{
	return p->filled - p->released + p->wanted > p->slots;
}

int
pipeline_await_room(struct pipeline *p, size_t slots, struct error *err)
{
	mutex_lock(&p->mutex);
	p->wanted = slots;
	cond_wake(&p->changed);
	while (lacks_room(p) && !p->abandoned)
		cond_wait(&p->changed, &p->mutex);
	p->wanted = 0;
	mutex_unlock(&p->mutex);
	return pipeline_check(p, err);
}

static int
fill_slots(void *context, struct error *err)
{
	struct pipeline *p = context;
	const int result = p->fill(p->context, err);

	mutex_lock(&p->mutex);
	p->ended = true;
	cond_wake(&p->changed);
	mutex_unlock(&p->mutex);
	return result;
}

enum pipeline_state
pipeline_state(struct pipeline *p, bool patient)
{
	enum pipeline_state state = PIPELINE_READY;

	mutex_lock(&p->mutex);
	while (patient && p->filled == p->taken && !p->ended && !lacks_room(p))
		cond_wait(&p->changed, &p->mutex);
	if (p->filled == p->taken)
		state = p->ended ? PIPELINE_ENDED : PIPELINE_BUSY;
	mutex_unlock(&p->mutex);
	return state;
}

void
pipeline_release(struct pipeline *p, size_t keep)
{
	mutex_lock(&p->mutex);
	if (p->taken - p->released > keep)
		p->released = p->taken - keep;
	cond_wake(&p->changed);
	mutex_unlock(&p->mutex);
}

/* Wait for a slot to be filled.  False if no more will be. */
static bool
await_filled(struct pipeline *p)
{
	mutex_lock(&p->mutex);
	while (p->filled == p->taken && !p->ended)
		cond_wait(&p->changed, &p->mutex);
	mutex_unlock(&p->mutex);
	return pipeline_state(p, false) == PIPELINE_READY;
}

int
pipeline_run(struct pipeline *p,
    int (*take)(void *context, size_t slot, struct error *err), void *context,
    struct error *err)
{
	struct error ignored; /* it comes after the slot at which we stop */
	int result = 1;

	p->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	p->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	if (background_start(&p->filler, fill_slots, p, err) == -1)
		return -1;
	while (result == 1 && await_filled(p)) {
		const size_t slot = p->taken++ % p->slots;

		if ((result = background_wait(&p->jobs[slot].background,
			 err)) != -1 &&
		    (result = take(context, slot, err)) == 1)
			pipeline_release(p, p->keep);
	}
	if (result == 1)
		return background_wait(&p->filler, err);
	mutex_lock(&p->mutex);
	p->abandoned = true;
	cond_wake(&p->changed);
	mutex_unlock(&p->mutex);
	(void)background_wait(&p->filler, &ignored);
	for (size_t i = 0; i < p->slots; i++)
		(void)background_wait(&p->jobs[i].background, &ignored);
	return result;
}

static void *
do_jobs(void *argument)
{
	struct work *w = argument;
	struct error err;
	size_t i;

	while (!w->failed && (i = w->next++) < w->count)
		if (w->job(w->context, i, &err) == -1 &&
		    !atomic_exchange(&w->failed, true))
			*w->err = err;
	return NULL;
}

static int
run_jobs(struct work *w, size_t wanted, size_t most_threads)
{
	pthread_t others[MOST_WAITERS - 1];
	size_t started = 0;
	struct error ignored; /* with fewer threads it only takes longer */

	if (wanted > w->count)
		wanted = w->count;
	if (wanted > most_threads)
		wanted = most_threads;
	while (started + 1 < wanted &&
	    thread_start(&others[started], do_jobs, w, &ignored) == 0)
		started++;
	(void)do_jobs(w);
	while (started > 0)
		thread_join(others[--started]);
	return w->failed ? -1 : 0;
}

int
parallel_for_files(size_t count, size_t files,
    int (*job)(void *context, size_t i, struct error *err), void *context,
    struct error *err)
{
	struct work w = { job, context, count, 0, false, err };
	const size_t cores = files > FILES_PER_THREAD ? os_cores() : 1;

	return run_jobs(&w, files / FILES_PER_THREAD,
	    cores < MOST_THREADS ? cores : MOST_THREADS);
}

int
parallel_for(size_t count,
    int (*job)(void *context, size_t i, struct error *err), void *context,
    struct error *err)
{
	return parallel_for_files(count, count, job, context, err);
}

int
parallel_for_waits(size_t count,
    int (*job)(void *context, size_t i, struct error *err), void *context,
    struct error *err)
{
	struct work w = { job, context, count, 0, false, err };

	return run_jobs(&w, count > FEW_WAITS ? count / WAITS_PER_THREAD : 1,
	    MOST_WAITERS);
}
