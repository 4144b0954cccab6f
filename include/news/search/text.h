/*
 * text.h - an article as people read it: decoded by GMime, and in UTF-8.
 *
 * All text that comes from here is valid UTF-8 with no NUL, but may hold any
 * other control character.  Any thread may call.
 */
#ifndef NEWS_TEXT_H
#define NEWS_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/buf.h"
#include "news/base/mem.h"
#include "news/base/slice.h"

/*
 * An article with more parts than this, or deeper ones, is not taken apart: its
 * body is shown and searched as it stands.
 */
#define TEXT_MOST_PARTS 1000
#define TEXT_MOST_DEPTH 20

struct attachment {
	struct slice name; /* the sender's, unchecked; may be empty */
	struct slice type; /* such as image/png, unchecked */
	struct slice data; /* without its transfer encoding */
};

/* Zeroed, it is empty. */
struct text {
	/*
	 * The parts that are text, with LF line ends.  Of alternatives only the
	 * plainest is here, and HTML has lost its tags.
	 */
	struct buf body;
	struct attachment *attachments;
	size_t count, room;
	struct arena arena;
};

/* Replace *t by an article's body and attachments. */
void text_decode(struct text *t, struct slice article);
void text_free(struct text *t);

/* Add to b, decoded and on one line, a value from this article's header. */
void text_value(struct buf *b, struct slice article, struct slice value);
/* The same for the first field of this name; nothing if there is none. */
void text_header(struct buf *b, struct slice article, const char *name);
/* The name in a decoded From; failing that, what comes before its @. */
struct slice text_author(struct slice from);

#endif
