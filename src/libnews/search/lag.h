/*
 * lag.h - how an index differs from history.
 *
 * Usually history has only grown, and the difference is its new lines.  After a
 * removal, a restore or a compaction, every line is compared with the cards.
 * That reads no article.
 */
#ifndef SEARCH_LAG_H
#define SEARCH_LAG_H

#include <stdbool.h>
#include <stdint.h>

#include "db.h"
#include "news/view/view.h"

/* An index has just the live lines before an offset, for as long as a mark
 * holds. */
struct position {
	uint64_t covered;
	int64_t mark;
};

int position_load(struct db *db, struct position *p, struct error *err);
int position_save(struct db *db, struct position p, struct error *err);

/* A table from hashes to serials, in little room. */
struct serials {
	struct serial {
		int64_t hash, serial;
		bool flag;
	} * v;
	size_t count, room;
};

void serials_add(struct serials *s, int64_t hash, int64_t serial);
void serials_sort(struct serials *s);
/* Replace *s by a statement's rows, each a hash and a serial.  Free its v. */
int serials_load(struct serials *s, struct db *db, const char *sql,
    struct error *err);
/* The first index at which there is this hash, or a greater. */
size_t serials_find(const struct serials *s, int64_t hash);

struct lag {
	const struct site *site;
	uint64_t stamp;	 /* it changes when lines may have */
	uint64_t length; /* of history */
	uint64_t from;	 /* the first line that may be lacking */
	/* After lag_compare(): the cards, flagged if history has them still. */
	struct serials cards;
	uint64_t known_to; /* the end of the last line that has a card */
};

/* Look at the site.  Free it even after a failure. */
int lag_begin(struct lag *l, const struct site *site, struct view *view,
    struct error *err);
void lag_free(struct lag *l);

/* Has history only grown since?  Returns 1, having set `from', or 0 or -1. */
int lag_follows(struct lag *l, struct position p, struct error *err);
/* Set `from' and the rest the slow way.  db may be NULL, for an empty one. */
int lag_compare(struct lag *l, struct db *db, struct error *err);
/* Did that find a card for this line? */
bool lag_has(const struct lag *l, int64_t digest);
/* The position of an index that has dealt with all before an offset. */
int lag_position(const struct lag *l, uint64_t covered, struct position *p,
    struct error *err);

#endif
