/* explist.h - the rules of expiry.  See explist(5).  Times are in seconds. */
#ifndef NEWS_EXPLIST_H
#define NEWS_EXPLIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/site/site.h"

#define EXPLIST_FILE "explist"
#define NEVER INT64_MAX

enum archiving {
	ARCHIVE_NONE,
	ARCHIVE_TREE, /* DIR/comp/lang/c/7 */
	ARCHIVE_FLAT  /* DIR/7 */
};

struct lifetime {
	int64_t retain; /* kept this long, whatever it asks */
	int64_t usual;	/* kept this long, if it does not ask */
	int64_t purge;	/* gone after this long, whatever it asks */
};

struct rule {
	struct slice patterns;
	bool moderated, unmoderated; /* to which of the two it applies */
	struct lifetime lifetime;
	enum archiving archiving;
	const char *archive; /* the directory; NULL for `@' */
	unsigned line;
};

struct explist {
	struct rule *rules;
	size_t count, room;
	int64_t cutoff; /* the time on the /expired/ line, or NEVER */
	struct arena strings;
};

/* Free list even after a failure. */
int explist_parse(struct explist *list, const char *name, struct slice text,
    struct error *err);
/* May return FILE_ABSENT, with no rules. */
int explist_load(struct explist *list, const struct dir *d, const char *name,
    struct error *err);
void explist_free(struct explist *list);
/* The site's cutoff alone, so that a slip in another rule stops no news. */
int explist_cutoff(const struct site *site, int64_t *cutoff, struct error *err);

/* The first rule that covers a group, or NULL. */
const struct rule *explist_rule(const struct explist *list, struct slice group,
    bool moderated);
/* Is an article due?  expires is its own date, or 0. */
bool lifetime_over(const struct lifetime *life, int64_t arrival,
    int64_t expires, int64_t now);

#endif
