/* attention.c - deciding what an admin must look at. */
#include <errno.h>
#include <inttypes.h>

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
/* The line that tells of a repair must not be rotated away before this. */
#define DAMAGE_DAYS 30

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

struct buf *
concern(struct report *r, enum concern kind)
{
	r->concerns[kind]++;
	return &r->attention;
}

/* Trouble needs attention while it is fresh. */
static void
judge_trouble(struct report *r, enum concern kind, struct pile *p,
    int64_t limit, const struct dir *d, const char *name)
{
	if (p->count == 0 || limit == AGE_OFF || r->now - p->newest > limit)
		return;
	p->needs_attention = true;
	buf_printf(concern(r, kind), "%s/%s was added to ", d->path, name);
	add_age(&r->attention, r->now - p->newest);
	buf_add_string(&r->attention, " ago\n");
}

/* Work needs it once it is stale. */
static void
judge_work(struct report *r, enum concern kind, struct pile *p, int64_t limit,
    const char *where, const char *name, const char *advice)
{
	if (p->count == 0 || limit == AGE_OFF || r->now - p->oldest < limit)
		return;
	p->needs_attention = true;
	buf_printf(concern(r, kind), "%" PRIu64 " %s %s, the oldest for ",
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
		buf_printf(concern(r, CONCERN_CLOCK), "%s\n", err.text);
	else
		complain(r, &err);
}

void
judge_certificate(struct report *r)
{
	struct error err;
	struct conf conf;
	struct dir ctl;

	/* If this fails, so will the opening of the site, and that says why. */
	if (site_peek_conf(&ctl, &conf) &&
	    nntpconf_check_dates(&conf, &ctl, &err) != 0) {
		r->certificate_hidden = err.cause == EACCES;
		if (!r->certificate_hidden)
			buf_printf(concern(r, CONCERN_CERTIFICATE), "%s\n",
			    err.text);
	}
	conf_free(&conf);
	dir_close(&ctl);
}

static void
judge_server(struct report *r)
{
	if (r->roster.listener == LISTENER_DOWN)
		buf_printf(concern(r, CONCERN_SERVER),
		    "nntpd is not listening; if it is not meant to, remove %s/%s\n",
		    r->site.ctl.path, ROSTER_FILE);
	/* Nor can the listener read a new one, once it has given up root. */
	if (r->roster.listener == LISTENER_UP && r->certificate_hidden &&
	    r->roster.renewal != 0 && r->now >= r->roster.renewal)
		buf_add_string(concern(r, CONCERN_CERTIFICATE),
		    "the certificate that nntpd serves is near its end, or past it; renew it, and restart nntpd\n");
}

struct search {
	const char *start;
	bool found;
	struct stamp last;
};

static bool
search_line(void *context, struct stamp when, struct slice text)
{
	struct search *s = context;

	if (slice_starts(text, s->start)) {
		s->found = true;
		s->last = when;
	}
	return true;
}

/* When a log last had a line with this start, in milliseconds; 0 for never. */
static int64_t
last_logged(struct report *r, const char *log, const char *start, int64_t since)
{
	struct calendar calendar = { 0 };
	struct search s = { .start = start };
	const struct log_reader reader = { &r->site, &calendar, search_line,
		&s };
	struct error err;

	if (log_read_own(&reader, log, since, &err) == -1)
		complain(r, &err);
	return s.found ? calendar_time(&calendar, s.last) : 0;
}

/* Unlike other trouble, damage does not pass with time. */
static void
judge_damage(struct report *r)
{
	const int64_t oldest = r->now - DAMAGE_DAYS * DAY;
	const int64_t met = last_logged(r, LOG_ERRORS, LOG_DAMAGE, oldest);

	if (met / 1000 < oldest ||
	    met <= last_logged(r, LOG_BATCHES, LOG_REPAIRED, met / 1000))
		return;
	buf_add_string(concern(r, CONCERN_DAMAGE), "damage was met ");
	add_age(&r->attention, r->now - met / 1000);
	buf_add_string(&r->attention, " ago; run newscheck -r\n");
}

void
judge(struct report *r, const struct limits *limits)
{
	const char *advice = r->paused ? "; " INCOMING_DIR
					 "/stop has paused filing" :
					 "; does cron run rnews -U?";

	judge_clock(r);
	judge_server(r);
	judge_silence(r, limits->silence);
	judge_damage(r);
	judge_trouble(r, CONCERN_ERRLOG, &r->errlog, limits->errlog,
	    &r->site.ctl, LOG_ERRORS);
	judge_trouble(r, CONCERN_BAD, &r->bad, limits->bad, &r->site.arts,
	    BAD_DIR);
	judge_work(r, CONCERN_INPUT, &r->input, limits->input, "waiting in",
	    INCOMING_DIR, advice);
	judge_work(r, CONCERN_INPUT, &r->posts, limits->input, "waiting in",
	    POSTS_DIR, advice);
	judge_work(r, CONCERN_HELD, &r->held, limits->held, "held for",
	    "a moderator", "; see newsmod held");
	for (size_t i = 0; i < r->backlog_count; i++)
		if (!r->backlogs[i].off_line)
			judge_work(r, CONCERN_BACKLOG, &r->backlogs[i].pile,
			    limits->backlog, "queued for", r->backlogs[i].feed,
			    "");
	if (r->nearly_full)
		buf_printf(concern(r, CONCERN_DISK),
		    "a disk of %s has less than %u%% free\n", r->site.arts.path,
		    r->site.conf.min_free);
}
