/*
 * overline.h - one line of a group's overview.  It has nine fields: number,
 * Subject, From, Date, Message-ID, References, bytes, lines, "Xref: ...".
 */
#ifndef NEWS_OVERLINE_H
#define NEWS_OVERLINE_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"
#include "news/format/article.h"

/*
 * Add all that follows the number, from its tab to the newline; that much is
 * the same in each group.  size is the article's as stored, and xref the value
 * of its Xref.  Long fields are cut to keep the line under 16 KB, for slrn;
 * and further for a cross-post to 500 groups or more.
 */
void overline_format(struct buf *b, const struct article *a, uint64_t size,
    struct slice xref);

/* Read the number that starts a line. */
bool overline_number(struct slice line, uint32_t *number);

#endif
