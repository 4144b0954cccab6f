/* logs.c - reading a log with its rotated copies, and dating its lines. */
#include "logs.h"

#include <stdio.h>
#include <stdlib.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/incoming/unpacker.h"

#define PLACE(month, day) (month_starts[month] + (day)-1)
/* A step back of fewer places is a slow writer or a reset clock, not a year. */
#define SLIP 32

static const char months[12][4] = { "Jan", "Feb", "Mar", "Apr", "May", "Jun",
	"Jul", "Aug", "Sep", "Oct", "Nov", "Dec" };
static const int month_starts[12] = { 0, 31, 60, 91, 121, 152, 182, 213, 244,
	274, 305, 335 };

int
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
places_since_1900(const struct tm *tm)
{
	return (int64_t)tm->tm_year * PLACES + PLACE(tm->tm_mon, tm->tm_mday);
}

bool
calendar_place(const struct calendar *c, const struct tm *date, int64_t *place)
{
	*place = places_since_1900(date) - c->years;
	return c->since[0] != '\0' && *place >= c->earliest;
}

int64_t
calendar_time(const struct calendar *c, struct stamp when)
{
	const int64_t place = when.place + c->years;
	const int day = (int)place_index(place);
	struct tm tm = { .tm_year = (int)(place / PLACES),
		.tm_mon = 11,
		.tm_hour = when.millis / 3600000,
		.tm_min = when.millis / 60000 % 60,
		.tm_sec = when.millis / 1000 % 60,
		.tm_isdst = -1 };

	while (month_starts[tm.tm_mon] > day)
		tm.tm_mon--;
	tm.tm_mday = day - month_starts[tm.tm_mon] + 1;
	return (int64_t)mktime(&tm) * 1000 + when.millis % 1000;
}

static int
find_years(struct calendar *c, struct error *err)
{
	struct tm tm;

	/* A day's grace, in case we are not in the writer's time zone. */
	if (local_date(c->written, 1, &tm, err) == -1)
		return -1;
	c->years = places_since_1900(&tm) - c->last;
	c->years -= (int64_t)place_index(c->years);
	return 0;
}

/* Read "12:26:40.123", where the fraction may be lacking. */
static bool
read_clock(struct slice text, int *millis)
{
	uint64_t hour, minute, second, fraction = 0;

	if (!slice_number(slice_cut(&text, ':'), 23, &hour) ||
	    !slice_number(slice_cut(&text, ':'), 59, &minute) ||
	    !slice_number(slice_cut(&text, '.'), 60, &second) ||
	    (text.len > 0 && !slice_number(text, 999, &fraction)))
		return false;
	*millis = (int)(((hour * 60 + minute) * 60 + second) * 1000 + fraction);
	return true;
}

/* Take "Jan  7 12:26:40.123" from *line. */
static bool
read_stamp(struct calendar *c, struct slice *line, struct stamp *when)
{
	const struct slice name = slice_word(line), number = slice_word(line);
	const struct slice clock = slice_word(line);
	uint64_t day;
	int month = 0, step;

	while (month < 12 && !slice_is(name, months[month]))
		month++;
	if (month == 12 || !slice_number(number, 31, &day) || day == 0 ||
	    !read_clock(clock, &when->millis))
		return false;
	if (c->since[0] == '\0') {
		(void)snprintf(c->since, sizeof c->since, "%s %u %.*s",
		    months[month], (uint8_t)day,
		    SLICE_ARGS(slice_head(clock, 5)));
		c->earliest = c->last = PLACE(month, (int)day);
	}
	step = (int)place_index(PLACE(month, (int)day) - c->last);
	c->last += step > PLACES - SLIP ? step - PLACES : step;
	if (c->last < c->earliest)
		c->earliest = c->last;
	when->place = c->last;
	return true;
}

static ssize_t
read_unpacked(struct stream *s, char *to, size_t room, struct error *err)
{
	struct unpacker *u = s->source;
	const ssize_t n = unpacker_read(u, to, room, err);

	return n == 0 && u->outcome != UNPACKED_WHOLE ? -1 : n;
}

/* If the stream starts as compressed data does, make it the unpacker's. */
static int
unpack(struct stream *s, struct unpacker *u, const struct stat *st,
    struct error *err)
{
	const struct file *f = s->file;
	struct envelope envelope;

