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

struct mark {
	struct slice group;
	uint64_t number; /* all up to this one are dealt with */
	char *id;	 /* that article's, to tell a renumbering; or NULL */
	/*
	 * Articles up to `dated' are wanted only if written after `since',
	 * which is 0 unless the first run had a limit.
	 */
	uint64_t dated;
	int64_t since;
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

/* Is an article with this Date too old?  Not if it cannot be read. */
bool mark_excludes(const struct mark *mark, uint64_t number, struct slice date);

/* Write them if they have changed; unless `now', at most once a second. */
int marks_save(struct marks *m, bool now, struct error *err);

#endif
