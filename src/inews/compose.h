/*
 * compose.h - inews as a posting agent: from what a person gave, to a
 * proto-article.  Nothing here is trusted, since it runs as that person.
 */
#ifndef COMPOSE_H
#define COMPOSE_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

struct ingredients {
	struct slice fields; /* from options; they replace those of the input */
	struct slice input;
	bool has_header;
	struct slice signature; /* the whole file, or empty */
};

void compose(struct buf *b, const struct ingredients *in);
/* Add a field to what compose() made, unless it has one of that name. */
void compose_default(struct buf *b, const char *name, struct slice value);

#endif
