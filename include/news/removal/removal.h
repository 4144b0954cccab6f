/*
 * removal.h - taking articles off the site, for expiry and cancels alike.
 *
 * Articles go first, which works on a full disk; then overview lines and low
 * marks; and history is struck last.  So it needs no journal: until the strikes
 * are made, the next run finds the same work to do, and a missing article is no
 * error.
 */
#ifndef NEWS_REMOVAL_H
#define NEWS_REMOVAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"

#include "news/format/histline.h"
#include "news/format/names.h"
#include "news/history/index.h"
#include "news/site/site.h"
#include "news/store/removing.h"

/* Add every live link of a history line, which is cancelled or taken down. */
void removal_add_article(struct removal *r, const struct index_hit *hit);

/*
 * Remove those not spared, and strike them out as state says.  Trouble in one
 * group does not stop the others; the first error is returned, and those that
 * stay are left spared.  It takes turns of its own.
 */
int removal_run(struct removal *r, const struct expire_lock *lock,
    enum link_state state, struct error *err);

/* As store_tidy(), with a turn of its own. */
int removal_tidy(const struct expire_lock *lock, struct tidy_rule rule,
    struct error *err);

#endif
