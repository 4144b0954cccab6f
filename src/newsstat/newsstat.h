/*
 * newsstat.h - what the parts of newsstat share.
 *
 * traffic.c, clients.c and disk.c fill in a report from the logs, and survey.c
 * from the site as it stands.  They take no lock.  attention.c and silence.c
 * judge the report, and screen.c, json.c, metrics.c or page.c makes it text.
 * Times are seconds since 1970.
 */
#ifndef NEWSSTAT_H
#define NEWSSTAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "logs.h"
#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/base/table.h"
#include "news/nntp/nntplog.h"
#include "news/nntp/peers.h"
#include "news/nntp/roster.h"
#include "news/site/disks.h"
#include "news/site/site.h"
#include "news/store/store.h"

/* The log has no years, so its dates come round again. */
#define MOST_DAYS 365
/* The days over which we judge whether a neighbour sends daily. */
#define WEEK 7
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
	/* Of a neighbour: its last line, and the days on which it has any. */
	struct stamp last;
	unsigned days; /* a bit for each, the lowest for that line's */
};

/* Counts by name, for a bounded number of names.  Zeroed, it is empty. */
struct tally {
	struct row **rows;
	size_t count, room;
	size_t most;	      /* 0 for the usual limit */
	struct counts others; /* of the names that found no room */
	struct table by_name;
	struct arena arena;
};

/* What the logs tell of one date.  Each log fills in its own part. */
struct day {
	int64_t place;
	struct counts counts;
	struct tally neighbours, reasons;
	uint64_t guests, members; /* readers without a login, and with */
	uint64_t articles_read;
	struct disk_space space; /* zero if it was not measured */
};

/* A log, by the day. */
struct daily {
	struct calendar calendar;
	struct day days[PLACES];
};

struct traffic {
	struct counts all;
	struct tally neighbours, reasons;
	struct daily daily;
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
	bool off_line; /* it is a provider, and out of reach */
};

struct group_size {
	const char *name;
	uint64_t articles;
};

struct client_totals {
	const char *name; /* of the peer; else the login; else the address */
	bool is_peer;
	uint64_t connections, counts[NNTPLOG_COUNTS];
	struct stamp last;
};

/* Those who have called nntpd, the busiest first. */
struct clients {
	struct client_totals **v;
	size_t count, room;
	struct client_totals others; /* who found no room */
	struct table by_name;
	struct arena arena;
	struct buf key;
	struct daily daily;
	struct tally readers; /* those of the latest date */
	int64_t readers_place;
};

/* The kinds of thing that can need attention. */
enum concern {
	CONCERN_SERVER,
	CONCERN_SILENCE,
	CONCERN_CERTIFICATE,
	CONCERN_DAMAGE,
	CONCERN_ERRLOG,
	CONCERN_BAD,
	CONCERN_INPUT,
	CONCERN_HELD,
	CONCERN_BACKLOG,
	CONCERN_DISK,
	CONCERN_CLOCK,
	CONCERN_COUNT
};

struct report {
	struct site site;
	struct store *store;
	int64_t now;
	size_t rows, days;	    /* how many to show */
	struct tm dates[MOST_DAYS]; /* oldest first; the last is today */
	int64_t since;		    /* logs older than this are not needed */
	size_t daily_names;	    /* the most in a day's tally; 0 for none */

	struct traffic traffic;
	struct backlog *backlogs; /* the oldest first */
	size_t backlog_count;
	struct group_size *largest; /* up to `rows' of them, in order */
	size_t largest_count;
	struct peers peers;
	struct clients clients;
	struct roster_list roster; /* empty unless the site is ours */
	struct names feeders;	   /* the peers in nntp.access; likewise */
	struct disk_space space;
	struct daily disk;
	struct pile input, posts, held, bad, errlog;
	bool paused, nearly_full;
	bool certificate_hidden; /* we may not read it */

	struct buf attention; /* a line for each thing that needs it */
	unsigned concerns[CONCERN_COUNT]; /* those lines, by kind */
	struct arena arena;
	int status; /* the exit code, for trouble that has been reported */
};

/* How recent trouble, and how old waiting work, must be to need attention. */
struct limits {
	int64_t errlog, bad, input, held, backlog, silence;
};

/* tally.c */

void counts_add(struct counts *to, const struct counts *from);
/* How many articles were not filed. */
uint64_t counts_declined(const struct counts *c);
/* Returns the name's row, or NULL if it found no room. */
struct row *tally_add(struct tally *t, struct slice name,
    const struct counts *c);
void tally_merge(struct tally *to, const struct tally *from);
/* The row of a name, or NULL. */
const struct row *tally_find(const struct tally *t, const char *name);
/* Put the busiest first. */
void tally_sort(struct tally *t);
void tally_free(struct tally *t);

/* The day of a line that is being read. */
struct day *daily_enter(struct daily *d, struct stamp when);
/* Afterwards, the day of a date; NULL if the log begins later. */
const struct day *daily_find(const struct daily *d, const struct tm *date);
void daily_free(struct daily *d);

/* traffic.c */

/* Read the logs in a list that NULL ends; if it is empty, the site's own. */
int read_traffic(struct report *r, char *const *logs, struct error *err);

/* disk.c */

/* Read the days' measures of the disks, and log today's if it is lacking. */
int track_disk(struct report *r, struct error *err);

/* clients.c */

int read_clients(struct report *r, struct error *err);
/* The totals of a peer, or NULL. */
const struct client_totals *clients_find_peer(struct clients *all,
    const char *name);
void client_totals_add(struct client_totals *to,
    const struct client_totals *from);
void clients_free(struct clients *all);

/* survey.c.  Trouble with one part is reported, and the rest is still done. */

void complain(struct report *r, const struct error *err);
void survey_waiting(struct report *r);
void survey_server(struct report *r);
bool is_feeder(const struct report *r, const char *name);
void survey_groups(struct report *r);

/* attention.c */

void judge(struct report *r, const struct limits *limits);
/* Call this before the site is opened: perhaps only root may read the file. */
void judge_certificate(struct report *r);
/* Count one more concern.  Its line is to be added to what is returned. */
struct buf *concern(struct report *r, enum concern kind);
/* Add "40m", "5h" or the like to b. */
void add_age(struct buf *b, int64_t seconds);

/* silence.c */

void judge_silence(struct report *r, int64_t limit);

/* screen.c, json.c, metrics.c and page.c: each adds whole lines to b. */

extern const char *const event_names[EVENT_COUNT];

void format_screen(struct buf *b, const struct report *r);
void format_json(struct buf *b, const struct report *r);
void format_metrics(struct buf *b, const struct report *r);
void format_page(struct buf *b, const struct report *r);

#endif
