/*
 * takedowns.h - NEWSCTL/takedowns: the Message-IDs that the admin took down.
 *
 * People edit that file, so it is in no order.  A large one has a sorted copy
 * beside it, takedowns.index, so that a small run reads only a little.
 */
#ifndef NEWS_TAKEDOWNS_H
#define NEWS_TAKEDOWNS_H

#include <sys/stat.h>

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/format/idlist.h"
#include "news/site/lock.h"
#include "news/site/site.h"

#define TAKEDOWNS_FILE "takedowns"

/* Zeroed, it is empty. */
struct takedowns {
	struct stat seen; /* the list, when we last looked */
	/* The index is in one of these two. */
	struct file file;
	struct buf text;
	uint64_t start, end; /* of its sorted lines */
	uint64_t searches;
};

/*
 * Catch up with the list.  turn may be NULL; with one, an index that is out of
 * date is written again.
 */
int takedowns_update(struct takedowns *t, const struct site *site,
    const struct turn *turn, struct error *err);
/* These two return 1, 0 or -1. */
int takedowns_has(struct takedowns *t, struct slice id, struct error *err);
/* Was a takedown undone of an article that we had, of this ID and size? */
int takedowns_lifted(struct takedowns *t, struct slice id, uint64_t size,
    struct error *err);
void takedowns_free(struct takedowns *t);

/* Visit each ID of a list in this form.  May return FILE_ABSENT. */
int takedowns_each(const struct site *site, const char *file,
    int (*visit)(void *context, struct slice id, struct error *err),
    void *context, struct error *err);

/* Durably add the IDs that the list lacks. */
int takedowns_record(const struct expire_lock *lock, const struct id_list *ids,
    struct error *err);
/*
 * Durably take IDs off the list.  sizes has that of each one's article, for
 * takedowns_lifted(), or 0.
 */
int takedowns_lift(const struct expire_lock *lock, const struct id_list *ids,
    const uint64_t *sizes, struct error *err);

#endif
