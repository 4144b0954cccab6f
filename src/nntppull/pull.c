/* pull.c - rounds of listing and fetching, over as many calls as it takes. */
#include "pull.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/format/settings.h"
#include "news/incoming/incoming.h"
#include "news/site/clock.h"
#include "news/site/log.h"

/* So many calls in a row may get nowhere. */
#define MOST_FRUITLESS 4
#define MOST_TIMEOUTS 2 /* in a run */

#define IDLE_RECORD_INTERVAL 3600 /* seconds */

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

static int
do_jobs(struct pull *p, struct error *err)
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

/* A leaf mostly finds nothing, and need not wait for its disk to say so. */
static bool
is_worth_recording(const struct pull *p)
{
	struct error ignored; /* recording meets it again */
	struct peers all;
	bool worth = true;

	if (p->options->provider == NULL || p->run.count[PEER_OFFERED] > 0)
		return true;
	(void)peers_load(&all, p->site, &ignored);
	for (size_t i = 0; i < all.count; i++)
		if (all.v[i].pulled && strcmp(all.v[i].name, p->run.name) == 0)
			worth = p->run.last_success / IDLE_RECORD_INTERVAL !=
			    all.v[i].last_success / IDLE_RECORD_INTERVAL;
	peers_free(&all);
	return worth;
}

/* To batchlog, to the peer's totals, and if asked to stdout. */
static int
tell_outcome(const struct pull *p, struct error *err)
{
	struct buf text = { 0 };
	int result;

	buf_printf(&text, "%s: pulled %" PRIu64 " group%s: ", p->run.name,
	    p->job_count - p->absent, plural(p->job_count - p->absent));
	peer_describe(&text, &p->run);
	if (p->absent > 0)
		buf_printf(&text, "; the server lacks %" PRIu64 " of ours",
		    p->absent);
	if (p->options->verbose)
		program_print("%s", buf_string(&text));
	result = log_line(p->site, LOG_BATCHES, buf_slice(&text), err);
	buf_free(&text);
	if (result == -1 || !is_worth_recording(p))
		return result;
	return peers_record(p->site, &p->run, err);
}

int
pull_open(struct pull *p, struct site *site, const struct options *o,
    struct error *err)
{
	*p = (struct pull){ .site = site,
		.options = o,
		.client = { .site = site,
		    .remote = &o->remote,
		    .reader = true },
		.run = { .name = o->peer, .pulled = true } };
	return bookmarks_open(&p->bookmarks, site, o->remote.name,
	    o->visited != NULL, err);
}

int
pull(struct pull *p, struct error *err)
{
	const struct options *o = p->options;
	struct error second;
	int result;

	if (incoming_paused(p->site, err) != 0 ||
	    turn_finish_pending(p->site, err) == -1 ||
	    clock_leap(p->site, &p->leap, err) == -1 ||
	    intake_open(&p->intake, p->site,
		(struct relay_options){
		    .source = o->peer, .import = o->import, .pulled = true },
		program_report, err) == -1 ||
	    (p->view = view_open(p->site, STORE_ANY_ORDER, err)) == NULL ||
	    (o->create &&
		groups_create(&p->client, p->site, o->patterns, err) == -1) ||
	    groups_choose(p, err) == -1)
		return -1;
	if (p->job_count == 0 && o->visited != NULL)
		return 0;
	if (p->job_count == 0 && o->provider == NULL)
		return settings_refuse(err,
		    "we carry no group that matches `%.*s'; make some with -c, or newsgroup",
		    SLICE_ARGS(o->patterns));
	result = do_jobs(p, err);
	intake_follow_up(&p->intake);
	if (tell_outcome(p, result == -1 ? &second : err) == -1)
		return -1;
	return result;
}

void
pull_close(struct pull *p)
{
	client_hang_up(&p->client);
	intake_close(&p->intake);
	view_close(p->view);
	bookmarks_close(&p->bookmarks);
	arrivals_free(&p->arrivals);
	buf_free(&p->text);
	arena_free(&p->names);
	free(p->jobs);
}
