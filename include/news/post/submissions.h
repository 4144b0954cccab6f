/*
 * submissions.h - out.going/SITE/submissions: posts to moderated groups that
 * wait for a provider, which knows the moderators.
 *
 * They are not filed, so that no reader sees one and the approved copy is no
 * duplicate.  A file is SUBMISSION_FORMAT and then a proto-article, published
 * as incoming.h says.
 */
#ifndef NEWS_SUBMISSIONS_H
#define NEWS_SUBMISSIONS_H

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/format/article.h"
#include "news/groups/active.h"
#include "news/site/site.h"

#define SUBMISSION_FORMAT "#! submission 1\n"

/*
 * Add to provider the name of the first feed that is sent posts as posts, and
 * would get this one by this group.  There may be none.
 */
int submissions_provider(struct buf *provider, const struct site *site,
    const struct active *active, const struct article *a, struct slice group,
    struct error *err);
/* Durably leave an article that has been injected, for batcher. */
int submissions_add(const struct site *site, const char *provider,
    struct slice article, struct error *err);
/* May return FILE_ABSENT.  Close d in any case. */
int submissions_open(struct dir *d, const struct site *site,
    const char *provider, struct error *err);

struct waiting_post {
	const char *path;
	struct slice id;
	uint64_t size;
	int64_t since;
};

/* Visit each that waits for a provider, the oldest first.  Takes no lock. */
int submissions_each(const struct site *site, const char *provider,
    void (*visit)(void *context, const struct waiting_post *post),
    void *context, struct error *err);

#endif
