/*
 * anews.h - articles from before 1983.  A News had no header names: its first
 * five lines are "A" with the ID, the groups, the path, the date and the title.
 */
#ifndef NEWSIMPORT_ANEWS_H
#define NEWSIMPORT_ANEWS_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

bool anews_is(struct slice text);
/* Add the article, of which anews_is() is true, to b in today's form. */
void anews_convert(struct buf *b, struct slice text);
/*
 * Add the Message-ID for an ID of A News or early B News: site.157 becomes
 * <157@site.UUCP>, the form in which later articles refer to it.
 */
void anews_add_id(struct buf *b, struct slice id);

#endif
