/* route.h - the site's addresses: reading one, and writing one. */
#ifndef NEWSWEB_ROUTE_H
#define NEWSWEB_ROUTE_H

#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"
#include "news/search/catalog.h"

#define ROUTE_MOST_BYTES 4096

enum route_kind {
	ROUTE_NONE,
	ROUTE_GROUPS,	  /* /?in=HIERARCHY */
	ROUTE_GROUP,	  /* /g/GROUP/?before=PLACE&month=1993-04 */
	ROUTE_NUMBER,	  /* /g/GROUP/NUMBER */
	ROUTE_FEED,	  /* /g/GROUP/feed.atom */
	ROUTE_ARTICLE,	  /* /id/ID */
	ROUTE_RAW,	  /* /id/ID/raw */
	ROUTE_THREAD,	  /* /id/ID/thread */
	ROUTE_MAILBOX,	  /* /id/ID/thread.mbox */
	ROUTE_ATTACHMENT, /* /id/ID/attachment-NUMBER */
	ROUTE_SEARCH,	  /* /search?q=QUERY&before=PLACE */
	ROUTE_STYLE,
	ROUTE_ROBOTS
};

/* Everything in it is decoded.  Zeroed, it leads nowhere. */
struct route {
	enum route_kind kind;
	struct buf name; /* a valid group name, or Message-ID with brackets */
	uint32_t number; /* from 1 */
	struct buf query, hierarchy;
	struct place below;   /* where a list starts */
	struct buf month;     /* digits and a dash; or empty */
	int64_t since, until; /* of that month */
};

/* Read the target of a request into a zeroed route. */
void route_parse(struct route *r, struct slice target);
void route_free(struct route *r);

/* These add only bytes that are safe in a header or a quoted attribute. */
void route_add_encoded(struct buf *b, struct slice text);
void route_add_place(struct buf *b, struct place place);
void route_add_group(struct buf *b, struct slice group);
void route_add_article(struct buf *b, struct slice id);

#endif
