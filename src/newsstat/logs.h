/*
 * logs.h - reading a log with its rotated copies, and dating its lines.
 *
 * The lines have no year.  So we number the years from the log's start, a new
 * one beginning where the date falls back, and learn which is which at the end,
 * from the time when the file was last written.
 */
#ifndef LOGS_H
#define LOGS_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/site/site.h"

/* A date's place is its number in years that are all leap years. */
#define PLACES 366

/* The time of a line, before its year is known. */
struct stamp {
	int64_t place;
	int millis; /* since midnight */
};

/* The dates that a log covers.  Zeroed, it has had no line. */
struct calendar {
	char since[16];		/* "Jan  7 12:26", or "" */
	int64_t earliest, last; /* places */
	int64_t written;	/* when the last file was */
	int64_t years;		/* in places, from 1900 to the log's first */
	uint64_t unreadable;	/* lines */
};

struct log_reader {
	const struct site *site;
	struct calendar *calendar;
	/* Gets what follows the time.  False if it cannot read that. */
	bool (*visit)(void *context, struct stamp when, struct slice text);
	void *context;
};

/*
 * Read one of the site's logs, oldest first: the copies that were written since
 * a time, the newest copy in any case, and the log itself.  One that cannot be
 * read is an error, but the others are still read.
 */
int log_read_own(const struct log_reader *r, const char *name, int64_t since,
    struct error *err);
/* Read a file that the user named. */
int log_read_named(const struct log_reader *r, const char *name,
    struct error *err);

/* Where to keep what belongs to a place, in an array of PLACES. */
static inline size_t
place_index(int64_t place)
{
	return (size_t)((place % PLACES + PLACES) % PLACES);
}

/* The rest is for a log that has been read. */

/* Find a date's place.  False if the log begins after it. */
bool calendar_place(const struct calendar *c, const struct tm *date,
    int64_t *place);
/* In milliseconds since 1970. */
int64_t calendar_time(const struct calendar *c, struct stamp when);
/* Noon on the local date so many days after a time. */
int local_date(int64_t when, int days, struct tm *tm, struct error *err);

#endif
