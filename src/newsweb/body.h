/* body.h - an article's text as HTML. */
#ifndef NEWSWEB_BODY_H
#define NEWSWEB_BODY_H

#include "news/base/buf.h"
#include "news/base/slice.h"

/*
 * Add text so that prose flows to fit the screen, whatever was laid out by hand
 * keeps its columns, and long quotations are folded.  Mail addresses are
 * concealed.  Returns true if it was cut, for having more than `most' bytes.
 */
bool body_add(struct buf *b, struct slice text, size_t most);

#endif
