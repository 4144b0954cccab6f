/* repair.h - making an article that rnews will take out of what was found. */
#ifndef NEWS_REPAIR_H
#define NEWS_REPAIR_H

#include <stdbool.h>
#include <stddef.h>

#include "news/format/article.h"
#include "news/format/repair/found.h"

struct repair_rules {
	size_t max_size;
	int64_t now;
	const char *groups; /* for an article that names none; or NULL */
	bool use_file_time; /* for an article that has no date */
	int64_t file_time;
};

/*
 * Change found->text as little as will do, note how in found->notes, and parse
 * it into *a.  A Message-ID that is made up depends on *found alone, so a
 * second import makes the same.  False if it is past repair or too long; the
 * one note is then the reason.
 */
bool repair_article(struct found *found, const struct repair_rules *rules,
    struct article *a);

/* Is it in the form of A News, which has no header names? */
bool anews_is(struct slice text);

#endif
