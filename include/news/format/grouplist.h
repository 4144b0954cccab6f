/*
 * grouplist.h - lists of groups, as servers give them and people save them.
 *
 * A line is from active, newsgroups, active.times, a .newsrc or LIST COUNTS, or
 * is a bare name.  Lines may end in any way, and a BOM, comments, code fences,
 * and the status lines and final dot of an NNTP session are passed over.
 */
#ifndef NEWS_GROUPLIST_H
#define NEWS_GROUPLIST_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

enum listed_kind {
	LISTED_GROUP,
	LISTED_TITLE, /* words above, between or below the groups */
	LISTED_BAD_NAME
};

struct listed {
	enum listed_kind kind;
	unsigned line;
	struct slice name;
	struct slice flag; /* unchecked */
	uint64_t high;	   /* 0 if none is given */
	struct slice description;
};

/* Set text, and zero the rest. */
struct grouplist {
	struct slice text;
	unsigned line;
	bool begun;
};

/* False when no line is left. */
bool grouplist_next(struct grouplist *list, struct listed *entry);

/*
 * Add a group's line of the newsgroups file, without its end.  A description is
 * kept in UTF-8; one that is not, is taken as ISO 8859-1, and false is
 * returned.
 */
bool grouplist_describe(struct buf *b, struct slice name,
    struct slice description);

#endif
