/*
 * traffic.c - counting what the log tells of.
 *
 * Its lines have no year.  So we number the years from its start, a new one
 * beginning where the date falls back, and learn which is which at the end,
 * from the time when the file was last written.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/format/batch.h"
#include "news/site/log.h"
#include "newsstat.h"

/* A date's place in a year whose months all have 31 days. */
#define PLACE(month, day) ((month)*31 + (day)-1)
#define PLACES (12 * 31)
/* A step back of fewer places is a slow writer or a reset clock, not a year. */
#define SLIP 32

struct reading {
	struct traffic *traffic;
	struct dated {
		int64_t when; /* a place, plus PLACES for each year */
		struct counts counts;
	} dates[PLACES];
	int64_t earliest, last; /* in the same terms */
	int64_t written;	/* when the last log was */
};

static const char months[12][4] = { "Jan", "Feb", "Mar", "Apr", "May", "Jun",
	"Jul", "Aug", "Sep", "Oct", "Nov", "Dec" };

/* The counts of the date that follows the last line's. */
static struct counts *
counts_on(struct reading *r, int place, bool first)
{
	struct dated *d = &r->dates[place];
	const int64_t step = ((place - r->last) % PLACES + PLACES) % PLACES;

	if (first)
		r->earliest = r->last = place;
	else
		r->last += step > PLACES - SLIP ? step - PLACES : step;
	if (r->last < r->earliest)
		r->earliest = r->last;
	if (d->when != r->last)
		*d = (struct dated){ .when = r->last };
	return &d->counts;
}

/* Take "Jan  7 12:26:40.123" from *line.  NULL if it starts otherwise. */
static struct counts *
read_time(struct reading *r, struct slice *line)
{
	struct traffic *t = r->traffic;
	const struct slice name = slice_word(line), number = slice_word(line);
	const struct slice clock = slice_word(line);
	const bool first = t->since[0] == '\0';
	uint64_t day;
	int month = 0;

	while (month < 12 && !slice_is(name, months[month]))
		month++;
	if (month == 12 || !slice_number(number, 31, &day) || day == 0 ||
	    slice_find(clock, ':') != 2)
		return NULL;
	if (first)
		(void)snprintf(t->since, sizeof t->since, "%s %u %.*s",
		    months[month], (uint8_t)day,
		    SLICE_ARGS(slice_head(clock, 5)));
	return counts_on(r, PLACE(month, (int)day), first);
}

static void
read_line(struct reading *r, struct slice line)
{
	struct traffic *t = r->traffic;
	struct counts *day = read_time(r, &line);
	const struct slice from = slice_word(&line), code = slice_word(&line);
	const struct slice id = slice_word(&line);
	/* All that varies in a reason is quoted. */
	const struct slice reason = slice_trim(slice_cut(&line, '`'));
	enum event event;

	if (day == NULL || code.len != 1 || id.len == 0) {
		t->unreadable++;
		return;
	}
	switch (code.p[0]) {
	case LOG_ACCEPTED:
		event = EVENT_FILED;
		break;
	case LOG_JUNKED:
		event = EVENT_JUNKED;
		break;
	case LOG_BAD_INPUT:
		event = EVENT_DAMAGED;
		break;
	case LOG_REFUSED:
		event = slice_is(reason, "duplicate") ? EVENT_DUPLICATE :
							EVENT_REFUSED;
		tally_add(&t->reasons, reason, event);
		break;
	default:
		return;
	}
	t->all.of[event]++;
	day->of[event]++;
	tally_add(&t->neighbours, from, event);
}

static int
read_log(struct reading *r, const struct file *f, struct error *err)
{
	struct envelope envelope;
	struct stream s;
	struct slice line;
	struct stat st;
	int result = file_stat(f, &st, err);

	if (result == -1)
		return -1;
	stream_from_pipe(&s, f);
	result = stream_fill(&s, BATCH_LINE_MAX, err);
	if (result != -1 && batch_envelope(stream_view(&s), &envelope))
		result = error_set(err, ERROR_DATA,
		    "%s is compressed; unpack it into `newsstat -'", f->path);
	while (result != -1 && (result = stream_line(&s, &line, err)) == 1) {
		progress_show("reading the log", s.offset,
		    (uint64_t)st.st_size);
		read_line(r, line);
		result = stop_check(err);
	}
	if (s.offset > 0)
		r->written = S_ISREG(st.st_mode) ? st.st_mtime : time(NULL);
	stream_free(&s);
	return result;
}

static int
read_named(struct reading *r, const char *name, struct error *err)
{
	struct file f;
	int result;

	if ((result = file_open_input(&f, name, err)) == 0)
		result = read_log(r, &f, err);
	file_drop(&f);
	return result;
}

static int
read_own(struct reading *r, const struct site *site, const char *name,
    struct error *err)
{
	struct file f;
	int result = file_open_optional(&f, &site->ctl, name, O_RDONLY, err);

	if (result == 0)
		result = read_log(r, &f, err);
	file_drop(&f);
	return result;
}

/* Noon on the local date so many days after a time. */
static int
local_date(int64_t when, int days, struct tm *tm, struct error *err)
{
	const time_t t = (time_t)when;

	if (localtime_r(&t, tm) == NULL)
		return error_sys(err, "find the local date");
	tm->tm_mday += days;
	tm->tm_hour = 12;
	tm->tm_isdst = -1;
	return mktime(tm) == -1 ? error_sys(err, "find the local date") : 0;
}

static int64_t
places_until(const struct tm *tm)
{
	return (int64_t)tm->tm_year * PLACES + PLACE(tm->tm_mon, tm->tm_mday);
}

/* List the days up to today, but none from before the log. */
static int
list_days(const struct reading *r, struct report *report, struct error *err)
{
	struct traffic *t = r->traffic;
	int64_t years; /* in places, from the log's first to the real one */
	struct tm tm;

	/* A day's grace, in case we are not in the writer's time zone. */
	if (local_date(r->written, 1, &tm, err) == -1)
		return -1;
	years = places_until(&tm) - r->last;
	years -= (years % PLACES + PLACES) % PLACES;
	for (int ago = (int)report->days - 1; ago >= 0; ago--) {
		const struct dated *d;
		struct day *day;
		int64_t when;

		if (local_date(report->now, -ago, &tm, err) == -1)
			return -1;
		when = places_until(&tm) - years;
		d = &r->dates[PLACE(tm.tm_mon, tm.tm_mday)];
		if (when < r->earliest)
			continue;
		day = &t->days[t->day_count++];
		*day = (struct day){ .year = tm.tm_year,
			.month = tm.tm_mon,
			.day = tm.tm_mday };
		if (d->when == when)
			day->counts = d->counts;
	}
	return 0;
}

int
read_traffic(struct report *report, char *const *logs, struct error *err)
{
	struct reading *r = mem_alloc(1, sizeof *r);
	int result = 0;

	r->traffic = &report->traffic;
	/* The last rotated log too, or each week would start with no news. */
	if (*logs == NULL &&
	    (result = read_own(r, &report->site, LOG_NEWS ".1", err)) != -1)
		result = read_own(r, &report->site, LOG_NEWS, err);
	for (; *logs != NULL && result != -1; logs++)
		result = read_named(r, *logs, err);
	if (result != -1 && r->traffic->since[0] != '\0')
		result = list_days(r, report, err);
	tally_sort(&r->traffic->neighbours);
	tally_sort(&r->traffic->reasons);
	free(r);
	return result == -1 ? -1 : 0;
}
