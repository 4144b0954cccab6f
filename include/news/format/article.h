/*
 * article.h - taking an article apart, and the two changes that we make to it.
 *
 * Every slice points into the article's own text.  A CR before an LF belongs
 * to the line end.  We are strict only about the fields that we use.
 */
#ifndef NEWS_ARTICLE_H
#define NEWS_ARTICLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"

enum header {
	/* Each of these must be there, once. */
	HEADER_DATE,
	HEADER_FROM,
	HEADER_MESSAGE_ID,
	HEADER_NEWSGROUPS,
	HEADER_PATH,
	HEADER_SUBJECT,
	/* Of these, the first counts. */
	HEADER_APPROVED,
	HEADER_CANCEL_KEY,
	HEADER_CANCEL_LOCK,
	HEADER_CONTROL,
	HEADER_DISTRIBUTION,
	HEADER_EXPIRES,
	HEADER_INJECTION_DATE,
	HEADER_REFERENCES,
	HEADER_SUPERSEDES,
	HEADER_XREF,
	HEADER_COUNT
};

struct article {
	struct slice text; /* all of it */
	struct slice head; /* up to the empty line */
	struct slice body; /* after it */
	/* Trimmed but still folded.  p is NULL for a field that is absent. */
	struct slice value[HEADER_COUNT];
	int64_t date; /* Injection-Date if it can be read, else Date */
	size_t lines; /* 0, or what article_lines() has returned */
};

/*
 * Parse text, whose header may be max_head bytes long.  If it is malformed the
 * error says how, and *a holds what was found, unchecked, all the same.
 */
int article_parse(struct article *a, struct slice text, size_t max_head,
    struct error *err);

/* The header of this name, in any case, or HEADER_COUNT. */
enum header header_named(struct slice name);

/* One field of a header, with its continuation lines. */
struct field {
	struct slice name;  /* empty if the line is not "Name:" */
	struct slice value; /* trimmed */
	struct slice whole; /* with its line end */
};

/*
 * Take the next field from *rest, which starts as an article's text or head.
 * False at the empty line or the end, which *rest is then left at.
 */
bool header_next(struct slice *rest, struct field *f);
/* The value of the first field of this name; p is NULL if there is none. */
struct slice header_find(struct slice head, const char *name);
/* Add a value to b on one line: unfolded, with spaces for tabs. */
void header_unfold(struct buf *b, struct slice value);

/* Add a's head to b with no Xref, and "site!", if any, before its Path. */
void article_relay_head(struct buf *b, const struct article *a,
    struct slice site);

/*
 * Take the head from *rest, and add it to b as a poster would have written it:
 * without what an injecting agent adds (RFC 5537 3.4.2).
 */
void article_proto_head(struct buf *b, struct slice *rest);

/* If every line of text ends in CRLF, take the CRs out.  Returns the length. */
size_t article_strip_crs(char *text, size_t len);

/* Pass over blanks and (comments).  One that is never closed takes the rest. */
void header_skip_comments(struct slice *rest);
/* Part text at its empty line, which is left out.  False if it has none. */
bool article_split(struct slice text, struct slice *head, struct slice *body);
/* The site that its Injection-Info names, or nothing. */
struct slice article_injector(struct slice head);
/* How many lines its body has. */
size_t article_lines(const struct article *a);
/* When its Expires says that it should go, from 1; or 0 if it does not say. */
int64_t article_expires(const struct article *a);

#endif