	if (stream_fill(s, BATCH_LINE_MAX, err) == -1)
		return -1;
	if (!batch_envelope(stream_view(s), &envelope) ||
	    envelope.label_len > 0)
		return 0;
	if (!S_ISREG(st->st_mode))
		return error_set(err, ERROR_DATA,
		    "%s is compressed; unpack it, or name the file", f->path);
	stream_free(s);
	*s = (struct stream){
		.read = read_unpacked, .source = u, .end = STREAM_NO_END
	};
	u->compression = envelope.compression;
	return unpacker_start(u, f, 0, err);
}

static int
read_file(const struct log_reader *r, const struct file *f, struct error *err)
{
	struct unpacker u = { .path = r->site->conf.path,
		.timeout = r->site->conf.timeout };
	struct calendar *c = r->calendar;
	struct stream s;
	struct slice line;
	struct stamp when;
	struct stat st;
	int result;

	if (file_stat(f, &st, err) == -1)
		return -1;
	stream_from_pipe(&s, f);
	result = unpack(&s, &u, &st, err);
	while (result != -1 && (result = stream_line(&s, &line, err)) == 1) {
		progress_show("reading the logs", s.offset,
		    s.source == NULL ? (uint64_t)st.st_size : 0);
		if (!read_stamp(c, &line, &when) ||
		    !r->visit(r->context, when, slice_trim(line)))
			c->unreadable++;
		result = stop_check(err);
	}
	if (result == -1 && s.source != NULL)
		error_wrap(err, "unpack %s", f->path);
	if (s.offset > 0) {
		c->written = S_ISREG(st.st_mode) ? st.st_mtime : time(NULL);
		if (find_years(c, err) == -1)
			result = -1;
	}
	child_kill(&u.child);
	stream_free(&s);
	return result;
}

int
log_read_named(const struct log_reader *r, const char *name, struct error *err)
{
	struct file f;
	int result;

	if ((result = file_open_input(&f, name, err)) == 0)
		result = read_file(r, &f, err);
	file_drop(&f);
	return result;
}

static int
read_if_recent(const struct log_reader *r, const char *name, int64_t since,
    struct error *err)
{
	const struct dir *ctl = &r->site->ctl;
	struct file f = { 0 };
	struct stat st;
	int result = dir_stat(ctl, name, &st, err);

	if (result == 0 && st.st_mtime >= since &&
	    (result = file_open_optional(&f, ctl, name, O_RDONLY, err)) == 0)
		result = read_file(r, &f, err);
	file_drop(&f);
	return result;
}

struct copy {
	const char *name;
	int64_t order; /* the oldest is the least */
};

/* Is it a name such as log.1, log.2.gz or log-20261225.xz? */
static bool
is_copy(const char *entry, const char *log, struct copy *copy)
{
	struct slice rest = slice_of(entry);
	bool dated;
	uint64_t n;

	if (!slice_take(&rest, log) ||
	    !((dated = slice_take(&rest, "-")) || slice_take(&rest, ".")) ||
	    !slice_number(slice_cut(&rest, '.'), INT64_MAX / 2, &n))
		return false;
	*copy = (struct copy){ entry,
		dated ? INT64_MIN + (int64_t)n : -(int64_t)n };
	return rest.len == 0 || slice_is_one_of(rest, "gz bz2 xz zst Z");
}

static int
compare_copies(const void *a, const void *b)
{
	const struct copy *x = a, *y = b;
	const int order = COMPARE(x->order, y->order);

	return order != 0 ? order : strcmp(x->name, y->name);
}

int
log_read_own(const struct log_reader *r, const char *name, int64_t since,
    struct error *err)
{
	struct names names = { 0 };
	struct copy *copies;
	size_t count = 0;
	int result = dir_list(&r->site->ctl, ".", &names, err);

	copies = mem_alloc(names.count, sizeof *copies);
	for (size_t i = 0; i < names.count; i++)
		count += is_copy(names.v[i], name, &copies[count]);
	mem_sort(copies, count, sizeof *copies, compare_copies);
	for (size_t i = 0; i < count; i++) {
		const bool newest = copies[i].order == copies[count - 1].order;

		/* While a copy is being compressed it has two names. */
		if ((i == 0 || copies[i].order != copies[i - 1].order) &&
		    read_if_recent(r, copies[i].name,
			newest ? INT64_MIN : since, err) == -1)
			result = -1;
	}
	if (read_if_recent(r, name, INT64_MIN, err) == -1)
		result = -1;
	free(copies);
	names_free(&names);
	return result == -1 ? -1 : 0;
}
