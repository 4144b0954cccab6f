/* reading.h - what the parts of the catalog share. */
#ifndef SEARCH_READING_H
#define SEARCH_READING_H

#include "card.h"
#include "lag.h"
#include "news/base/table.h"
#include "news/history/takedowns.h"
#include "news/search/catalog.h"
#include "news/search/wordindex.h"

enum part {
	PART_KEPT,   /* newsindex's */
	PART_RECENT, /* our own, of what that lacks */
	PARTS
};

struct catalog {
	const struct site *site;
	struct scope scope;
	struct view *view;
	struct takedowns takedowns;

	struct db *parts[PARTS]; /* either may be NULL */
	int64_t version; /* of the kept one, which the rest is based on */
	struct position position; /* of the two together */
	struct serials gone;	  /* kept cards of articles that have gone */

	/* For one request. */
	const struct active *active;
	uint64_t deadline; /* 0 for none */
	struct arena arena;
	struct buf text, value;
	struct buf kept; /* whole articles; it never moves */
};

/* catalog.c */

int catalog_check_time(const struct catalog *c, struct error *err);
/* Pass on the result of a request, having newsindex told of any damage. */
int catalog_result(const struct catalog *c, int result, struct error *err);
/* A copy of an array that lasts as answers do.  The array is freed. */
void *catalog_keep(struct catalog *c, void *array, size_t count, size_t size);

/* summary.c: these two return FILE_ABSENT for what is gone or out of scope. */

int catalog_card(struct catalog *c, int64_t serial, struct card *card,
    struct arena *arena, struct error *err);
/*
 * It reads the article; with `keep', so as to spare catalog_read() that.  The
 * card's links must last as answers do.
 */
int catalog_summary(struct catalog *c, const struct card *card, bool keep,
    struct summary *s, struct error *err);

static inline struct place
place_of(const struct card *card)
{
	return (struct place){ card->date, card->key };
}

static inline int
place_compare(struct place a, struct place b)
{
	return a.date != b.date ? COMPARE(a.date, b.date) :
				  COMPARE(a.key, b.key);
}

/* members.c: the articles of a thread. */

struct member {
	struct card card;
	struct summary summary; /* if it was read */
	bool is_reply;		/* to another member */
};

/* Zeroed, there are none. */
struct members {
	struct member
	    *v; /* replies last, whatever their dates; else oldest first */
	size_t count, room;
	bool cut;
};

/*
 * Replace *m by the articles in scope that references join to a key.  Unless
 * they are to be read, one that is just being removed may be among them.
 */
int members_find(struct catalog *c, int64_t key, bool read, struct members *m,
    struct error *err);

/* A table with numbers for keys, which are kept in the arena. */
void *number_get(const struct table *t, int64_t number);
void *number_add(struct table *t, int64_t number, void *value,
    struct arena *arena);

/* match.c: which articles of one stretch a query fits. */

struct extent {
	struct db *db;
	int64_t id, used, oldest, newest; /* the stretch, its size and dates */
};

/* A bit for each place in a stretch, in use or not. */
struct bits {
	uint64_t v[STRETCH_MOST / 64];
};

static inline bool
bits_has(const struct bits *b, int64_t serial)
{
	return (b->v[serial % STRETCH_MOST / 64] >> serial % 64 & 1) != 0;
}

/* Zeroed but for the catalog, it is ready.  It serves one query. */
struct matcher {
	struct catalog *catalog;
	const struct group_count *groups; /* those in scope, once asked for */
	size_t group_count;
	struct buf sql, expression;
};

int match_stretch(struct matcher *m, const struct extent *e,
    const struct term *t, struct bits *bits, struct error *err);
void matcher_free(struct matcher *m);

/* lists.c */

struct entries {
	struct entry *v;
	size_t count, room;
};

void entries_add(struct entries *e, struct entry entry);
/* Make a page of the first `most', and free them. */
void entries_finish(struct catalog *c, struct entries *e, size_t most,
    struct page *page);

#endif
