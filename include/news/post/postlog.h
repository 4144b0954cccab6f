/*
 * postlog.h - who made each post, and from where.  Only the site's owner can
 * read it.  See newslog(5).
 */
#ifndef NEWS_POSTLOG_H
#define NEWS_POSTLOG_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/site/site.h"

/* Of a post that is filed, and yet does not count as one that has passed. */
#define REMARK_HELD "held"
#define REMARK_CANCEL "cancel"

/* The slices are single words, or empty where there is nothing to say. */
struct postlog_entry {
	int64_t time;
	/* If not, it was only passed on, and the ID may be another's. */
	bool filed;
	struct slice id, person, address;
	struct slice groups; /* as in Newsgroups, and so it may have blanks */
	struct slice remark; /* one of those above */
};

/* This and postlog_shorten() take a lock of their own, after any other. */
int postlog_add(const struct site *site, const struct postlog_entry *e,
    struct error *err);
/* Visit each entry, the oldest first.  It is good only for the call. */
typedef void postlog_visit(void *context, const struct postlog_entry *e);
int postlog_each(const struct site *site, postlog_visit *visit, void *context,
    struct error *err);
/* Was a post of this ID filed for this person?  Returns 1, 0 or -1. */
int postlog_is_by(const struct site *site, struct slice id, struct slice person,
    struct error *err);
/* Count the posts that have passed for a person, or else for an address. */
int postlog_passed(const struct site *site, struct slice person,
    struct slice address, uint64_t *count, struct error *err);
/* Note that a held post has passed.  Another's article is left out. */
int postlog_pass(const struct site *site, struct slice id, struct error *err);
/* Forget the posts that were made before a time. */
int postlog_shorten(const struct site *site, int64_t before, struct error *err);

#endif
