/* card.h - what the index knows of an article, apart from its words. */
#ifndef SEARCH_CARD_H
#define SEARCH_CARD_H

#include <stdbool.h>
#include <stdint.h>

#include "db.h"
#include "news/base/buf.h"
#include "news/format/histline.h"

/* A serial is a stretch's number, and then the article's in so many bits. */
#define SERIAL_BITS 16
/* Of longer References, the first and the latest count. */
#define CARD_MOST_REFS 24

/* The serial of the article that has a key. */
#define SELECT_BY_KEY \
	"SELECT serial FROM mention CROSS JOIN article USING (serial, key) WHERE key = ?"

struct card {
	int64_t serial;
	int64_t key; /* card_key() of its ID */
	int64_t date;
	bool unarchived;    /* X-No-Archive: yes */
	int64_t digest;	    /* card_digest() of its line in history */
	struct slice refs;  /* for card_next_ref(); its parent is last */
	struct slice links; /* the live ones, as in history */
};

int64_t card_key(struct slice id);
/* Add the word, which no text can fold to, that each article of a group has. */
void card_add_group_word(struct buf *b, struct slice group);
/* Set links to those of a line that are live, and return a hash of it and them.
 */
int64_t card_digest(const struct histline *h, struct buf *links);
/* Fill in what an article's header says.  c->refs points into refs. */
void card_describe(struct card *c, struct slice article, int64_t arrival,
    struct buf *refs);
/* Take the next key from *rest, which starts as a card's refs. */
bool card_next_ref(struct slice *rest, int64_t *key);

/* Its text is put in the arena.  May return FILE_ABSENT. */
int card_get(struct db *db, int64_t serial, struct card *c, struct arena *arena,
    struct error *err);
/* Its rows of `mention' are left to the caller. */
int card_add(struct db *db, const struct card *c, struct error *err);
/* It leaves a row in `gone'. */
int card_remove(struct db *db, int64_t serial, struct error *err);
/* Add 1 or -1 to the tallies of its groups, as those two do. */
int card_count(struct db *db, const struct card *c, int change,
    struct error *err);

#endif
