/* idlist.h - a set of Message-IDs, and finding their articles in loose text. */
#ifndef NEWS_IDLIST_H
#define NEWS_IDLIST_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/base/table.h"

/* Each once, in the order given.  Zeroed, there are none. */
struct id_list {
	struct slice *v;
	size_t count, room;
	struct table folded;
	struct arena arena;
};

/* Add an ID as a person typed it.  False if it was there. */
bool id_list_add(struct id_list *ids, struct slice given);
bool id_list_has(const struct id_list *ids, struct slice id);
void id_list_free(struct id_list *ids);

/* Reading lines of which any may be in a header.  Zeroed, it is ready. */
struct id_search {
	bool folded; /* the line before had the field's name alone */
};

/* The value of a Message-ID field, if the line has it; else nothing. */
struct slice id_search_line(struct id_search *s, struct slice line);

/* A part of a batch, from one count line to the next. */
struct id_copy {
	struct slice text;
	struct slice id;
	bool mixed; /* it may hold another article too */
};

/*
 * Take from *rest up to the end of the next part that has one of the IDs.  The
 * batch may be damaged in any way.  False if there is none.
 */
bool id_list_next_copy(const struct id_list *ids, struct slice *rest,
    struct id_copy *copy);

#endif
