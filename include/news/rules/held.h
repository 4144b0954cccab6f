/*
 * held.h - NEWSARTS/on.hold: the articles that wait for newsmod, a file each.
 *
 * A file is durable before the commit that remembers its ID as refused, and is
 * removed only after the one that files it.  So a crash may leave a file that
 * is cut short, which history lacks and its sender still has; or a file whose
 * article is filed.  Files are made within a turn, and removed under
 * LOCKexpire.
 */
#ifndef NEWS_HELD_H
#define NEWS_HELD_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/barrier.h"
#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/site/lock.h"
#include "news/site/site.h"

#define HELD_DIR "on.hold"

struct held {
	struct slice text, reason;
	struct slice sender, source,
	    groups; /* as the relay had them, or empty */
	int64_t time;
	bool awaits_approval;
	/* Set by loading. */
	bool sound; /* if not, text is whatever could be found */
	struct buf contents;
};

/* The name in NEWSARTS of an article's file. */
#define HELD_NAME_SIZE (sizeof HELD_DIR + 49)
void held_name(char name[HELD_NAME_SIZE], struct slice id);

/* It is durable after the barrier.  A sound file of this ID is left as it is.
 */
int held_add(const struct turn *turn, struct slice id, const struct held *h,
    struct barrier *barrier, struct error *err);
/* Take a file's contents apart.  Fails only on a later version. */
int held_parse(struct held *h, const char *name, struct slice contents,
    struct error *err);
/* May return FILE_ABSENT.  Free h->contents whatever the result. */
int held_load(struct held *h, const struct site *site, const char *name,
    struct error *err);
/* Durably.  May return FILE_ABSENT. */
int held_remove(const struct site *site, const char *name, struct error *err);

/* Visit each file, in no order, until a visit returns -1. */
typedef int held_visit(void *context, const char *name, const struct held *h,
    struct error *err);
int held_each(const struct site *site, held_visit *visit, void *context,
    struct error *err);

#endif
