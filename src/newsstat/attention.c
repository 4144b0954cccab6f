/* attention.c - deciding what an admin must look at. */
#include <errno.h>
#include <inttypes.h>

#include "news/cli/program.h"
#include "news/format/date.h"
#include "news/incoming/bad.h"
#include "news/incoming/incoming.h"
#include "news/nntp/nntpconf.h"
#include "news/post/dropdir.h"
#include "news/site/clock.h"
#include "news/site/log.h"
#include "newsstat.h"

#define MINUTE INT64_C(60)
#define HOUR (60 * MINUTE)

void
add_age(struct buf *b, int64_t seconds)
{
	if (seconds >= 2 * DAY)
		buf_printf(b, "%" PRId64 "d", seconds / DAY);
	else if (seconds >= 2 * HOUR)
		buf_printf(b, "%" PRId64 "h", seconds / HOUR);
	else if (seconds >= 2 * MINUTE)
		buf_printf(b, "%" PRId64 "m", seconds / MINUTE);
	else
		buf_printf(b, "%" PRId64 "s", seconds > 0 ? seconds : 0);
}

/* Trouble needs attention while it is fresh. */
static void
judge_trouble(struct report *r, struct pile *p, int64_t limit,
    const struct dir *d, const char *name)
{
	if (p->count == 0 || limit == AGE_OFF || r->now - p->newest > limit)
		return;
	p->needs_attention = true;
	buf_printf(&r->attention, "%s/%s was added to ", d->path, name);
	add_age(&r->attention, r->now - p->newest);
	buf_add_string(&r->attention, " ago\n");
}

/* Work needs it once it is stale. */
static void
judge_work(struct report *r, struct pile *p, int64_t limit, const char *where,
    const char *name, const char *advice)
{
	if (p->count == 0 || limit == AGE_OFF || r->now - p->oldest < limit)
		return;
	p->needs_attention = true;
	buf_printf(&r->attention, "%" PRIu64 " %s %s, the oldest for ",
	    p->count, where, name);
	add_age(&r->attention, r->now - p->oldest);
	buf_printf(&r->attention, "%s\n", advice);
}

static void
judge_clock(struct report *r)
{
	struct error err;

	if (clock_check_gap(&r->site, &err) == 0)
		return;
	if (err.cause == 0)
		buf_printf(&r->attention, "%s\n", err.text);
	else
		r->status = program_report(NULL, &err);
}

/* The file may be for root alone to read. */
static void
judge_certificate(struct report *r)
{
	struct error err;

	if (nntpconf_check_dates(&r->site.conf, &r->site.ctl, &err) != 0 &&
	    err.cause != EACCES)
		buf_printf(&r->attention, "%s\n", err.text);
}

void
judge(struct report *r, const struct limits *limits)
{
	const char *advice = r->paused ? "; " INCOMING_DIR
					 "/stop has paused filing" :
					 "; does cron run rnews -U?";

	judge_clock(r);
	judge_certificate(r);
	judge_trouble(r, &r->errlog, limits->errlog, &r->site.ctl, LOG_ERRORS);
	judge_trouble(r, &r->bad, limits->bad, &r->site.arts, BAD_DIR);
	judge_work(r, &r->input, limits->input, "waiting in", INCOMING_DIR,
	    advice);
	judge_work(r, &r->posts, limits->input, "waiting in", POSTS_DIR,
	    advice);
	for (size_t i = 0; i < r->backlog_count; i++)
		judge_work(r, &r->backlogs[i].pile, limits->backlog,
		    "queued for", r->backlogs[i].feed, "");
	if (r->nearly_full)
		buf_printf(&r->attention,
		    "a disk of %s has less than %u%% free\n", r->site.arts.path,
		    r->site.conf.min_free);
}
