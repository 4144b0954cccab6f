/* html.h - putting text in a page, where it must stay text. */
#ifndef NEWS_HTML_H
#define NEWS_HTML_H

#include "news/base/buf.h"
#include "news/base/slice.h"

/*
 * Add any bytes, as an element's content or a quoted attribute's value, in HTML
 * or XML.  Tabs and newlines stay; other control characters, and bytes that are
 * not UTF-8, become \xNN.  A URL needs more than this to be safe.
 */
void html_add_text(struct buf *b, struct slice text);

#endif
