/* list.c - asking which articles a range of numbers holds. */
#include <inttypes.h>
#include <stdlib.h>

#include "news/base/progress.h"
#include "news/cli/program.h"
#include "news/format/date.h"
#include "news/format/names.h"
#include "news/rules/ruleset.h"
#include "news/site/log.h"
#include "pull.h"

#define HEADER_LINES 100 /* few articles have more */
#define SPAN UINT64_C(10000)
/* A round asks for about so many lines, and keeps at most so many bytes. */
#define ROUND_LINES (5 * SPAN)
#define ROUND_BYTES (6 * MIB)

/* The best first.  A server that has none of them is walked with NEXT. */
static const struct method {
	const char *command;
	bool overview;
} methods[] = {
	{ "OVER", true },
	{ "XOVER", true },
	{ "HDR Message-ID", false },
	{ "XHDR Message-ID", false },
};

/* What has come so far of one job's range. */
struct listing {
	struct job *job;
	uint64_t lines;
	bool cut; /* the round is full, and the rest is passed over */
	uint64_t highest;
	struct buf highest_id;
	uint64_t *numbers; /* under JOB_COUNT, one for each line */
	size_t room;
	struct log log;
};

void
list_add(struct pull *p, struct job *job, struct entry e)
{
	e.id = arena_copy(&p->ids, e.id);
	job->entries = mem_grow(job->entries, job->count, &job->room, sizeof e);
	job->entries[job->count++] = e;
}

enum overview_field {
	FIELD_NUMBER,
	FIELD_DATE = 3,
	FIELD_ID,
	FIELD_BYTES = 6,
	FIELD_LINES
};

static struct slice
field(struct slice overview, enum overview_field which)
{
	for (unsigned i = 0; i < which; i++)
		(void)slice_cut(&overview, '\t');
	return slice_trim(slice_cut(&overview, '\t'));
}

/* Why the article would only be dropped, as far as overview shows; or NULL. */
static const char *
objection(const struct pull *p, const struct job *job, struct slice overview)
{
	const struct rule_line *rule =
	    ruleset_refuses_overview(relay_rules(p->intake.relay), job->group,
		overview);
	uint64_t bytes, lines;
	int64_t date;

	if (rule != NULL)
		return rule->reason;
	if (p->options->provider == NULL)
		return NULL;
	if (date_parse(field(overview, FIELD_DATE), &date) &&
	    date < p->options->oldest)
		return "too old for the cutoff in explist";
	/* The server counts a CR for each line, which we would not keep. */
	if (slice_number(field(overview, FIELD_BYTES), INT64_MAX, &bytes) &&
	    slice_number(field(overview, FIELD_LINES), INT64_MAX, &lines) &&
	    bytes > p->site->conf.max_article + lines + HEADER_LINES)
		return "article too large";
	return NULL;
}

/* Is there an objection?  It is logged. */
static bool
is_unwanted(const struct pull *p, struct listing *l, struct slice id,
    struct slice overview)
{
	const char *why =
	    overview.len > 0 ? objection(p, l->job, overview) : NULL;
	struct buf text = { 0 };

	if (why == NULL)
		return false;
	buf_printf(&text, "%s; not fetched", why);
	log_add(&l->log, slice_of(p->options->peer), LOG_REFUSED, id,
	    buf_slice(&text));
	buf_free(&text);
	return true;
}

/* Note an article of the list.  overview is empty if the list has none. */
static int
note(struct pull *p, struct listing *l, uint64_t number, struct slice id,
    struct slice overview, struct error *err)
{
	struct job *job = l->job;
	int seen = 0;

