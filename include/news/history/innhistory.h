/*
 * innhistory.h - NEWSCTL/history.inn: the IDs that INN had seen before the site
 * moved here.  INN keeps only an MD5 hash of each, so they cannot be lines of
 * our history.  See history(5).
 */
#ifndef NEWS_INNHISTORY_H
#define NEWS_INNHISTORY_H

#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/md5.h"
#include "news/base/slice.h"
#include "news/site/site.h"

#define INN_HISTORY_FILE "history.inn"

/* Zeroed, it is empty.  The caller frees v. */
struct inn_hashes {
	struct md5 *v;
	size_t count, room;
};

/* Add the hashes of a history file of INN's. */
int inn_history_read(struct inn_hashes *h, const char *path, struct error *err);
/* Sort them, and durably replace the site's file. */
int inn_history_save(struct inn_hashes *h, const struct site *site,
    struct error *err);

/* Zeroed, or on a site without the file, it has no IDs. */
struct inn_history {
	struct file file;
	uint64_t count;
};

/* Close it even after a failure. */
int inn_history_open(struct inn_history *h, const struct site *site,
    struct error *err);
/* Returns 1 if INN had seen the ID, 0 if not, or -1. */
int inn_history_has(const struct inn_history *h, struct slice id,
    struct error *err);
void inn_history_close(struct inn_history *h);

#endif
