/*
 * bookmarks.h - NEWSCTL/nntp.marks/HOST:PORT: how far we have come in each
 * group.
 *
 * A bookmark that lags does no harm, since history knows what we have.  One
 * must never be ahead of what is on disk.
 */
#ifndef BOOKMARKS_H
#define BOOKMARKS_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/site/site.h"

/* A server that fails on more of a group's articles is out of order. */
#define MOST_OWED 100

/* An article behind the bookmark that the server has so far failed to give. */
struct owed {
	uint64_t number, failures;
};

struct bookmark {
	struct slice group;
	uint64_t number; /* all up to this one are dealt with, or owed */
	char *id;	 /* that article's, to tell a renumbering; or NULL */
	/*
	 * Articles up to `dated' are wanted only if written after `since',
	 * which is 0 unless the first run had a limit.
	 */
	uint64_t dated;
	int64_t since;
	uint64_t last; /* that limit, if it was a count */

	struct owed *owed; /* in order */
	size_t owed_count, owed_room;
};

struct bookmarks {
	struct dir dir;
	struct file lock;
	const char *server;
	struct bookmark **v;
	size_t count, room;
	struct table by_group;
	struct arena arena;
	bool changed;
	uint64_t saved_at;
};

/* Without wait, may return LOCK_BUSY.  Close m in any case. */
int bookmarks_open(struct bookmarks *m, const struct site *site,
    const char *server, bool wait, struct error *err);
void bookmarks_close(struct bookmarks *m);

/* NULL if the group has none. */
struct bookmark *bookmarks_find(const struct bookmarks *m, struct slice group);
struct bookmark *bookmarks_add(struct bookmarks *m, struct slice group);
/* id may be empty. */
void bookmarks_move(struct bookmarks *m, struct bookmark *bookmark,
    uint64_t number, struct slice id);

/* Note an article, above any noted so far.  False if there are too many. */
bool bookmarks_owe(struct bookmarks *m, struct bookmark *bookmark,
    struct owed owed);
/* Count a failure of an article that is owed, or else strike it out. */
void bookmarks_settle(struct bookmarks *m, struct bookmark *bookmark,
    uint64_t number, bool failed);

/* Write them if they have changed; unless `now', at most once a second. */
int bookmarks_save(struct bookmarks *m, bool now, struct error *err);

#endif
