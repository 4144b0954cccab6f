/*
 * hide.h - removing the articles that a NoCeM notice lists.
 *
 * To history they are cancelled.  NEWSCTL/nocem.hidden says by which notice.
 * It is bounded: when it is full, it takes the place of nocem.hidden.old.
 */
#ifndef NEWS_HIDE_H
#define NEWS_HIDE_H

#include <stddef.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/format/notice.h"
#include "news/site/lock.h"
#include "news/site/site.h"

struct hidden_counts {
	size_t removed;
	size_t awaited; /* had not come, and will be refused */
	size_t gone;	/* were known, but no longer here */
	size_t spared;
};

/*
 * id is the notice's Message-ID, or empty for no record.  An article stays if
 * it is in a group that the patterns `spared' match; they may be empty.  It
 * takes turns of its own, and all is durable when it returns.  After a failure
 * or a crash, call it again.
 */
int hide_articles(const struct expire_lock *lock, struct slice id,
    const struct notice *n, struct slice spared, struct hidden_counts *counts,
    struct error *err);

typedef void hidden_visit(void *context, struct slice article,
    struct slice notice);
/* Visit the record, oldest first.  It takes no lock. */
int hidden_each(const struct site *site, hidden_visit *visit, void *context,
    struct error *err);

#endif
