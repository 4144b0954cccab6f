/*
 * jobs.c - serving each site in a thread, so that a slow one holds up no other.
 *
 * Sites take their turns one after another for as long as each is quick.
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

#include "batcher.h"
#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/base/stop.h"

/* Milliseconds that a site has to itself before the next is begun. */
#define HEAD_START 1000
#define DESCRIPTORS_PER_JOB 32
#define MOST_JOBS 64

struct job {
	struct jobs *jobs;
	struct target target;
	char *name;
	pthread_t thread;
	bool done;
	int status;
	struct job *next;
};

static void *
run(void *argument)
{
	struct job *job = argument;
	struct jobs *j = job->jobs;
	sigset_t stop;

	/* It waits for locks and connections, which only a signal cuts short.
	 */
	if (sigemptyset(&stop) == 0 && sigaddset(&stop, SIGTERM) == 0)
		(void)pthread_sigmask(SIG_UNBLOCK, &stop, NULL);
	job->status = j->serve(&job->target);
	mutex_lock(&j->mutex);
	job->done = true;
	cond_wake(&j->changed);
	mutex_unlock(&j->mutex);
	return NULL;
}

static void
finish(struct jobs *j, struct job *job)
{
	if (job->status != EX_OK)
		j->status = job->status;
	if (job->status != EX_OK || job->target.full)
		watch_rest(j->watch, job->name);
	free(job->name);
	free(job);
}

/* Finish those that are done, and pass a stop on to the others. */
static void
collect(struct jobs *j)
{
	for (struct job **link = &j->running, *job; (job = *link) != NULL;) {
		if (!job->done) {
			/* It is caught, and only ends a wait. */
			if (stop_requested())
				/* NOLINTNEXTLINE(*-kill-thread,cert-pos44-c) */
				(void)pthread_kill(job->thread, SIGTERM);
			link = &job->next;
			continue;
		}
		*link = job->next;
		j->count--;
		thread_join(job->thread);
		finish(j, job);
	}
}

/* Wait until no more than `most' are running, or until a time. */
static void
wait_for(struct jobs *j, size_t most, uint64_t until)
{
	mutex_lock(&j->mutex);
	for (collect(j); j->count > most && os_millis() < until; collect(j))
		cond_wait(&j->changed, &j->mutex);
	mutex_unlock(&j->mutex);
}

static size_t
most_jobs(void)
{
	const long descriptors = sysconf(_SC_OPEN_MAX);

	if (descriptors == -1 || descriptors / DESCRIPTORS_PER_JOB > MOST_JOBS)
		return MOST_JOBS;
	return descriptors < DESCRIPTORS_PER_JOB ?
	    1 :
	    (size_t)descriptors / DESCRIPTORS_PER_JOB;
}

void
jobs_start(struct jobs *j, struct target t, bool last)
{
	struct error ignored; /* with no thread, the others have to wait */
	struct job *job;

	wait_for(j, most_jobs() - 1, UINT64_MAX);
	for (job = j->running; job != NULL; job = job->next)
		if (strcmp(job->name, t.name) == 0)
			return;
	if (!watch_is_due(j->watch, t.site, t.name) ||
	    (j->status != EX_OK && stop_requested()))
		return;
	job = mem_alloc(1, sizeof *job);
	*job = (struct job){ .jobs = j,
		.target = t,
		.name = mem_string(slice_of(t.name)),
		.next = j->running };
	job->target.name = job->name;
	if (last || thread_start(&job->thread, run, job, &ignored) == -1) {
		job->status = j->serve(&job->target);
		finish(j, job);
		return;
	}
	j->running = job;
	wait_for(j, j->count++, os_millis() + HEAD_START);
}

int
jobs_wait(struct jobs *j)
{
	wait_for(j, 0, UINT64_MAX);
	return j->status;
}
