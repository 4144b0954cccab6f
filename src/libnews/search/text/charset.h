/* charset.h - from whatever an article is written in to UTF-8. */
#ifndef SEARCH_CHARSET_H
#define SEARCH_CHARSET_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

/* Has it neither eight bits, nor ISO 2022's shifts, nor a NUL? */
bool charset_is_needless(struct slice s);
/* Add what should be UTF-8, mending what is not. */
void charset_add_valid(struct buf *b, struct slice s);
/*
 * Add text as UTF-8.  Eight-bit text that is valid UTF-8 is that, whatever
 * charset says, which may be NULL.  GMime must have been started.
 */
void charset_convert(struct buf *b, struct slice text, const char *charset);

#endif
