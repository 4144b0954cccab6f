/* markup.h - the text of an HTML part. */
#ifndef SEARCH_MARKUP_H
#define SEARCH_MARKUP_H

#include "news/base/buf.h"
#include "news/base/slice.h"

/* Add html, which is UTF-8, to b without its tags, scripts and styles. */
void markup_strip(struct buf *b, struct slice html);

#endif
