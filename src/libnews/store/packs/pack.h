/*
 * pack.h - the packs themselves: NEWSARTS/packs.d/ID.batch, or ID.batch.gz once
 * they are cold.  A pack is small enough to be read, and replaced, whole.
 */
#ifndef PACK_H
#define PACK_H

#include "news/base/mem.h"
#include "news/format/record.h"
#include "news/site/site.h"

#define PACKS_DIR "packs.d"
#define RESERVE_FILE PACKS_DIR "/reserve"
#define LAST_FILE PACKS_DIR "/last"
/* No pack is larger, unless it has only one record. */
#define PACK_SIZE MIB
/* An ID is a serial number, then this many bits that its commit drew. */
#define PACK_TAG_BITS 32

struct pack_name {
	char text[sizeof PACKS_DIR + PACK_DIGITS + sizeof ".batch.gz"];
};

/* Relative to NEWSARTS. */
const char *pack_name(struct pack_name *n, uint64_t id, bool cold);
bool is_pack_draft(struct slice name);

struct pack_ids {
	uint64_t *v;
	size_t count, room;
};

void pack_ids_add(struct pack_ids *ids, uint64_t id);
/* Put them in order, each once. */
void pack_ids_sort(struct pack_ids *ids);
/* All that there are, in order.  Free the v in any case. */
int pack_list(const struct site *site, struct pack_ids *ids, struct error *err);

/* A pack in core.  Zeroed, it is ready to be loaded, again and again. */
struct pack {
	uint64_t id;
	bool cold;
	bool badly_packed; /* gzip would find fault with it */
	struct buf unread; /* the compressed parts that are at fault */
	struct buf text;
	struct record *records; /* the sound ones; between them is damage */
	size_t count, room;
};

/* These two may return FILE_ABSENT. */
int pack_open(struct file *f, bool *cold, const struct site *site, uint64_t id,
    struct error *err);
int pack_load(struct pack *p, const struct site *site, uint64_t id,
    struct error *err);
/* Fill in the records from the text; there must be none as yet. */
void pack_find_records(struct pack *p);
/* NULL if it has no sound record with that key. */
const struct record *pack_record(const struct pack *p, uint32_t key);
/* The damage before record i, or with p->count after the last; mostly none. */
struct slice pack_damage(const struct pack *p, size_t i);
bool pack_is_damaged(const struct pack *p);
/* Is there damage where a record with this key would be? */
bool pack_is_damaged_at(const struct pack *p, uint32_t key);
/* If it has any. */
void pack_log_damage(const struct pack *p, const struct site *site);
void pack_free(struct pack *p);

/* Has the record any live link? */
bool record_is_live(const struct record *r);

enum rewrite_options {
	REWRITE_COLD = 1,
	REWRITE_NO_DAMAGE = 2 /* drop that too */
};

/*
 * Durably replace a pack by its live records, or remove it if there are none.
 * Damaged text stays in it, and what is `unread' goes to in.coming/bad first.
 * No commit may be able to append to it.
 */
int pack_rewrite(const struct pack *p, const struct site *site,
    unsigned options, struct error *err);

struct erasure;

/* Durably erase from one pack, as for store_tidy().  The same rule holds. */
int pack_erase(const struct site *site, uint64_t id, const struct erasure *e,
    struct error *err);

/* Remove any cold copy of a warm pack; to in.coming/bad, if p is damaged. */
int pack_remove_cold(const struct pack *p, const struct site *site,
    struct error *err);
/* Durably copy some of a pack to in.coming/bad. */
int pack_set_aside(const struct pack *p, const struct site *site,
    struct slice part, const char *why, struct error *err);

/*
 * Do a job for each of many packs, on all cores.  A job that fails for want of
 * room is done again alone, in the room that the reserve has kept.  The first
 * error is returned, but every job is tried.
 */
int pack_jobs(const struct site *site, size_t count,
    int (*job)(void *context, size_t i, struct error *err), void *context,
    struct error *err);
/* Make the reserve, if it is not there and there is room. */
void pack_reserve(const struct site *site);

/* The newest pack, and its length when a commit last left it. */
struct last_pack {
	uint64_t id;	 /* 0 if there is none */
	uint64_t length; /* 0 unless commits may append to it */
};

/* In a turn. */
int last_pack_read(const struct site *site, struct last_pack *last,
    struct error *err);
void last_pack_format(struct buf *text, struct last_pack last);
int last_pack_write(const struct site *site, struct last_pack last,
    struct barrier *barrier, struct error *err);

#endif
