/*
 * withdrawals.h - NEWSCTL/withdrawals: what has lately been cancelled or taken
 * down, for replicas to follow.  History is marked in place, so it cannot say.
 *
 * The file is there only once a replica has asked.  Each line is an ID, and its
 * links as history had them.  The file may be removed at any time: the next one
 * has another key, and a replica is then told all that history knows.
 */
#ifndef NEWS_WITHDRAWALS_H
#define NEWS_WITHDRAWALS_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/site/lock.h"

struct withdrawals {
	struct file file;
	uint64_t key;	     /* never 0 */
	uint64_t start, end; /* of its lines */
};

/* May return FILE_ABSENT.  Drop w->file in any case. */
int withdrawals_open(struct withdrawals *w, const struct site *site,
    struct error *err);
/* Make the file, unless there is a sound one. */
int withdrawals_provide(const struct expire_lock *lock, struct error *err);
/* Durably add lines, before their articles go.  It needs no room. */
int withdrawals_add(const struct expire_lock *lock, struct slice lines,
    struct error *err);

#endif
