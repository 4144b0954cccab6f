/* style.h - the style sheet. */
#ifndef NEWSWEB_STYLE_H
#define NEWSWEB_STYLE_H

#include "news/base/buf.h"

/* A bar of the chart has a class from h1 to this. */
#define STYLE_BAR_STEPS 25

void style_add(struct buf *b);

#endif
