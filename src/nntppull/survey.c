/* survey.c - where each group starts: at its mark, if that still holds. */
#include <inttypes.h>
#include <time.h>

#include "news/cli/program.h"
#include "news/format/date.h"
#include "news/format/names.h"
#include "pull.h"

/* How far we go back when the marked article is missing. */
#define LOOK_BACK 1000
/* An article may be dated so long before it reaches the server. */
#define MOST_DELAY (7 * DAY)

bool
survey_excludes(const struct job *job, uint64_t number, struct slice date)
{
	int64_t when;

	return number <= job->mark->dated &&
	    job->high - number >= job->spared && date_parse(date, &when) &&
	    when < job->mark->since;
}

static bool
is_empty(const struct job *job)
{
	return job->high < job->low;
}

/* What is owed has a round of its own, before anything is listed. */
static void
go_on_from_mark(struct pull *p, struct job *job)
{
	const struct mark *mark = job->mark;

	job->first = mark->number < job->low ? job->low : mark->number + 1;
	job->stage = job->first <= job->high ? JOB_LIST : JOB_DONE;
	job->span = 0;
	for (size_t i = 0; i < mark->owed_count; i++) {
		list_add(p, job,
		    (struct entry){ .number = mark->owed[i].number,
			.id = slice_of(""),
			.failures = mark->owed[i].failures });
		p->run.count[PEER_OFFERED]++;
		job->stage = JOB_FETCH;
	}
}

void
survey_start(struct pull *p, struct job *job, uint64_t number)
{
	const struct options *o = p->options;
	struct mark *mark = job->mark = marks_add(&p->marks, job->group);

	mark->number = number;
	mark->since = o->since;
	mark->dated = job->high;
	if (o->last != NO_LIMIT) {
		mark->last = o->last;
		mark->dated = number;
		/* Whatever is written from now on is wanted. */
		mark->since = time(NULL) + (number > 0 ? 1 : -MOST_DELAY);
	}
	/* A group that seems empty may get its old articles back. */
	if (is_empty(job))
		mark->dated = INT64_MAX;
	/* The last is listed and left out, so that the mark gets its ID. */
	if (number == job->high && number > 0)
		mark->number--;
	go_on_from_mark(p, job);
}

/*
 * The numbers may have changed, so the limit must cover them all.  Its reach
 * does not shrink, for a server that lags may catch up again.
 */
static void
renew_limit(struct pull *p, struct job *job)
{
	struct mark *mark = job->mark;

	if (mark->id != NULL)
		job->former_id = arena_copy(&p->names, slice_of(mark->id));
	if (job->high < mark->dated || job->high >= mark->number)
		job->spared = mark->last;
	if (mark->dated < job->high)
		mark->dated = job->high;
}

/* Go through the group again; history tells what we have. */
static void
start_over(struct pull *p, struct job *job)
{
	if (p->options->verbose)
		program_print("%s: its numbers have changed", job->group.p);
	renew_limit(p, job);
	marks_move(&p->marks, job->mark, 0, slice_of(""));
}

/* The marked article was most likely cancelled. */
static void
look_back(struct pull *p, struct job *job)
{
	const uint64_t number = job->mark->number;

	if (job->mark->last == 0)
		renew_limit(p, job);
	marks_move(&p->marks, job->mark,
	    number > LOOK_BACK ? number - LOOK_BACK : 0, slice_of(""));
}

/* code and id are the reply to STAT for the marked number, if that was sent. */
static void
check_mark(struct pull *p, struct job *job, unsigned code, struct slice id)
{
	const struct mark *mark = job->mark;

	p->progress = true;
	/* An empty group says nothing of its numbers: it may be under repair.
	 */
	if (is_empty(job)) {
		job->stage = JOB_DONE;
		return;
	}
	if (mark->number > job->high ||
	    (code == 223 && !msgid_equal(id, slice_of(mark->id))))
		start_over(p, job);
	else if (mark->number > 0 && mark->number < job->low)
		renew_limit(p, job);
	else if (code == 423)
		look_back(p, job);
	go_on_from_mark(p, job);
}

static int
hear_stat(struct pull *p, const struct request *r, struct error *err)
{
	struct slice words = p->client.reply.text;

	(void)err;
	(void)slice_word(&words);
	if (r->job->stage != JOB_DONE)
		check_mark(p, r->job, p->client.reply.code, slice_word(&words));
	return 0;
}

static bool
can_check_mark(const struct job *job)
{
	return job->mark != NULL && job->mark->id != NULL;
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
	if (can_check_mark(job))
		return 0;
	p->progress = true;
	if (job->mark != NULL) {
		check_mark(p, job, 0, slice_of(""));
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
		    (can_check_mark(job) &&
			pipeline_ask(p,
			    (struct request){ .hear = hear_stat, .job = job },
			    err, "STAT %" PRIu64, job->mark->number) == -1))
			return -1;
	}
	return pipeline_drain(p, err);
}
