/*
 * adding.h - the store's part in a commit (commit.h), and in undoing one.
 *
 * It may add lines to the commit's appends, and notes in the barrier what else
 * it writes.  All of it is done in a turn.
 */
#ifndef NEWS_ADDING_H
#define NEWS_ADDING_H

#include "news/store/store.h"

struct addition_options {
	bool out_of_order; /* numbers below a high mark may be asked for */
	bool warm;	   /* since the store's last, all commits were small */
	bool follows;	   /* and none of those has been applied */
};

/* Each kind has a larger structure of its own, which starts with this. */
struct addition {
	struct store *store;
	struct appends *appends;
	struct barrier *barrier;
	struct addition_options options;
};

struct new_article {
	const struct link *links; /* each is free; the names must last */
	size_t count;
	struct slice head;
	struct slice body;     /* not copied: it must last through two writes */
	struct slice overview; /* its line, after the number */
	int64_t arrival;
	bool moved; /* it came long ago, and its Xref may name other links */
};

/* A small commit has its writes described, and then makes them itself. */
struct store_write {
	enum {
		WRITE_ARTICLE, /* a new file */
		WRITE_ALSO,    /* another name for that, with no bytes */
		WRITE_PART,    /* bytes that are new to a file */
		WRITE_OVER     /* bytes that the next commit will write over */
	} kind;
	const char *name; /* relative to NEWSARTS */
	uint64_t offset;
	size_t size;
};

/* Returns room for the bytes, which is good until the next call. */
typedef char *write_room(void *context, struct store_write w);

struct adding {
	size_t size; /* of the kind's structure, which the caller provides */
	void (*begin)(struct addition *a);
	/* Wait for any writing that has begun, and free what a holds. */
	void (*free)(struct addition *a);
	/* Before all else: a pending commit writes a file up to `end'. */
	void (*follow)(struct addition *a, struct slice name, uint64_t end);

	/* As commit_prepare_group(). */
	int (*prepare_group)(struct addition *a, struct slice group,
	    struct error *err);
	/*
	 * Is a link free?  Returns 1, 0 or -1; an ERROR_DATA says that the
	 * store can hold no such group.  `held' is roughly how many the group
	 * has.
	 */
	int (*is_free)(struct addition *a, struct link link, uint32_t held,
	    struct error *err);
	void (*add)(struct addition *a, const struct new_article *article);
	/* How much memory it holds that a write would not free, appends aside.
	 */
	size_t (*weight)(const struct addition *a);

	/*
	 * Before each write, add to `notes' any lines for undo().  Returns 1 if
	 * the journal must be durable before the write, 0 if it can wait, or
	 * -1.
	 */
	int (*prepare)(struct addition *a, bool last, struct buf *notes,
	    struct error *err);
	/* Write the articles so far: in the background, unless this is the
	 * last. */
	int (*write)(struct addition *a, bool last, struct error *err);
	/* For a small commit, in place of that. */
	void (*describe)(struct addition *a, write_room *room, void *context);

	/* The rest are NULL where there would be nothing to do. */

	/* Is it too much to describe?  Ask before the last prepare(). */
	bool (*is_large)(const struct addition *a);
	/* After the commit point, do what could not have been undone. */
	int (*committed)(struct addition *a, struct error *err);
	/*
	 * Remove what a commit may have written under a run of numbers, or
	 * under a note of the store's own.  These need no space, and can be
	 * done twice.
	 */
	int (*undo_links)(struct store *s, struct slice group, uint32_t first,
	    uint32_t last, struct barrier *barrier, struct error *err);
	int (*undo)(struct store *s, struct slice note, struct barrier *barrier,
	    struct error *err);
};

const struct adding *store_adding(const struct store *s);

#endif
