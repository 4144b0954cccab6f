/* due.h - the links that are due to leave the store, by group. */
#ifndef NEWS_DUE_H
#define NEWS_DUE_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/format/names.h"

/* An offset at which no link can be. */
#define DUE_NOT_IN_HISTORY 0

struct due_link {
	uint64_t offset; /* of the link in history */
	uint32_t number;
	bool spared; /* set it to leave this one after all */
	bool found;  /* for the store's own use */

	/* For expire's own use. */
	/* With either, a feed's queue spares only a post made here. */
	bool urgent, on_full_disk;
	bool outlived;	 /* by another link of its article */
	uint32_t size;	 /* of the article */
	uint32_t column; /* of the link in its line */
};

/* The links that are due to leave one group. */
struct due_group {
	struct slice name;
	struct due_link *links; /* in order, once the store has them */
	size_t count, room;
	bool sorted;

	/* What the store has done.  A link that it cannot remove is spared. */
	bool removed, unlisted; /* the articles have gone; and their lines */
	uint32_t lowest;	/* of those left, or UINT32_MAX; 0 if unknown */
	struct error *fault;	/* the first thing that went wrong, or NULL */
};

/* NULL if the number is not there. */
struct due_link *due_find(struct due_group *g, uint32_t number);
/* Keep an error as the group's fault, unless it has one. */
void due_fail(struct due_group *g, const struct error *err);

/* Zeroed, it is empty. */
struct removal {
	struct due_group **groups;
	size_t group_count, group_room;
	size_t count;	      /* of links */
	struct buf withdrawn; /* lines for withdrawals.h */
	struct table by_name;
	struct arena arena;
};

/* The result is good until the next is added. */
struct due_link *removal_add(struct removal *r, struct link link,
    uint64_t offset);
/* NULL if the link is not due. */
struct due_link *removal_find(struct removal *r, struct link link);
/* Empty it; it may be used again. */
void removal_free(struct removal *r);

#endif
