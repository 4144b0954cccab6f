/*
 * inventory.h - every link that the store holds, and what each has turned out
 * to be.  The checks fill that in, and the repair acts on it.
 */
#ifndef INVENTORY_H
#define INVENTORY_H

#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/format/article.h"
#include "news/groups/active.h"
#include "news/store/repairing.h"

#define ID_HASH_BITS 28
#define ID_HASH_MASK ((UINT32_C(1) << ID_HASH_BITS) - 1)

enum held_state {
	HELD_UNSEEN,
	HELD_ABSENT,  /* not an article after all, as with alt/2600 */
	HELD_WHOLE,   /* as its line says */
	HELD_RESIZED, /* the same, but longer */
	HELD_BROKEN,  /* it must be restored, or leave the store */
	HELD_STRAY,
	HELD_WRITTEN /* the new history lists it */
};

/* One number in one group. */
struct held {
	uint32_t number;
	unsigned state : 3;
	unsigned nameless : 1; /* its ID is not one that overview could list */
	unsigned id_hash : ID_HASH_BITS;
	uint32_t fields_hash; /* of what overview should say; 0 if unknown */
};

/* A group that has a place in the store, or a live link in history. */
struct held_group {
	struct slice name;
	struct held *held; /* in order */
	size_t count;
	uint32_t index;	  /* in the inventory */
	uint32_t top;	  /* the highest number that an article or a link has */
	uint32_t too_new; /* the highest number that was passed over */
	/* Numbers up to that, with no line in history yet. */
	uint32_t unexplained;
	bool filed_since; /* it has had an article since `settled' */
	bool stale;	  /* its overview must be made again */
};

/* A whole article that no live link names. */
struct stray {
	uint32_t id_hash, group, number;
};

/* One in state HELD_BROKEN. */
struct broken {
	struct link link;
	struct link twin; /* a whole copy; its number is 0 if there is none */
	uint64_t size;	  /* that it should have; 0 if unknown */
	const char *reason;
};

/* What an article's header says.  Good until the next is read. */
struct header_read {
	struct article article;
	struct slice id;
	uint64_t size;
	int64_t arrival;
};

struct inventory {
	const struct site *site;
	struct store *store;
	const struct repairing *repairing; /* that store has */
	const struct active *settled;	   /* NULL under LOCK */

	struct held_group **groups;
	size_t group_count, group_room;
	struct table by_name;
	struct stray *strays;
	size_t stray_count, stray_room;
	struct broken *broken;
	size_t broken_count, broken_room;
	bool damaged; /* so what is missing may be lost, not expired */

	struct arena arena;
	struct hash_key key;
	struct buf text; /* what inventory_read() last read */
	/* The last long header, which each link of a wide cross-post has. */
	struct buf long_text;
	struct header_read long_header;
	/* The last article that was described, and its overview's fields. */
	struct buf whole, fields;
};

/*
 * List the store, with everything unseen.  Numbers above the high marks of
 * `settled', if that is given, are passed over.  Free inv even after a failure.
 */
int inventory_take(struct inventory *inv, const struct site *site,
    const struct active *settled, struct error *err);
void inventory_free(struct inventory *inv);

/* A short hash of an ID, by which to recognise it later. */
uint32_t inventory_hash(const struct inventory *inv, struct slice id);
/* A group, which is added if it is not there. */
struct held_group *inventory_group(struct inventory *inv, struct slice group);
/* Is this number too new to be judged?  If so, it is noted. */
bool inventory_passes_over(const struct inventory *inv, struct held_group *s,
    uint32_t number);
/* Note a link that history has gained since `settled'. */
void inventory_note_filed(struct inventory *inv, struct link link);
/* NULL if the store has no such number. */
struct held *held_find(const struct held_group *s, uint32_t number);
/* Is it an article that stays in the store? */
bool held_stays(const struct held *h);
/* The low mark that a group should have, given its high mark. */
uint32_t held_low(const struct held_group *s, uint32_t high);
void inventory_add_broken(struct inventory *inv, struct held_group *s,
    struct held *h, uint64_t size, const char *reason);

/* May return FILE_ABSENT. */
int inventory_read(struct inventory *inv, struct link link,
    struct header_read *s, struct error *err);
/* Set the fields_hash of the link that was just read. */
int inventory_describe(struct inventory *inv, struct link link,
    const struct header_read *s, struct held *h, struct error *err);
uint32_t inventory_hash_fields(const struct inventory *inv,
    struct slice fields);
/* Why it is no whole article of this size (0 if unknown), or NULL. */
const char *why_broken(const struct header_read *s, uint64_t size);

#endif
