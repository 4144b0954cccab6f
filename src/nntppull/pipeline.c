/* pipeline.c - many commands under way, and their replies in order. */
#include <inttypes.h>

#include "news/cli/program.h"
#include "pull.h"

/* An article that has failed so many runs is still asked for, but fails none.
 */
#define MOST_REPORTS 3

static int
hear_next(struct pull *p, struct error *err)
{
	const struct request *r = &p->requests[p->heard % MOST_REQUESTS];

	if (client_reply(&p->client, err) == -1 || r->hear(p, r, err) == -1)
		return -1;
	p->heard++;
	return 0;
}

static int
narrow_to(struct pull *p, size_t requests, struct error *err)
{
	while (p->asked - p->heard > requests)
		if (hear_next(p, err) == -1)
			return -1;
	return 0;
}

int
pipeline_drain(struct pull *p, struct error *err)
{
	return narrow_to(p, 0, err);
}

/* Note a command that has been added to the wire. */
static int
expect(struct pull *p, struct request r, struct error *err)
{
	p->requests[p->asked++ % MOST_REQUESTS] = r;
	return narrow_to(p, p->window - 1, err);
}

int
pipeline_select(struct pull *p, struct job *job,
    int (*hear)(struct pull *, const struct request *, struct error *),
    struct error *err)
{
	p->selected = job;
	wire_printf(&p->client.wire, "GROUP %s", job->group.p);
	return expect(p, (struct request){ .hear = hear, .job = job }, err);
}

int
pipeline_ask(struct pull *p, struct request r, struct error *err,
    const char *format, ...)
{
	va_list args;

	if (p->selected != r.job &&
	    pipeline_select(p, r.job, hear_group, err) == -1)
		return -1;
	va_start(args, format);
	wire_vprintf(&p->client.wire, format, args);
	va_end(args);
	return expect(p, r, err);
}

void
request_fail(struct pull *p, const struct request *r, const char *why)
{
	struct error what;

	if (r->entry != NULL) {
		r->entry->state = ENTRY_FAILED;
		p->run.count[PEER_DEFERRED]++;
		error_set(&what, ERROR_SYSTEM, "%s:%" PRIu64 ": %s",
		    r->job->group.p, r->entry->number, why);
	} else {
		r->job->stage = JOB_DONE;
		error_set(&what, ERROR_SYSTEM, "%s: %s", r->job->group.p, why);
	}
	if (r->entry != NULL && r->entry->failures >= MOST_REPORTS)
		return;
	if (p->failures++ == 0)
		p->first_failure = what;
}

int
request_refused(struct pull *p, const struct request *r)
{
	const struct reply *reply = &p->client.reply;
	struct error why;

	error_set(&why, ERROR_SYSTEM, "the server says `%u %.*s'%s",
	    reply->code, SLICE_ARGS(reply->text), client_advice(&p->client));
	request_fail(p, r, why.text);
	p->progress = true;
	return 0;
}

/*
 * After a GROUP that failed, the job's commands act on the group before.  So
 * whoever hears a reply for a job that is done throws it away.
 */
int
hear_group(struct pull *p, const struct request *r, struct error *err)
{
	(void)err;
	if (p->client.reply.code == 211 || r->job->stage == JOB_DONE)
		return 0;
	if (p->client.reply.code != 411)
		return request_refused(p, r);
	if (p->options->verbose && r->job->bookmark != NULL)
		program_print("%s: the server has it no more", r->job->group.p);
	r->job->stage = JOB_DONE;
	p->absent++;
	p->progress = true;
	return 0;
}
