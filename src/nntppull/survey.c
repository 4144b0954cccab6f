/* survey.c - where each group starts: at its bookmark, if that still holds. */
#include <inttypes.h>
#include <time.h>

#include "news/cli/program.h"
#include "news/format/date.h"
#include "news/format/names.h"
#include "pull.h"

/* How far we go back when the bookmarked article is missing. */
#define LOOK_BACK 1000
/* An article may be dated so long before it reaches the server. */
#define MOST_DELAY (7 * DAY)

bool
survey_excludes(const struct job *job, uint64_t number, struct slice date)
{
	int64_t when;

	return number <= job->bookmark->dated &&
	    job->high - number >= job->spared && date_parse(date, &when) &&
	    when < job->bookmark->since;
}

static bool
is_empty(const struct job *job)
{
	return job->high < job->low;
}

/* What is owed has a round of its own, before anything is listed. */
static void
go_on_from_bookmark(struct pull *p, struct job *job)
{
	const struct bookmark *bookmark = job->bookmark;

	job->first =
	    bookmark->number < job->low ? job->low : bookmark->number + 1;
	job->stage = job->first <= job->high ? JOB_LIST : JOB_DONE;
	job->span = 0;
	if (job->stage == JOB_LIST && !job->counted &&
	    job->high - job->first >= p->options->most) {
		job->stage = JOB_COUNT;
		job->low = job->first;
		job->last = job->high;
		job->to_count = p->options->most;
		return;
	}
	for (size_t i = 0; i < bookmark->owed_count; i++) {
		list_add(p, job,
		    (struct entry){ .number = bookmark->owed[i].number,
			.id = slice_of(""),
			.failures = bookmark->owed[i].failures });
		p->run.count[PEER_OFFERED]++;
		job->stage = JOB_FETCH;
	}
}

static void
add_bookmark(struct pull *p, struct job *job, uint64_t number)
{
	const struct options *o = p->options;
	struct bookmark *bookmark = job->bookmark =
	    bookmarks_add(&p->bookmarks, job->group);

	bookmark->number = number;
	bookmark->since = o->since;
	bookmark->dated = job->high;
	if (o->last != NO_LIMIT) {
		bookmark->last = o->last;
		bookmark->dated = number;
		/* Whatever is written from now on is wanted. */
		bookmark->since = time(NULL) + (number > 0 ? 1 : -MOST_DELAY);
	}
	/* The limit stays, so a wrong clock would keep news out for long. */
	bookmark->since =
	    bookmark->since > p->leap ? bookmark->since - p->leap : 0;
	/* A group that seems empty may get its old articles back. */
	if (is_empty(job))
		bookmark->dated = INT64_MAX;
	/* The last is listed and left out, so that the bookmark gets its ID. */
	if (number == job->high && number > 0)
		bookmark->number--;
}

void
survey_start(struct pull *p, struct job *job, uint64_t number)
{
	job->counted = true;
	if (job->bookmark == NULL)
		add_bookmark(p, job, number);
	else if (number > job->bookmark->number)
		bookmarks_move(&p->bookmarks, job->bookmark, number,
		    slice_of(""));
	go_on_from_bookmark(p, job);
}

/*
 * The numbers may have changed, so the limit must cover them all.  Its reach
 * does not shrink, for a server that lags may catch up again.
 */
static void
renew_limit(struct pull *p, struct job *job)
{
	struct bookmark *bookmark = job->bookmark;

	if (bookmark->id != NULL)
		job->former_id = arena_copy(&p->names, slice_of(bookmark->id));
	if (job->high < bookmark->dated || job->high >= bookmark->number)
		job->spared = bookmark->last;
	if (bookmark->dated < job->high)
		bookmark->dated = job->high;
}

/* Go through the group again; history tells what we have. */
static void
start_over(struct pull *p, struct job *job)
{
	if (p->options->verbose)
		program_print("%s: its numbers have changed", job->group.p);
	renew_limit(p, job);
	bookmarks_move(&p->bookmarks, job->bookmark, 0, slice_of(""));
}

/* The bookmarked article was most likely cancelled. */
static void
look_back(struct pull *p, struct job *job)
{
	const uint64_t number = job->bookmark->number;

	if (job->bookmark->last == 0)
		renew_limit(p, job);
	bookmarks_move(&p->bookmarks, job->bookmark,
	    number > LOOK_BACK ? number - LOOK_BACK : 0, slice_of(""));
}

/* code and id are the reply to STAT for the bookmarked number, if that was
 * sent. */
static void
check_bookmark(struct pull *p, struct job *job, unsigned code, struct slice id)
{
	const struct bookmark *bookmark = job->bookmark;

	p->progress = true;
	/* An empty group says nothing of its numbers: it may be under repair.
	 */
	if (is_empty(job)) {
		job->stage = JOB_DONE;
		return;
	}
	if (bookmark->number > job->high ||
	    (code == 223 && !msgid_equal(id, slice_of(bookmark->id))))
		start_over(p, job);
	else if (bookmark->number > 0 && bookmark->number < job->low)
		renew_limit(p, job);
	else if (code == 423)
		look_back(p, job);
	go_on_from_bookmark(p, job);
}

static int
hear_stat(struct pull *p, const struct request *r, struct error *err)
{
	struct slice words = p->client.reply.text;

	(void)err;
	(void)slice_word(&words);
	if (r->job->stage != JOB_DONE)
		check_bookmark(p, r->job, p->client.reply.code,
		    slice_word(&words));
	return 0;
}

static bool
can_check_bookmark(const struct job *job)
{
	return job->bookmark != NULL && job->bookmark->id != NULL;
}

static int
hear_bounds(struct pull *p, const struct request *r, struct error *err)
{
	struct job *job = r->job;
	struct slice words = p->client.reply.text;

	if (p->client.reply.code != 211)
		return hear_group(p, r, err);
	(void)slice_word(&words);
	if (!slice_number(slice_word(&words), INT64_MAX, &job->low) ||
	    !slice_number(slice_word(&words), INT64_MAX, &job->high))
		return request_refused(p, r);
	if (job->low == 0)
		job->low = 1;
	if (can_check_bookmark(job))
		return 0;
	p->progress = true;
	if (job->bookmark != NULL) {
		check_bookmark(p, job, 0, slice_of(""));
	} else if (is_empty(job) || job->high - job->low < p->options->last) {
		survey_start(p, job, 0);
	} else if (p->options->last == 0) {
		survey_start(p, job, job->high);
	} else {
		job->stage = JOB_COUNT;
		job->last = job->high;
		job->to_count = p->options->last;
	}
	return 0;
}

int
survey(struct pull *p, struct error *err)
{
	for (size_t i = 0; i < p->job_count; i++) {
		struct job *job = &p->jobs[i];

		if (job->stage != JOB_SURVEY)
			continue;
		if (pipeline_select(p, job, hear_bounds, err) == -1 ||
		    (can_check_bookmark(job) &&
			pipeline_ask(p,
			    (struct request){ .hear = hear_stat, .job = job },
			    err, "STAT %" PRIu64, job->bookmark->number) == -1))
			return -1;
	}
	return pipeline_drain(p, err);
}
