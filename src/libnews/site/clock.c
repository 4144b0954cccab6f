/*
 * clock.c - whether to believe the clock.
 *
 * The file is one line of fixed length, "tidings-clock 1 LAST BEFORE", which is
 * overwritten where it stands.  A short leap forward cannot be told from some
 * days switched off, and is believed; so BEFORE keeps the time at which the
 * latest such gap began, and the clock may be put back to it.  It is 0 if there
 * has been no gap for a while, or none since fresh news.  A long leap is not
 * noted at all until fresh news bears it out.
 */
#include "news/site/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <time.h>

#include "news/format/date.h"
#include "news/site/statefile.h"

#define CLOCK_FILE "clock"
/* 2020.  An earlier time comes from a clock that has never been set. */
#define CLOCK_EARLIEST INT64_C(1577836800)
#define HOUR 3600
/* A nightly job leaves no gap as long as this. */
#define GAP (2 * DAY)
/* Even the longest gap that is believed is kept in mind for this long. */
#define GRACE (7 * DAY)

/* News is fresh if it took no longer than this to come. */
#define FRESH (7 * DAY)

static const struct state_format format = { "tidings-clock", 1, STATE_CURSOR,
	NULL };

/* Both are 0 if the site has believed no time yet. */
struct belief {
	int64_t last, before;
};

static int
read_belief(const struct site *site, struct belief *b, struct error *err)
{
	uint64_t v[2];
	const int result =
	    state_numbers(&format, &site->ctl, CLOCK_FILE, v, 2, err);

	*b = (struct belief){ (int64_t)v[0], (int64_t)v[1] };
	return result == -1 && (site->ours || err->cause != EACCES) ? -1 : 0;
}

/* Dates are allowed a day of error, so a clock may be too. */
static bool
follows(const struct site *site, int64_t then, int64_t now)
{
	return site->conf.idle_days.seconds == 0 ||
	    (now >= then - DAY && now - then <= site->conf.idle_days.seconds);
}

static bool
is_believed(const struct site *site, const struct belief *b, int64_t now)
{
	return b->last == 0 || follows(site, b->last, now) ||
	    (b->before != 0 && follows(site, b->before, now));
}

static int
judge_time(const struct site *site, const struct belief *b, int64_t now,
    bool may_leap, struct error *err)
{
	struct buf says = { 0 }, was = { 0 };

	if (now >= CLOCK_EARLIEST &&
	    (is_believed(site, b, now) || (may_leap && now > b->last)))
		return 0;
	date_format(&says, now);
	date_format(&was, b->last);
	if (now < CLOCK_EARLIEST)
		error_set(err, ERROR_SYSTEM, "the clock says %s; set it",
		    buf_string(&says));
	else
		error_set(err, ERROR_SYSTEM,
		    "the clock says %s, but this site last ran on %s%s; set the clock, or if it is right, remove %s/%s",
		    buf_string(&says), buf_string(&was),
		    now > b->last ? ", so expiry waits for fresh news" : "",
		    site->ctl.path, CLOCK_FILE);
	buf_free(&says);
	buf_free(&was);
	return -1;
}

static int
check(const struct site *site, bool may_leap, struct error *err)
{
	struct belief b;

	if (read_belief(site, &b, err) == -1)
		return -1;
	return judge_time(site, &b, time(NULL), may_leap, err);
}

int
clock_check(const struct site *site, struct error *err)
{
	return check(site, true, err);
}

int
clock_check_gap(const struct site *site, struct error *err)
{
	return check(site, false, err);
}

static int
write_belief(const struct site *site, struct belief b, struct error *err)
{
	struct file f;
	int result = 0;

	if (file_open(&f, &site->ctl, CLOCK_FILE, O_WRONLY | O_CREAT, err) ==
		-1 ||
	    state_overwrite(&format, &f, err,
		" %012" PRId64 " %012" PRId64 "\n", b.last, b.before) == -1 ||
	    file_sync(&f, err) == -1 || dir_sync(&site->ctl, err) == -1)
		result = -1;
	return file_close(&f, result, err);
}

static struct belief
believe(const struct site *site, struct belief b, int64_t now)
{
	if (b.last != 0 && now - b.last > GAP)
		b.before = b.last;
	else if (now < b.last - DAY ||
	    now - b.before > site->conf.idle_days.seconds + GRACE)
		b.before = 0;
	b.last = now;
	return b;
}

int
clock_accept(const struct site *site, struct error *err)
{
	const int64_t now = time(NULL);
	struct error ignored; /* the next run tries again */
	struct belief b;

	if (read_belief(site, &b, err) == -1 ||
	    judge_time(site, &b, now, true, err) == -1)
		return -1;
	if ((now > b.last - HOUR && now < b.last + HOUR) ||
	    !is_believed(site, &b, now))
		return 0;
	(void)write_belief(site, believe(site, b, now), &ignored);
	return 0;
}

/* It cannot be earlier than the date of news that has come, so only the time
 * since that date is still in doubt. */
void
clock_bear_out(const struct site *site, int64_t date)
{
	const int64_t now = time(NULL);
	struct error ignored; /* the next news tries again */
	struct belief b;

	if (now - date > FRESH || read_belief(site, &b, &ignored) == -1)
		return;
	b = believe(site, b, now);
	if (b.before != 0 && date > b.before + HOUR)
		(void)write_belief(site,
		    (struct belief){ now, now - date > DAY ? date : 0 },
		    &ignored);
}

int
clock_doubt(const struct site *site, int64_t *seconds, struct error *err)
{
	const int64_t now = time(NULL);
	struct belief b;

	if (read_belief(site, &b, err) == -1)
		return -1;
	b = believe(site, b, now);
	*seconds = b.before != 0 ? now - b.before : 0;
	return 0;
}

int
clock_leap(const struct site *site, int64_t *seconds, struct error *err)
{
	const int64_t now = time(NULL);
	struct belief b;

	if (read_belief(site, &b, err) == -1)
		return -1;
	*seconds =
	    now > b.last && !is_believed(site, &b, now) ? now - b.last : 0;
	return 0;
}

int64_t
clock_taken(int64_t stamp)
{
	const int64_t now = time(NULL);

	return stamp < CLOCK_EARLIEST || stamp > now ? now : stamp;
}
