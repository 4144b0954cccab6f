/*
 * conveyor.h - from the thread that reads input to the one that files it.
 *
 * Articles travel in trays of a few megabytes, and there are only a few trays:
 * that is what bounds memory, whatever the size of the input.
 */
#ifndef CONVEYOR_H
#define CONVEYOR_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/parallel.h"
#include "news/format/article.h"

#define TRAYS 3

enum item_kind {
	ITEM_ARTICLE,
	ITEM_MALFORMED, /* to be kept in bad */
	ITEM_OVERSIZE,	/* already kept; article has only its start */
	ITEM_FILTERED,
	ITEM_DAMAGE /* to the input; there is no article */
};

struct item {
	enum item_kind kind;
	const char *reason; /* for all but ITEM_ARTICLE */
	struct article article;
};

struct tray {
	struct item *items;
	size_t count, room;
	struct buf text;
	struct arena reasons;
};

struct conveyor {
	atomic_bool abandoned; /* the taker has gone; the giver should too */

	pthread_mutex_t mutex; /* guards the counts, and `closed' */
	pthread_cond_t moved;
	size_t given, taken, returned;
	bool closed;
	struct tray trays[TRAYS];
};

void conveyor_init(struct conveyor *c);
void conveyor_free(struct conveyor *c);

/* The giver. */

/*
 * Add an item whose article.text is a copy of text, made writable by *copy.  It
 * is good until the next call.  Fails only if the conveyor is abandoned.
 */
struct item *conveyor_add(struct conveyor *c, struct slice text, char **copy,
    struct error *err);
/* Give the latest item its kind and reason. */
void conveyor_explain(struct conveyor *c, enum item_kind kind,
    const char *reason);
/* Take the latest item back, just before closing. */
void conveyor_withdraw(struct conveyor *c);
/* Send the last tray. */
void conveyor_close(struct conveyor *c);

/* The taker. */

/* Wait for the next tray.  NULL when there are no more. */
struct tray *conveyor_take(struct conveyor *c);

enum outlook {
	OUTLOOK_READY, /* the next take will not wait */
	OUTLOOK_WAIT,
	OUTLOOK_END
};

enum outlook conveyor_outlook(struct conveyor *c);
/* Give back the trays that were taken, but for the latest `keep' of them. */
void conveyor_return(struct conveyor *c, size_t keep);
void conveyor_abandon(struct conveyor *c);

#endif
