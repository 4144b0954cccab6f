/* opening.h - the lines with which mail and news programs open an article. */
#ifndef NEWS_OPENING_H
#define NEWS_OPENING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/mem.h"
#include "news/base/slice.h"

/*
 * The functions below look this far into their text, and need to see as much.
 */
#define OPENING_VIEW (64 * KIB)

/* Kinds of header field, as bits. */
enum {
	HAS_FROM = 1 << 0,
	HAS_SUBJECT = 1 << 1,
	HAS_DATE = 1 << 2,
	HAS_ID = 1 << 3,
	HAS_GROUPS = 1 << 4,
	HAS_PATH = 1 << 5,
	/* Of those that mail gains on its way to a file. */
	HAS_DELIVERY = 1 << 6,
	HAS_OTHER = 1 << 7
};

#define NO_COUNT UINT64_MAX

/* What a header tells about where its article starts and ends. */
struct outline {
	size_t len;
	unsigned has;
	uint64_t lines, bytes; /* Lines and Content-Length, or NO_COUNT */
};

/* Each is a surer sign of a new article than those before it. */
enum opener {
	OPENER_HEADER,	 /* nothing but the header itself */
	OPENER_READER,	 /* "Article 7 of misc.test:" */
	OPENER_POSTMARK, /* "From sender Thu Apr 15 12:00:00 1993" */
	OPENER_NUMBER	 /* "From -123", as Google wrote it */
};

struct opening {
	enum opener kind;
	size_t len;	   /* of all that comes before the header */
	bool reader;	   /* that includes a newsreader's line */
	bool has_bom;	   /* or a byte-order mark */
	bool sure;	   /* no body has such a line */
	bool exact, noeol; /* it is ours: see mbox.h */
	bool patch;	   /* it is git's */
	bool dated;
	int64_t date;
	struct outline header;
};

void outline_read(struct slice text, struct outline *o);
/* Has it enough well-known fields not to be prose? */
bool outline_is_message(const struct outline *o);
bool outline_is_news(const struct outline *o);

/* A quick test, which needs only a few dozen bytes of the text. */
bool opening_possible(struct slice text, bool after_blank);
/* Could an article open at the start of text, in the midst of a file? */
bool opening_read(struct slice text, bool after_blank, struct opening *o);
/* The same at the start of a file, where any header will do. */
bool opening_read_first(struct slice text, struct opening *o);

#endif
