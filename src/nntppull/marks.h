/*
 * marks.h - NEWSCTL/nntp.marks/HOST:PORT: how far we have come in each group.
 *
 * A mark that lags does no harm, since history knows what we have.  One must
 * never be ahead of what is on disk.
 */
#ifndef MARKS_H
#define MARKS_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/site/site.h"

/* A server that fails on more of a group's articles is out of order. */
#define MOST_OWED 100

/* An article behind the mark that the server has so far failed to give. */
struct owed {
	uint64_t number, failures;
};

struct mark {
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

struct marks {
	struct dir dir;
	struct file lock;
	const char *server;
	struct mark **v;
	size_t count, room;
	struct table by_group;
	struct arena arena;
	bool changed;
	uint64_t saved_at;
};

/* May return LOCK_BUSY.  Close m in any case. */
int marks_open(struct marks *m, const struct site *site, const char *server,
    struct error *err);
void marks_close(struct marks *m);

/* NULL if the group has none. */
struct mark *marks_find(const struct marks *m, struct slice group);
struct mark *marks_add(struct marks *m, struct slice group);
/* id may be empty. */
void marks_move(struct marks *m, struct mark *mark, uint64_t number,
    struct slice id);

/* Note an article, above any noted so far.  False if there are too many. */
bool marks_owe(struct marks *m, struct mark *mark, struct owed owed);
/* Count a failure of an article that is owed, or else strike it out. */
void marks_settle(struct marks *m, struct mark *mark, uint64_t number,
    bool failed);

/* Write them if they have changed; unless `now', at most once a second. */
int marks_save(struct marks *m, bool now, struct error *err);

#endif
