/* pull.c - rounds of listing and fetching, over as many calls as it takes. */
#include "pull.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

/* So many calls in a row may get nowhere. */
#define MOST_FRUITLESS 4
#define MOST_TIMEOUTS 2 /* in a run */

/* Forget the round's lists.  Returns whether any job has more to do. */
static bool
end_round(struct pull *p)
{
	bool more = false;

	for (size_t i = 0; i < p->job_count; i++) {
		struct job *job = &p->jobs[i];

		if (job->stage == JOB_FETCH)
			job->stage =
			    job->first <= job->high ? JOB_LIST : JOB_DONE;
		more |= job->stage != JOB_DONE;
		free(job->entries);
		job->entries = NULL;
		job->count = job->room = job->bookmarked = 0;
	}
	p->lines_asked = 0;
	table_free(&p->by_id);
	arena_free(&p->ids);
	return more;
}

static int
do_rounds(struct pull *p, struct error *err)
{
	if (survey(p, err) == -1)
		return -1;
	do
		if (list_new(p, err) == -1 ||
		    bookmarks_save(&p->bookmarks, false, err) == -1 ||
		    fetch(p, err) == -1 || fetch_file(p, err) == -1)
			return -1;
	while (end_round(p));
	return 0;
}

/* What was asked for and has not come is wanted again. */
static void
forget_requests(struct pull *p)
{
	p->asked = p->heard = 0;
	p->selected = NULL;
	for (size_t i = 0; i < p->job_count; i++)
		for (size_t k = 0; k < p->jobs[i].count; k++)
			if (p->jobs[i].entries[k].state == ENTRY_ASKED)
				p->jobs[i].entries[k].state = ENTRY_WANTED;
}

static void
fail_oldest(struct pull *p, const struct error *why)
{
	if (p->heard < p->asked)
		request_fail(p, &p->requests[p->heard % MOST_REQUESTS],
		    why->text);
}

/*
 * After a call that got nowhere, send one command at a time.  If that fails
 * too we know which command the server cannot bear, and leave it out.
 */
static void
change_approach(struct pull *p, const struct error *why)
{
	if (p->window > 1) {
		p->window = 1;
	} else if (p->heard < p->asked) {
		fail_oldest(p, why);
		p->window = MOST_REQUESTS;
	}
}

/* Servers limit the time of a call, so a lost one is made again. */
static int
do_calls(struct pull *p, struct error *err)
{
	unsigned fruitless = 0, timeouts = 0;

	p->window = MOST_REQUESTS;
	for (;;) {
		struct error second;

		p->progress = false;
		if (!p->client.connected && client_dial(&p->client, err) == -1)
			return -1;
		if (do_rounds(p, err) == 0)
			return 0;
		if (!p->client.lost)
			return -1;
		fruitless = p->progress ? 0 : fruitless + 1;
		/* A time-out is too dear to repeat, so its request is blamed.
		 */
		if (err->cause == ETIMEDOUT) {
			timeouts++;
			fail_oldest(p, err);
		} else if (err->cause != EINTR && fruitless > 0 &&
		    fruitless < MOST_FRUITLESS) {
			change_approach(p, err);
		}
		if (fetch_file(p, &second) == -1) {
			*err = second;
			return -1;
		}
		if (err->cause == EINTR || fruitless == MOST_FRUITLESS ||
		    timeouts == MOST_TIMEOUTS)
			return -1;
		forget_requests(p);
		client_hang_up(&p->client);
	}
}

int
pull(struct pull *p, struct error *err)
{
	int result = do_calls(p, err);
	struct error second;

	client_hang_up(&p->client);
	(void)end_round(p);
	if (bookmarks_save(&p->bookmarks, true, result == -1 ? &second : err) ==
	    -1)
		result = -1;
	if (result == 0 && p->failures > 0)
		result = error_set(err, ERROR_SYSTEM,
		    "%s: %" PRIu64 " left for the next run; the first is %s",
		    p->options->remote.name, p->failures,
		    p->first_failure.text);
	if (result == 0)
		p->run.last_success = time(NULL);
	return result;
}
