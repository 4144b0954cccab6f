/*
 * overview.h - each group's overview, which also says where its articles are.
 *
 * A line is "NUMBER TAB PACK:KEY", then the usual fields.  A small commit adds
 * its lines to one pool, after the group's name.  When the pool is long enough,
 * a commit moves them all to their groups' own files.  A line dies in place:
 * all after its first tab becomes spaces.
 */
#ifndef PACKS_OVERVIEW_H
#define PACKS_OVERVIEW_H

#include "../overfile.h"
#include "news/base/table.h"
#include "pack.h"

/* The 1 is the version of the format. */
#define OVERVIEW_DIR PACKS_DIR "/overview.1"
#define OVERVIEW_SUFFIX ".over"
/* It is made last, and so vouches for the rest. */
#define POOL_FILE OVERVIEW_DIR "/log"
/*
 * The lines before this one are in their groups' files too.  It is added by the
 * commit that moves them, which could not undo an emptying of the pool.
 */
#define POOL_MOVED "#moved\n"

/* A file's name has 255 bytes, and a draft needs some. */
#define GROUP_NAME_MOST 245

struct overview_name {
	char text[sizeof OVERVIEW_DIR + GROUP_NAME_MOST +
	    sizeof OVERVIEW_SUFFIX];
};

/*
 * Relative to NEWSARTS.  A name that is too long gives one that is never made.
 */
const char *overview_file(const struct site *site, struct overview_name *n,
    struct slice group);

struct entry {
	uint32_t number;
	struct place place;
	struct slice fields; /* as store_overview() gives them */
	struct slice line;
	uint64_t
	    offset; /* of the line, in the pool; 0 if it is not from there */
};

/* False for a line that is dead or garbled. */
bool entry_parse(struct slice line, struct entry *e);
/* Add a line to b, up to its fields. */
void entry_begin(struct buf *b, uint32_t number, struct place place);

/* One group's live lines in the pool. */
struct pooled {
	struct slice group;
	struct entry *entries; /* in order */
	size_t count, room;
	bool unmoved;  /* some come after POOL_MOVED */
	bool unsorted; /* only while lines are being added */
};

/* The pool in core.  Zeroed, it is ready. */
struct pool {
	struct buf text;
	struct pooled **groups;
	size_t count, room;
	bool present;
	bool moved; /* it has a POOL_MOVED */

	struct table by_group;
	struct arena arena;
	struct stat seen;

	/* These are for pool_follow(). */
	struct file file;
	uint64_t length;   /* of the whole lines that have been read */
	struct slice tail; /* the last of those bytes */
	bool followed;	   /* some of the lines may have died since */
};

/* Read it again, if it has changed.  May return FILE_ABSENT. */
int pool_update(struct pool *pool, const struct site *site, struct error *err);
/*
 * The same, but reading only what it has gained, so that lines which have died
 * may still be in core.  Use one or the other on a pool.
 */
int pool_follow(struct pool *pool, const struct site *site, struct error *err);
/* Is an entry from overview_each() still live?  Returns 1, 0 or -1. */
int pool_confirm(const struct pool *pool, const struct site *site,
    struct slice group, const struct entry *e, struct error *err);
/* NULL if it has no line of the group. */
const struct pooled *pool_group(const struct pool *pool, struct slice group);
void pool_free(struct pool *pool);
/* Add some of a group's lines to text, in the pool's form. */
void pool_add_lines(struct buf *text, struct slice group, struct slice lines);
/*
 * In a turn.  If a commit has moved the lines, merge in those that it could not
 * append, since they were out of order; then empty the pool.
 */
int pool_settle(struct pool *pool, const struct site *site, struct error *err);

/* May return STORE_STOP. */
typedef int entry_visit(void *context, const struct entry *e,
    struct error *err);
/* Visit a range of a group's lines, from its file and the pool.  Any thread. */
int overview_each(const struct pool *pool, const struct site *site,
    struct slice group, uint32_t first, uint32_t last, entry_visit *visit,
    void *context, struct error *err);
/* Has a link a line?  Returns 1, 0 or -1. */
int overview_lists(const struct pool *pool, const struct site *site,
    struct link link, struct error *err);
/* Visit each group that has a file. */
int overview_each_file(const struct site *site, group_visit *visit,
    void *context, struct error *err);

#endif
