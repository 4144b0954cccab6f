/* notice.h - a NoCeM notice: a signed list of articles to remove. */
#ifndef NEWS_NOTICE_H
#define NEWS_NOTICE_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/format/article.h"

#define NOTICE_MOST_IDS 200000

/* Slices point into the text. */
struct notice {
	struct slice issuer; /* a bare address */
	struct slice type, serial;
	struct slice entries; /* for notice_next() */
	size_t count;	      /* of IDs */
};

/* Does its header say that it is a notice, and no followup to one? */
bool article_is_notice(const struct article *a);
/* text is what the signature covers.  Errors are ERROR_DATA. */
int notice_parse(struct notice *n, struct slice text, struct error *err);
/* Take the next valid Message-ID from *rest, which starts as n->entries. */
bool notice_next(struct slice *rest, struct slice *id);

#endif
