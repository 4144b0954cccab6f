/*
 * takedowns.h - the Message-IDs that are refused even when history has
 * forgotten them.
 *
 * NEWSCTL/takedowns has those that the admin took down, and holds for every
 * article.  NEWSCTL/cancelled has those of cancelled articles that compacting
 * has dropped.  It may be large, and only an import need read it: history's
 * reach refuses any other copy.  NEWSCTL/forgotten has those that were dropped
 * too soon for the reach, as by expire -n, and holds for all but an import.
 */
#ifndef NEWS_TAKEDOWNS_H
#define NEWS_TAKEDOWNS_H

#include <sys/stat.h>

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/base/table.h"
#include "news/site/lock.h"
#include "news/site/site.h"

#define TAKEDOWNS_FILE "takedowns"
#define CANCELLED_FILE "cancelled"
#define FORGOTTEN_FILE "forgotten"

/* A set of IDs.  Zeroed, it is empty. */
struct takedowns {
	struct table ids;
	struct arena arena;
	struct stat loaded; /* the file that they came from */
};

/* Make t what one of the files says, if that has changed. */
int takedowns_load(struct takedowns *t, const struct site *site,
    const char *file, struct error *err);
bool takedowns_has(const struct takedowns *t, struct slice id);
void takedowns_free(struct takedowns *t);

/* Durably add to one of the files those of the lines of `ids' that it lacks. */
int takedowns_record(const struct expire_lock *lock, const char *file,
    struct slice ids, struct error *err);

#endif
