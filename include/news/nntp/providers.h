/*
 * providers.h - NEWSCTL/providers: the servers that nntppull calls when it is
 * given no URL.  See providers(5).
 *
 * What we learn of a server is beside its bookmarks, in nntp.marks:
 *
 *	HOST:PORT.groups	its groups, with "m" after a moderated one
 *	HOST:PORT.outage	since when it has been out of reach, if it is
 *	HOST:PORT.sent		the posts that it has taken
 */
#ifndef NEWS_PROVIDERS_H
#define NEWS_PROVIDERS_H

#include <stdbool.h>
#include <stdint.h>

#include "news/config/batchparms.h"
#include "news/nntp/remote.h"
#include "news/site/site.h"

#define PROVIDERS_FILE "providers"

struct provider {
	const char *name; /* in sys and batchparms */
	struct remote remote;
	struct slice pinned; /* patterns, fetched whether read or not */
};

struct providers {
	struct provider *v;
	size_t count, room;
	struct arena strings;
};

/* With no file there are none.  Free list even after a failure. */
int providers_load(struct providers *list, const struct site *site,
    struct error *err);
void providers_free(struct providers *list);
/* NULL if none has this name. */
const struct provider *providers_find(const struct providers *list,
    const char *name);
/* Add a line of the file to b, after its heading if b is empty. */
void provider_format(struct buf *b, const struct provider *p);
/* The site that batchparms sends to at this server; NULL if there is none. */
const char *provider_site_at(const struct batchparms *parms,
    const struct remote *server);

/* Open nntp.marks, and lock a server's files.  May return LOCK_BUSY. */
int provider_lock(struct dir *marks, struct file *lock, const struct site *site,
    const char *server, bool wait, struct error *err);

typedef int provider_visit(void *context, struct slice line, struct error *err);

/* Visit the line of each of its groups.  May return FILE_ABSENT. */
int provider_each_group(const struct provider *p, const struct site *site,
    provider_visit *visit, void *context, struct error *err);
/* When they were last listed; 0 for never. */
int provider_listed(const struct provider *p, const struct site *site,
    int64_t *when, struct error *err);
/* Has it any of these groups, which have commas between?  1, 0 or -1. */
int provider_carries(const struct provider *p, const struct site *site,
    struct slice groups, struct error *err);
/* Replace its groups by these lines, under provider_lock(). */
int provider_save_groups(const struct provider *p, const struct dir *marks,
    const char *lines, struct error *err);

/* Both are 0 while it can be reached. */
struct outage {
	int64_t since, reported;
};

int provider_outage(const struct provider *p, const struct site *site,
    struct outage *o, struct error *err);
/* Under provider_lock(). */
int provider_save_outage(const struct provider *p, const struct dir *marks,
    struct outage o, struct error *err);

/* Note that it has taken a post.  Nothing is synced. */
int provider_note_sent(const struct provider *p, const struct site *site,
    struct slice id, struct error *err);
/* Visit the Message-ID of each such post, the oldest first. */
int provider_each_sent(const struct provider *p, const struct site *site,
    provider_visit *visit, void *context, struct error *err);

#endif
