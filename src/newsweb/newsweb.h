/*
 * newsweb.h - a request, and the pages that answer it.
 *
 * server.c has a thread for each connection.  That reads the address (route.h),
 * borrows a catalog (workers.h), and makes the whole reply in core.  It gives
 * the catalog back before it sends a byte, so a slow client holds up nobody.
 *
 * The catalog decides which articles are public.  Only their stored headers can
 * still name a closed group (conceal.h).
 */
#ifndef NEWSWEB_H
#define NEWSWEB_H

#include "descriptions.h"
#include "news/search/catalog.h"
#include "news/search/text.h"
#include "route.h"

/* The time for making a page, and again for waiting to start on it. */
#define REQUEST_MILLIS 3000

enum status {
	STATUS_OK = 200,
	STATUS_FOUND = 302,
	STATUS_BAD_REQUEST = 400,
	STATUS_FORBIDDEN = 403,
	STATUS_NOT_FOUND = 404,
	STATUS_BAD_METHOD = 405,
	STATUS_GONE = 410,
	STATUS_TOO_LONG = 414,
	STATUS_UNAVAILABLE = 503
};

struct request {
	struct route route;
	const char *title; /* of the whole site */
	const char *groups;

	/* These are lent while a page is made. */
	struct catalog *catalog;
	const struct descriptions *descriptions;
	struct text *text; /* of the article that was read last */
	bool behind;
	uint64_t deadline; /* as os_millis() */

	/* The reply. */
	enum status status;
	const char *type;
	bool unlisted; /* search engines should leave it out */
	struct buf out, location, file_name;
};

/*
 * The pages.  Each returns 0 once it has made a reply; or FILE_ABSENT,
 * CATALOG_TAKEN_DOWN or -1, and then what it has made is dropped.
 */
typedef int page_fn(struct request *r, struct error *err);
page_fn page_groups, page_group, page_feed, page_search;
page_fn page_number, page_article, page_thread;
page_fn page_raw, page_mailbox, page_attachment;

/* article.c */
int read_text(struct request *r, const struct summary *s, struct error *err);
/* Find the article that the address names, and its thread if that is not NULL.
 */
int find_article(struct request *r, struct summary *s, struct thread *thread,
    struct error *err);

/* chart.c */
void add_chart(struct request *r, const struct month_count *v, size_t count);
/* tree.c */
void add_tree(struct buf *b, const struct thread *thread, size_t here);

#endif
