/*
 * newshist.h - the questions asked of newshist, and their answers.
 *
 * All the IDs are gathered first, so that each queue is read only once.
 * lookup.c fills in the answers, and print.c shows them.
 */
#ifndef NEWSHIST_H
#define NEWSHIST_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/format/histline.h"
#include "news/site/site.h"
#include "news/view/view.h"

#define EX_UNKNOWN 1

/* One ID, however often it was asked for. */
struct query {
	struct slice id;
	bool known, cancel_waits;
	bool submitted; /* it waits to go to a moderator */
	bool held;	/* by a rule */
	struct histline entry;
	/* The ID of the NoCeM notice that hid it, if any. */
	struct slice notice;
	struct buf feeds;  /* for which it is queued, each after a space */
	struct buf takers; /* the providers that took it, likewise */
	struct slice
	    refusal; /* why a feed would not have it, if it is a post */
	const char *last_feed; /* of those */
};

struct inquiry {
	struct site site;
	struct view *view;
	struct query **asked; /* in order, with any repeats */
	size_t count, room;
	struct table by_id, by_link;
	struct arena arena;
	uint64_t length;  /* of history */
	const char *feed; /* whose queue is being read */
	struct buf text;
	int status;
};

/* Add an ID, with or without its brackets, to those asked for. */
void ask(struct inquiry *in, struct slice given);
/* Find the history line of each ID that has one. */
int read_history(struct inquiry *in, struct error *err);
/*
 * Then find the feeds and cancels that wait for each.  Trouble here is
 * reported, but withholds no other part of the answer.
 */
void read_what_waits(struct inquiry *in);
bool is_cancelled(const struct query *q);
/* Find the notice that removed each, with trouble reported in the same way. */
void read_notices(struct inquiry *in);
/* Closes the site too. */
void inquiry_free(struct inquiry *in);

/* The forms of an answer.  One that cannot be given sets in->status. */
typedef void printer(struct inquiry *in, struct query *q);
printer print_words, print_terse, print_article;

#endif