	if (job->stage == JOB_DONE || number < job->first || number > job->last)
		return 0;
	if (job->stage == JOB_COUNT) {
		l->numbers = mem_grow(l->numbers, (size_t)l->lines, &l->room,
		    sizeof number);
		l->numbers[l->lines++] = number;
		return 0;
	}
	l->cut |= p->ids.used > ROUND_BYTES || job->count >= ROUND_LINES;
	if (l->cut || number == l->highest)
		return 0;
	if (!msgid_valid(id))
		id.len = 0;
	l->lines++;
	if (number > l->highest) {
		l->highest = number;
		l->highest_id.len = 0;
		buf_add(&l->highest_id, id);
	}
	/* What follows the article that had been bookmarked is new. */
	if (id.len > 0 && msgid_equal(id, job->former_id) &&
	    number < job->bookmark->dated)
		job->bookmark->dated = number;
	if (survey_excludes(job, number, field(overview, FIELD_DATE)))
		return 0;
	if (id.len > 0 &&
	    (seen = view_refuses(p->view, id, p->options->import, err)) == -1)
		return -1;
	p->run.count[PEER_OFFERED]++;
	if (seen || is_unwanted(p, l, id, overview))
		p->run.count[PEER_REFUSED]++;
	else
		list_add(p, job, (struct entry){ .number = number, .id = id });
	return 0;
}

static int
compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static int
compare_entries(const void *a, const void *b)
{
	return COMPARE(((const struct entry *)a)->number,
	    ((const struct entry *)b)->number);
}

static void
end_counting(struct pull *p, struct listing *l)
{
	struct job *job = l->job;

	mem_sort(l->numbers, (size_t)l->lines, sizeof *l->numbers,
	    compare_numbers);
	if (l->lines > 0 && l->lines >= job->to_count) {
		survey_start(p, job, l->numbers[l->lines - job->to_count] - 1);
	} else if (job->first == job->low) {
		survey_start(p, job, 0);
	} else {
		job->to_count -= l->lines;
		job->last = job->first - 1;
	}
}

/* Even a part of a list is of use, since the lines come in order. */
static void
end_listing(struct pull *p, struct listing *l, bool whole)
{
	struct job *job = l->job;

	mem_sort(job->entries, job->count, sizeof *job->entries,
	    compare_entries);
	/* The bookmark moves over what we did not want, too. */
	if (l->lines > 0 &&
	    (job->count == 0 ||
		job->entries[job->count - 1].number < l->highest))
		list_add(p, job,
		    (struct entry){ .number = l->highest,
			.id = buf_slice(&l->highest_id),
			.state = ENTRY_PASSED });
	if (whole)
		job->first = job->last + 1;
	else if (l->lines > 0)
		job->first = l->highest + 1;
	job->stage = JOB_FETCH;
}

/* result is the outcome of reading the list, and is returned. */
static int
end(struct pull *p, struct listing *l, int result)
{
	struct job *job = l->job;
	const bool whole = result == 0 && !l->cut;
	struct error why;

	/* Stride through gaps, which may be millions wide. */
	if (l->lines >= SPAN || l->cut)
		job->span = SPAN;
	else if (whole && l->lines < SPAN / 8 && job->span < INT64_MAX / 8)
		job->span *= 8;
	p->progress |= whole || (job->stage == JOB_LIST && l->lines > 0);
	if (job->stage == JOB_LIST)
		end_listing(p, l, whole);
	else if (job->stage == JOB_COUNT && whole)
		end_counting(p, l);
	if (l->log.lines.len > 0 && log_flush(&l->log, p->site, &why) == -1)
		(void)program_report(p->site, &why);
	log_free(&l->log);
	buf_free(&l->highest_id);
	free(l->numbers);
	return result;
}

static int
note_line(struct pull *p, struct listing *l, struct slice line, bool overview,
    struct error *err)
{
	const struct slice first =
	    overview ? field(line, FIELD_NUMBER) : slice_word(&line);
	uint64_t number;

	if (!slice_number(first, INT64_MAX, &number))
		return 0;
	return overview ?
	    note(p, l, number, field(line, FIELD_ID), line, err) :
	    note(p, l, number, slice_trim(line), slice_of(""), err);
}

