/*
 * active.h - the active file: "name high low flag" for each group.
 *
 * Changes are made in core, and saved in place where they fit, which needs no
 * free space; otherwise the file is replaced.
 *
 * A small file is read whole.  A large one has an index, which saving keeps up
 * to date, and a line is read only when its group is first asked for.  So
 * without LOCK, marks may be newer than the load.  If the index fails, the
 * whole is read after all; if that fails, the process ends as if out of memory.
 */
#ifndef NEWS_ACTIVE_H
#define NEWS_ACTIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/barrier.h"
#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"

#define ACTIVE_FILE "active"
#define ACTIVE_INDEX_FILE "active.index"

enum group_flag {
	GROUP_OPEN = 'y',
	GROUP_NO_POSTING = 'n',
	GROUP_MODERATED = 'm',
	GROUP_EXCLUDED = 'x',
	GROUP_JUNKED = 'j',
	GROUP_ALIAS = '='
};

/* Where a number stands in the file. */
struct mark_place {
	uint32_t offset;
	uint8_t width;
};

/* Read freely; change only through the functions below. */
struct group {
	struct slice name;
	const char *alias; /* the real group, under GROUP_ALIAS */
	uint32_t high, low;
	enum group_flag flag;
	bool changed, removed;
	struct mark_place high_place, low_place;
};

/* It belongs to one thread, even when only read. */
struct active;

/* Takes over text, leaving it empty.  The result cannot be saved. */
struct active *active_parse(const char *name, struct buf *text,
    struct error *err);
struct active *active_load(const struct dir *ctl, struct error *err);
void active_free(struct active *a);
/* How much memory a commit must leave it: little, while its index is in use. */
size_t active_weight(const struct active *a);
/* Has nobody else written the file since we read or saved it? */
bool active_is_current(const struct active *a);

struct group *active_find(const struct active *a, struct slice name);
/*
 * The same, following aliases.  NULL too if they lead nowhere, or in a circle.
 */
struct group *active_resolve(const struct active *a, struct slice name);
/* Each group in the file's order: start *cursor at 0; NULL at the end. */
struct group *active_next(const struct active *a, size_t *cursor);
/*
 * The same until visit returns other than 0, which is returned.  g is good only
 * for the call.  Unlike active_next(), it keeps nothing in core: servers use
 * it.
 */
typedef int active_visit(void *context, const struct group *g,
    struct error *err);
int active_each(const struct active *a, active_visit *visit, void *context,
    struct error *err);

/* Check the text of a flag: one of y n m x j, or =group. */
int active_check_flag(struct slice flag, struct error *err);
/* Add g's line, as the file would have it, to b. */
void active_format(struct buf *b, const struct group *g);

/*
 * Groups come and go through groupedit.h, which calls these.  A flag must have
 * passed active_check_flag().
 */
struct group *active_add(struct active *a, struct slice name, struct slice flag,
    uint32_t high);
void active_remove(struct active *a, struct group *g);
void active_set_flag(struct active *a, struct group *g, struct slice flag);

/* A high mark never falls: a lower value is ignored. */
void active_raise_high(struct active *a, struct group *g, uint32_t high);
/* For a replica, whose numbers are not its own to spend: fall below this one.
 */
void active_give_back(struct active *a, struct group *g, uint32_t first);
void active_set_low(struct active *a, struct group *g, uint32_t low);
/* Move both marks for numbers that articles now have.  g may be NULL. */
void active_use(struct active *a, struct group *g, uint32_t first,
    uint32_t last);
/* Another has written the file, but only with marks that we have too. */
int active_accept_file(struct active *a, struct error *err);

/*
 * Durably replace the file now, if the changes so far would not fit in place.
 */
int active_make_room(struct active *a, struct error *err);
/* Write the changes.  They are durable after the barrier, if that is not NULL.
 */
int active_save(struct active *a, struct barrier *barrier, struct error *err);

/*
 * Check every line now.  Returns 1 if the index needs making, 0 if not, or -1.
 */
int active_verify(struct active *a, struct error *err);
/* Make it, with LOCK held.  Did that work? */
bool active_reindex(struct active *a);

#endif
