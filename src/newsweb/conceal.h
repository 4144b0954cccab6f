/* conceal.h - keeping mail addresses and closed groups off the web. */
#ifndef NEWSWEB_CONCEAL_H
#define NEWSWEB_CONCEAL_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

#define MIDDLE_DOT "\xc2\xb7"
#define ELLIPSIS "\xe2\x80\xa6"

/* Is it a byte of UTF-8 that does not start a character? */
static inline bool
is_continuation(char c)
{
	return (c & 0xc0) == 0x80;
}

/*
 * Add text with an ellipsis for the domain of each mail address; or, where
 * columns must stay as they are, with a middle dot for each of its characters.
 */
void conceal_addresses(struct buf *b, struct slice text, bool keep_width);
/* Add an article whose header names only those groups that patterns match. */
void conceal_groups(struct buf *b, struct slice article, struct slice patterns);

#endif
