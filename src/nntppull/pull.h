/*
 * pull.h - what the parts of nntppull share.
 *
 * Each group is a job.  survey.c finds where it starts; then, in rounds of a
 * bounded size, list.c finds what is new and fetch.c gets and files it.  Each
 * does so for many groups at once, through pipeline.c.  What is left to do is
 * all in the jobs, so after a lost connection pull.c just dials and goes on.
 *
 * With no URL, leaf.c does that for each provider, and the rest of a leaf's
 * work.
 */
#ifndef PULL_H
#define PULL_H

#include <stdbool.h>
#include <stdint.h>

#include "bookmarks.h"
#include "news/nntp/client.h"
#include "news/nntp/peers.h"
#include "news/nntp/providers.h"
#include "news/relay/intake.h"
#include "news/view/view.h"

#define NO_LIMIT UINT64_MAX
#define MOST_REQUESTS 512

struct options {
	struct remote remote;
	const char *peer; /* the server's name in sys and in the log */
	struct slice patterns;
	uint64_t last; /* how many to take of a group with no bookmark */
	int64_t since; /* or from what time; 0 for any */
	bool import, create, list, verbose;
	unsigned wait; /* for a replica */
	bool promote;

	/* These are for a leaf. */
	const struct provider *provider; /* NULL if a URL was given */
	const char *visited; /* a group that a reader waits for; or NULL */
	uint64_t most;	     /* how many to take of a group in one run */
	int64_t oldest;	     /* no earlier Date is wanted; 0 for any */
};

enum entry_state {
	ENTRY_WANTED,
	ENTRY_ASKED,
	ENTRY_HERE,
	ENTRY_PASSED, /* the server has it no more, or we do not want it */
	ENTRY_FAILED
};

/* An article in the server's list. */
struct entry {
	uint64_t number;
	struct slice id; /* empty if the server gave none */
	enum entry_state state;
	uint64_t
	    failures; /* in earlier runs; if any, the bookmark has it as owed */
};

enum job_stage {
	JOB_SURVEY,
	JOB_COUNT, /* going backwards, to find the last so many */
	JOB_LIST,
	JOB_FETCH,
	JOB_DONE
};

struct job {
	struct slice group;
	enum job_stage stage;
	struct bookmark *bookmark;
	bool held; /* too many articles failed, so the bookmark stays behind */
	/* After a renumbering, for this run: */
	struct slice former_id; /* the article that had been bookmarked */
	uint64_t spared;	/* so many at the end are free of the limit */

	uint64_t low, high;   /* as the server says */
	uint64_t first, last; /* the range to be listed next, or being listed */
	uint64_t span;	      /* how wide such a range is */
	uint64_t to_count;
	bool counted; /* so what is left is within the limit for a run */

	struct entry *entries; /* of this round, in order */
	size_t count, room, bookmarked;
};

struct pull;

struct request {
	/* Called when its status line has come; it must read any block. */
	int (*hear)(struct pull *p, const struct request *r, struct error *err);
	struct job *job;
	struct entry *entry;
	size_t method; /* of listing */
};

struct pull {
	struct site *site;
	const struct options *options;
	int64_t leap; /* of the clock */
	struct job *jobs;
	size_t job_count, job_room;
	struct arena names;

	struct client client;
	struct request requests[MOST_REQUESTS]; /* a ring */
	size_t asked, heard, window;
	const struct job *selected; /* by the last GROUP sent */
	bool progress;		    /* since we dialled */

	struct view *view;
	size_t method; /* the best way of listing not yet found wanting */

	/* These last for a round. */
	uint64_t lines_asked;
	struct arena ids;
	struct table by_id; /* the first entry that asked for each */

	struct bookmarks bookmarks;
	struct intake intake;
	struct arrivals arrivals;
	struct buf text;
	uint64_t filed_at;

	struct peer run;
	uint64_t absent, failures;
	struct error first_failure;
};

/* pipeline.c */

/* Send a command, after a GROUP if its job's is not the one selected. */
int pipeline_ask(struct pull *p, struct request r, struct error *err,
    const char *format, ...) PRINTF_LIKE(4, 5);
/* Send a job's GROUP in any case. */
int pipeline_select(struct pull *p, struct job *job,
    int (*hear)(struct pull *, const struct request *, struct error *),
    struct error *err);
/* Hear every reply that is due. */
int pipeline_drain(struct pull *p, struct error *err);
/* Hear a reply to GROUP; if it is not 211, the job is done. */
int hear_group(struct pull *p, const struct request *r, struct error *err);
/* Give up a request's article, or else its group, for this run. */
void request_fail(struct pull *p, const struct request *r, const char *why);
/* The same, because of the latest reply. */
int request_refused(struct pull *p, const struct request *r);

/* survey.c */

int survey(struct pull *p, struct error *err);
/* Counting is over: go on after this article, with a first bookmark if need be.
 */
void survey_start(struct pull *p, struct job *job, uint64_t number);
/* Does the group's first limit leave out an article with this Date? */
bool survey_excludes(const struct job *job, uint64_t number, struct slice date);

/* list.c */

void list_add(struct pull *p, struct job *job, struct entry e);
int list_new(struct pull *p, struct error *err);

/* fetch.c */

int fetch(struct pull *p, struct error *err);
/* File what has been fetched, then move the bookmarks. */
int fetch_file(struct pull *p, struct error *err);

/* pull.c */

/* May return LOCK_BUSY, unless a reader waits.  Close p in any case. */
int pull_open(struct pull *p, struct site *site, const struct options *o,
    struct error *err);
/* Fetch and file what is new in the groups that we want, and log the outcome.
 */
int pull(struct pull *p, struct error *err);
void pull_close(struct pull *p);

/* leaf.c */

/* Do all that is due with each provider.  Returns the exit code. */
int leaf_run(struct site *site, const struct options *o);

/* notices.c */

/* File a follow-up to each post that has been refused, if it has none. */
int notices_of_refusals(struct site *site, struct error *err);
/* The same to each that has long waited for a provider, whose call has failed.
 */
int notices_of_delays(struct site *site, const char *provider, const char *why,
    struct error *err);

/* groups.c */

/* Print the server's groups in the form of the newsgroups file. */
int groups_print(struct client *c, struct slice patterns, struct error *err);
/* Add those that we lack to active. */
int groups_create(struct client *c, const struct site *site,
    struct slice patterns, struct error *err);
/* Make a job of each group that we carry and want. */
int groups_choose(struct pull *p, struct error *err);

#endif
