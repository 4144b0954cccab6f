/*
 * appends.h - lines gathered in core for the ends of many files in NEWSARTS.
 *
 * A commit notes each file's length in the journal, and then writes them all.
 */
#ifndef NEWS_APPENDS_H
#define NEWS_APPENDS_H

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/table.h"

struct append {
	const char *name;
	struct buf lines;
};

/* Zeroed, there are none. */
struct appends {
	struct append **v;
	size_t count, room;
	size_t bytes; /* that append_add() was given */
	struct table by_name;
	struct arena arena;
};

/* The lines for a file, which last until appends_free(). */
struct append *appends_for(struct appends *all, const char *name);
void append_add(struct appends *all, struct append *a, struct slice text);
/* How much memory they take, roughly, with their entries in a barrier. */
size_t appends_weight(const struct appends *all);
/* Write them, on all cores.  Nothing is synced. */
int appends_write(const struct appends *all, const struct dir *d,
    struct error *err);
void appends_free(struct appends *all);

#endif