static int
hear_list(struct pull *p, const struct request *r, struct error *err)
{
	const unsigned code = p->client.reply.code;
	/* Some servers stray a little outside the range. */
	const uint64_t most = r->job->last - r->job->first + SPAN;
	struct listing l = { .job = r->job };
	struct slice line;
	int result = 0;

	if (code == 224 || code == 225 || code == 221) {
		while ((result = client_line(&p->client, most, &line, err)) ==
		    1)
			if (note_line(p, &l, line, methods[r->method].overview,
				err) == -1)
				return end(p, &l, -1);
	} else if (r->job->stage == JOB_DONE) {
		return 0;
	} else if (code >= 500) {
		p->method += p->method == r->method;
		p->progress = true;
		return 0;
	} else if (code != 423 && code != 420) {
		return request_refused(p, r);
	}
	return end(p, &l, result);
}

/* Note the article in the reply to STAT or NEXT.  1, or 0 if there is none. */
static int
note_step(struct pull *p, struct listing *l, uint64_t *reached,
    struct error *err)
{
	const int code = client_reply(&p->client, err);
	struct slice words = p->client.reply.text;
	uint64_t number;

	if (code == -1 || code == 420 || code == 421 || code == 423)
		return code == -1 ? -1 : 0;
	if (code != 223 ||
	    !slice_number(slice_word(&words), INT64_MAX, &number) ||
	    number <= *reached)
		return client_unexpected(&p->client, "NEXT", err);
	*reached = number;
	return note(p, l, number, slice_word(&words), slice_of(""), err) == -1 ?
	    -1 :
	    1;
}

/* If the article before the range is gone, this starts at the group's first. */
static int
walk(struct pull *p, struct job *job, struct error *err)
{
	struct listing l = { .job = job };
	uint64_t reached = 0;
	size_t due = 1;
	bool more = true;

	if (pipeline_select(p, job, hear_group, err) == -1 ||
	    pipeline_drain(p, err) == -1 ||
	    (job->first > job->low &&
		client_ask(&p->client, err, "STAT %" PRIu64, job->first - 1) ==
		    -1))
		return -1;
	if (job->stage == JOB_DONE)
		return 0;
	wire_printf(&p->client.wire, "STAT");
	for (bool started = false; due > 0; started = true) {
		const int result = note_step(p, &l, &reached, err);

		if (result == -1)
			return end(p, &l, -1);
		/* INN may point at a first article that is gone. */
		more &=
		    (result == 1 || !started) && !l.cut && reached < job->last;
		for (due--; more && due < (p->window + 7) / 8; due++)
			wire_printf(&p->client.wire, "NEXT");
	}
	return end(p, &l, 0);
}

/* Set the end of the job's range that is not yet fixed. */
static void
choose_range(struct job *job, bool whole_group)
{
	if (job->span == 0)
		job->span = job->stage == JOB_COUNT && job->to_count < SPAN ?
		    job->to_count :
		    SPAN;
	if (job->stage == JOB_COUNT)
		job->first = whole_group || job->last - job->low < job->span ?
		    job->low :
		    job->last - job->span + 1;
	else
		job->last = whole_group || job->high - job->first < job->span ?
		    job->high :
		    job->first + job->span - 1;
}

int
list_new(struct pull *p, struct error *err)
{
	for (size_t i = 0; i < p->job_count && p->lines_asked < ROUND_LINES;
	     i++) {
		struct job *job = &p->jobs[i];
		const struct request r = {
			.hear = hear_list, .job = job, .method = p->method
		};
		const bool walking = r.method == COUNT_OF(methods);

		if (job->stage != JOB_COUNT && job->stage != JOB_LIST)
			continue;
		choose_range(job, walking);
		p->lines_asked += job->last - job->first < SPAN ?
		    job->last - job->first + 1 :
		    SPAN;
		progress_show("articles", p->run.count[PEER_OFFERED], 0);
		if ((walking ?
			    walk(p, job, err) :
			    pipeline_ask(p, r, err, "%s %" PRIu64 "-%" PRIu64,
				methods[r.method].command, job->first,
				job->last)) == -1)
			return -1;
	}
	return pipeline_drain(p, err);
}
