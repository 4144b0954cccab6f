/*
 * commit.h - filing many articles, all or none, with one barrier.
 *
 * Within a turn, work is first described, in core.  commit_write() sets about
 * writing the articles so far, to free their memory; commit_finish() writes
 * the rest.  Until that returns 0, a crash or a failure undoes it all.
 */
#ifndef NEWS_COMMIT_H
#define NEWS_COMMIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/format/histline.h"
#include "news/groups/active.h"
#include "news/site/lock.h"
#include "news/store/adding.h"

struct commit;

/* out_of_order lets commit_choose() be asked for numbers below a high mark. */
struct commit *commit_begin(struct turn *turn, bool out_of_order,
    struct error *err);
/*
 * If it did not finish, this undoes it, or leaves that to the next turn; this
 * turn must then end, since its active is no longer true.
 */
void commit_free(struct commit *c);

/* An article's place in one group. */
struct placing {
	struct group *group;
	uint32_t number;
};

/*
 * Call this for all of an article's groups before choosing its numbers.  An
 * ERROR_DATA says that the group's name and an article of this commit are in
 * each other's way in the store.
 */
int commit_prepare_group(struct commit *c, struct slice group,
    struct error *err);
/*
 * Choose p->number: the one that it holds, if that is not 0 and is free; else
 * the next above the high mark that is.  An ERROR_DATA means that there is
 * none.
 */
int commit_choose(struct commit *c, struct placing *p, struct error *err);

/* An article, at the places chosen for it.  Its own links are not read. */
void commit_article(struct commit *c, const struct placing *places,
    size_t count, struct new_article article);
/* A line for a queue. */
void commit_enqueue(struct commit *c, const char *queue, struct slice line);
/* The same, with no search, for the queue of the feed with this number. */
void commit_feed(struct commit *c, size_t feed, const char *queue,
    struct slice line);
void commit_remember(struct commit *c, const struct histline *line);
/* Strike out the line at this offset in history: one of ours replaces it. */
void commit_replace(struct commit *c, const struct expire_lock *lock,
    uint64_t offset);
/* Has this commit been given that ID to remember? */
bool commit_remembers(const struct commit *c, struct slice id);

/* How much memory it holds that commit_write() would not free. */
size_t commit_weight(const struct commit *c);
int commit_write(struct commit *c, struct error *err);
int commit_finish(struct commit *c, struct error *err);

#endif
