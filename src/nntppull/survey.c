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

static void
go_on_from_mark(struct job *job)
{
	job->first =
	    job->mark->number < job->low ? job->low : job->mark->number + 1;
	job->stage = job->first <= job->high ? JOB_LIST : JOB_DONE;
	job->span = 0;
}

void
survey_start(struct pull *p, struct job *job, uint64_t number)
{
	job->mark = marks_add(&p->marks, job->group);
	job->mark->number = number;
	if (p->options->since != 0) {
		job->mark->since = p->options->since;
		job->mark->dated = job->high;
	} else if (number > 0) {
		/* A renumbering must not bring in all that we passed over. */
		job->mark->since = time(NULL) - MOST_DELAY;
	}
	go_on_from_mark(job);
}

/* Go through the group again from there; history tells what we have. */
static void
go_back(struct pull *p, struct job *job, uint64_t number)
{
	if (p->options->verbose && number == 0 && job->low <= job->high)
		program_print("%s: its numbers have changed", job->group.p);
	marks_move(&p->marks, job->mark, number, slice_of(""));
	job->mark->dated = job->mark->since != 0 ? job->high : 0;
}

static int
hear_stat(struct pull *p, const struct request *r, struct error *err)
{
	const struct reply *reply = &p->client.reply;
	struct job *job = r->job;
	const uint64_t number = job->mark->number;
	struct slice words = reply->text;

	(void)err;
	if (job->stage == JOB_DONE)
		return 0;
	(void)slice_word(&words);
	if (number > job->high ||
	    (reply->code == 223 &&
		!msgid_equal(slice_word(&words), slice_of(job->mark->id))))
		go_back(p, job, 0);
	else if (reply->code == 423 && number >= job->low)
		/* It was most likely cancelled. */
		go_back(p, job, number > LOOK_BACK ? number - LOOK_BACK : 0);
	go_on_from_mark(job);
	p->progress = true;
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
		if (job->mark->number > job->high)
			go_back(p, job, 0);
		go_on_from_mark(job);
	} else if (job->high < job->low ||
	    job->high - job->low < p->options->last) {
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
