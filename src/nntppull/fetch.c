/* fetch.c - getting the articles that are wanted, and filing them. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "news/base/os.h"
#include "news/base/progress.h"
#include "news/incoming/incoming.h"
#include "pull.h"

/* On a slow line, what has come is filed after so many milliseconds. */
#define FILE_INTERVAL 1000

/* Move a bookmark over the articles that are dealt with, up to one that is not.
 */
static void
move_bookmark(struct pull *p, struct job *job)
{
	const struct entry *last = NULL;

	for (; !job->held && job->bookmarked < job->count; job->bookmarked++) {
		const struct entry *e = &job->entries[job->bookmarked];
		const bool failed = e->state == ENTRY_FAILED;

		if (e->state == ENTRY_WANTED || e->state == ENTRY_ASKED)
			break;
		if (e->failures > 0)
			bookmarks_settle(&p->bookmarks, job->bookmark,
			    e->number, failed);
		else if (failed &&
		    !bookmarks_owe(&p->bookmarks, job->bookmark,
			(struct owed){ e->number, 1 }))
			job->held = true;
		else
			last = e;
	}
	/* One that has failed would be no good for checking the bookmark. */
	if (last != NULL)
		bookmarks_move(&p->bookmarks, job->bookmark, last->number,
		    last->state == ENTRY_FAILED ? slice_of("") : last->id);
}

int
fetch_file(struct pull *p, struct error *err)
{
	const struct origin origin = { .sender = p->options->peer,
		.taken = time(NULL) };

	if (p->arrivals.count > 0 &&
	    (incoming_paused(p->site, err) != 0 ||
		intake_file(&p->intake, &p->arrivals, &origin, err) == -1))
		return -1;
	for (size_t i = 0; i < p->arrivals.count; i++)
		p->run.count[p->arrivals.v[i].reason == NULL ? PEER_TAKEN :
							       PEER_REFUSED]++;
	arrivals_clear(&p->arrivals);
	p->filed_at = os_millis();
	for (size_t i = 0; i < p->job_count; i++)
		move_bookmark(p, &p->jobs[i]);
	return bookmarks_save(&p->bookmarks, false, err);
}

/* Servers of archives and mailing lists often keep no Path. */
static void
supply_path(struct pull *p)
{
	struct buf text = { 0 };

	if (header_find(buf_slice(&p->text), "Path").p != NULL)
		return;
	buf_printf(&text, "Path: %s!not-for-mail\n", p->options->peer);
	buf_add(&text, buf_slice(&p->text));
	buf_free(&p->text);
	p->text = text;
}

/* Add the article in p->text, or its start, to those that are to be filed. */
static int
take(struct pull *p, const struct request *r, bool whole, struct error *err)
{
	struct slice text;

	if (p->options->import)
		supply_path(p);
	text = slice_head(buf_slice(&p->text),
	    whole ? SIZE_MAX : ARRIVAL_START_BYTES);
	if (r->entry->failures == 0 &&
	    r->entry->number <= r->job->bookmark->dated &&
	    survey_excludes(r->job, r->entry->number,
		header_find(text, "Date"))) {
		p->run.count[PEER_REFUSED]++;
		r->entry->state = ENTRY_PASSED;
		return 0;
	}
	if ((!arrivals_fit(&p->arrivals, text.len) ||
		os_millis() - p->filed_at > FILE_INTERVAL) &&
	    fetch_file(p, err) == -1)
		return -1;
	if (!whole)
		arrivals_add_refused(&p->arrivals, ARRIVAL_START, text,
		    "article too large");
	else if (intake_add(&p->intake, &p->arrivals, text, err) == -1)
		return -1;
	r->entry->state = ENTRY_HERE;
	return 0;
}

/*
 * A server that breaks off an article and goes on to its next reply leaves the
 * status line of that within the text.
 */
static bool
runs_into_next(const struct pull *p)
{
	const struct slice text = buf_slice(&p->text);
	char status[sizeof "220  <" + 20];

	for (size_t i = p->heard + 1; i < p->asked && i <= p->heard + 2; i++) {
		const struct entry *next = p->requests[i % MOST_REQUESTS].entry;

		if (next == NULL)
			continue; /* a GROUP */
		(void)snprintf(status, sizeof status, "220 %" PRIu64 " <",
		    next->number);
		return slice_search(text, status) < text.len;
	}
	return false;
}

static int
hear_article(struct pull *p, const struct request *r, struct error *err)
{
	const unsigned code = p->client.reply.code;
	enum wire_result result = WIRE_OK;

	p->text.len = 0;
	if (code == 220 &&
	    (result = client_block(&p->client, p->site->conf.max_article,
		 &p->text, err)) == WIRE_ERROR)
		return -1;
	if (runs_into_next(p))
		return client_unexpected(&p->client, "two of ARTICLE", err);
	p->progress = true;
	progress_show("articles",
	    p->run.count[PEER_TAKEN] + p->run.count[PEER_REFUSED] +
		p->arrivals.count,
	    p->run.count[PEER_OFFERED]);
	if (r->job->stage == JOB_DONE) {
		r->entry->state = ENTRY_WANTED;
		return 0;
	}
	if (code == 220)
		return take(p, r, result == WIRE_OK, err);
	/* Some providers say 451 of an article that was taken down. */
	if (code != 423 && code != 430 && code != 451)
		return request_refused(p, r);
	r->entry->state = ENTRY_PASSED;
	p->run.count[PEER_OFFERED]--;
	return 0;
}

/*
 * A cross-post is asked for once.  Its other entries wait to see it come, since
 * it may have expired from one group and not from another.
 */
static int
ask_for(struct pull *p, struct job *job, struct entry *e, bool *waits,
    struct error *err)
{
	const struct entry *first =
	    e->id.len > 0 ? table_add(&p->by_id, e->id, e) : NULL;

	if (first != NULL && first->state == ENTRY_HERE) {
		e->state = ENTRY_HERE;
		p->run.count[PEER_OFFERED]--;
		return 0;
	}
	if (first != NULL && first->state == ENTRY_ASKED) {
		*waits = true;
		return 0;
	}
	e->state = ENTRY_ASKED;
	return pipeline_ask(p,
	    (struct request){ .hear = hear_article, .job = job, .entry = e },
	    err, "ARTICLE %" PRIu64, e->number);
}

int
fetch(struct pull *p, struct error *err)
{
	bool waits = true;

	p->filed_at = os_millis();
	while (waits) {
		waits = false;
		for (size_t i = 0; i < p->job_count; i++) {
			struct job *job = &p->jobs[i];

			for (size_t k = 0;
			     k < job->count && job->stage == JOB_FETCH; k++)
				if (job->entries[k].state == ENTRY_WANTED &&
				    ask_for(p, job, &job->entries[k], &waits,
					err) == -1)
					return -1;
		}
		if (pipeline_drain(p, err) == -1)
			return -1;
	}
	return 0;
}
