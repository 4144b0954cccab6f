/*
 * catalog.h - a site's groups, threads and articles, listed and searched.
 *
 * It reads the index that newsindex keeps, and makes up for what that has not
 * seen yet.  All that it says of an article is read from the site.  An article
 * outside its scope is treated as if it had never come: it is in no count, and
 * joins no thread.  A catalog writes nothing, and belongs to one thread.
 *
 * Ask between catalog_begin() and catalog_end().  Answers last until the next
 * beginning, and until then catalog_read() may be called.
 */
#ifndef NEWS_CATALOG_H
#define NEWS_CATALOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/format/names.h"
#include "news/search/query.h"
#include "news/site/site.h"

/* Of a larger thread, only so many articles near the one asked for are seen. */
#define THREAD_MOST 2000
/* The cause of an error when a request has used up its time. */
#define CATALOG_TOO_SLOW ETIMEDOUT

struct scope {
	const char *groups; /* patterns without @, which must last; or NULL */
	/* Leave out control, junk, removed groups and X-No-Archive: yes. */
	bool public;
	unsigned millis; /* the time for each request; 0 for no limit */
};

struct catalog;

struct catalog *catalog_open(const struct site *site, struct scope scope,
    struct error *err);
void catalog_close(struct catalog *c);

/* The index lags too far to make up for in time.  Say that answers may lack. */
#define CATALOG_BEHIND 1
/*
 * Catch up with the site, and start the clock.  Returns 0, CATALOG_BEHIND or
 * -1; end in any case, and soon, since newsindex waits for that.  After
 * SITE_OUTDATED, open the site and the catalog again.
 */
int catalog_begin(struct catalog *c, struct error *err);
void catalog_end(struct catalog *c);
/* Between requests: close the store's files, so that removed ones lose their
 * room. */
void catalog_shrink(struct catalog *c);

/* Where an article stands in a list.  Lists run from high places to low. */
struct place {
	int64_t date;
	int64_t key; /* a hash of its ID */
};
#define PLACE_TOP ((struct place){ INT64_MAX, INT64_MAX })

struct summary {
	struct place place;
	struct slice id;	    /* with its brackets */
	struct slice subject, from; /* decoded */
	const struct link *links;   /* those in scope: at least one */
	size_t link_count;
	struct slice text; /* for catalog_read(), if it was kept */
};

/* Groups. */

struct group_count {
	struct slice name;
	uint64_t articles;
};

struct month_count {
	int year, month; /* from 1, in UTC */
	uint64_t articles;
};

/* Is it in active, and in scope?  It may be empty. */
bool catalog_has_group(const struct catalog *c, struct slice group);
/* The groups that have articles, by name. */
int catalog_groups(struct catalog *c, const struct group_count **v,
    size_t *count, struct error *err);
/* A group's months that have articles, oldest first. */
int catalog_months(struct catalog *c, struct slice group,
    const struct month_count **v, size_t *count, struct error *err);

/* Lists, newest first.  Each gives at most `most' entries below a place. */

struct entry {
	struct summary article; /* of a thread, the one that starts it */
	struct place place; /* of a thread, that of its newest in the group */
	size_t articles;    /* in the thread, in all groups; else 1 */
};

struct page {
	const struct entry *v;
	size_t count;
	bool more; /* ask again, below the last entry's place */
};

int catalog_threads(struct catalog *c, struct slice group, struct place below,
    size_t most, struct page *page, struct error *err);
int catalog_articles(struct catalog *c, struct slice group, struct place below,
    size_t most, struct page *page, struct error *err);
int catalog_search(struct catalog *c, const struct query *q, struct place below,
    size_t most, struct page *page, struct error *err);

/* Articles.  These may return FILE_ABSENT, and the first also TAKEN_DOWN. */

#define CATALOG_TAKEN_DOWN 2
int catalog_find(struct catalog *c, struct slice id, struct summary *s,
    struct error *err);
int catalog_find_link(struct catalog *c, struct link link, struct summary *s,
    struct error *err);
/*
 * The article as stored, whose header may name any group.  The text is good
 * until the next call on the catalog.
 */
int catalog_read(struct catalog *c, const struct summary *s, struct slice *text,
    struct error *err);

/* Threads. */

struct thread_node {
	const struct summary *article; /* NULL for one that is missing */
	size_t depth;		       /* from 0 */
};

struct thread {
	/*
	 * Each is followed by its replies, oldest first.  A missing article is
	 * here only where it joins several.
	 */
	const struct thread_node *v;
	size_t count;
	size_t articles; /* not counting the missing */
	bool cut;	 /* at THREAD_MOST */
};

/* The thread that has this article.  May return FILE_ABSENT. */
int catalog_thread(struct catalog *c, const struct summary *s,
    struct thread *thread, struct error *err);

#endif
