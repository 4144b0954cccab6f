/*
 * newsstat.h - what the parts of newsstat share.
 *
 * traffic.c and survey.c fill in a report, from the log and from the site as it
 * stands.  They take no lock and write nothing.  attention.c judges the report,
 * and screen.c or json.c prints it.  Times are seconds since 1970.
 */
#ifndef NEWSSTAT_H
#define NEWSSTAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/base/table.h"
#include "news/nntp/nntplog.h"
#include "news/nntp/peers.h"
#include "news/site/site.h"
#include "news/store/store.h"

/* The log has no years, so its dates come round again. */
#define MOST_DAYS 365
/* As a limit on an age: never ask for attention. */
#define AGE_OFF (-1)

/* What the lines of the log tell of. */
enum event {
	EVENT_FILED,
	EVENT_JUNKED, /* these are counted as filed too */
	EVENT_DUPLICATE,
	EVENT_REFUSED, /* for any other reason */
	EVENT_DAMAGED, /* inputs, not articles */
	EVENT_COUNT
};

struct counts {
	uint64_t of[EVENT_COUNT];
};

struct row {
	const char *name;
	struct counts counts;
};

/* Counts by name, for a bounded number of names.  Zeroed, it is empty. */
struct tally {
	struct row **rows;
	size_t count, room;
	struct counts others; /* of the names that found no room */
	struct table by_name;
	struct arena arena;
};

struct day {
	int year, month, day; /* as in struct tm */
	struct counts counts;
};

struct traffic {
	struct counts all;
	struct tally neighbours, reasons;
	uint64_t unreadable; /* lines */
	char since[16];	     /* "Jan  7 12:26", or "" if there is no line */
	struct day days[MOST_DAYS]; /* oldest first; the last is today */
	size_t day_count;
};

/* Files that wait for something. */
struct pile {
	uint64_t count, bytes;
	int64_t oldest, newest; /* if there are any */
	bool hidden;		/* we may not look */
	bool needs_attention;
};

struct backlog {
	const char *feed;
	struct pile pile;
};

struct group_size {
	const char *name;
	uint64_t articles;
};

struct client_totals {
	const char *name; /* of the peer; else the login; else the address */
	bool is_peer;
	uint64_t connections, counts[NNTPLOG_COUNTS];
};

/* Those who have called nntpd, the busiest first. */
struct clients {
	struct client_totals **v;
	size_t count, room;
	struct client_totals others; /* who found no room */
	struct table by_name;
	struct arena arena;
	struct buf key;
};

struct report {
	struct site site;
	struct store *store;
	int64_t now;
	size_t rows, days; /* how many to show */

	struct traffic traffic;
	struct backlog *backlogs; /* the oldest first */
	size_t backlog_count;
	struct group_size *largest; /* up to `rows' of them, in order */
	size_t largest_count;
	struct peers peers;
	struct clients clients;
	struct pile input, posts, bad, errlog;
	bool paused, nearly_full;

	struct buf attention; /* a line for each thing that needs it */
	struct arena arena;
	int status; /* the exit code, for trouble that has been reported */
};

/* How recent trouble, and how old waiting work, must be to need attention. */
struct limits {
	int64_t errlog, bad, input, backlog;
};

/* tally.c */

void counts_add(struct counts *to, const struct counts *from);
/* How many articles were not filed. */
uint64_t counts_declined(const struct counts *c);
void tally_add(struct tally *t, struct slice name, enum event event);
/* Put the busiest first. */
void tally_sort(struct tally *t);
void tally_free(struct tally *t);

/* traffic.c */

/* Read the logs in a list that NULL ends; if it is empty, the site's own. */
int read_traffic(struct report *r, char *const *logs, struct error *err);

/* clients.c */

int read_clients(struct clients *all, const struct site *site,
    struct error *err);
void client_totals_add(struct client_totals *to,
    const struct client_totals *from);
void clients_free(struct clients *all);

/* survey.c.  Trouble with one part is reported, and the rest is still done. */

void survey_waiting(struct report *r);
void survey_groups(struct report *r);

/* attention.c */

void judge(struct report *r, const struct limits *limits);
/* Add "40m", "5h" or the like to b. */
void add_age(struct buf *b, int64_t seconds);

/* screen.c and json.c */

void print_screen(const struct report *r);
void print_json(const struct report *r);

#endif
