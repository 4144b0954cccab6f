/* notices.h - acting on a NoCeM notice. */
#ifndef NEWSCONTROL_NOTICES_H
#define NEWSCONTROL_NOTICES_H

#include "news/base/error.h"
#include "news/config/nocem.h"
#include "news/format/article.h"
#include "news/site/lock.h"
#include "news/site/site.h"

#define NEEDS_EXPIRE_LOCK 2

/*
 * Obey a notice or decline it, and log which.  Call it as the reader of
 * QUEUE_CONTROL.  If *lock is NULL and is needed, it is taken, and is then the
 * caller's.  If another has it, nothing is done and NEEDS_EXPIRE_LOCK returned:
 * to wait for it with a queue locked could deadlock.
 */
int notice_handle(const struct site *site, const struct nocem *issuers,
    const struct article *a, struct expire_lock **lock, struct error *err);

#endif
