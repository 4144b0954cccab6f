/*
 * rights.h - what readers.conf lets a client do, in the terms of nntp.access.
 */
#ifndef NEWSMIGRATE_RIGHTS_H
#define NEWSMIGRATE_RIGHTS_H

#include <stdbool.h>

#include "blocks.h"

/* Each is a field of nntp.access: patterns, or "-". */
struct rights {
	struct slice read, post, approve;
	bool rejected; /* INN hangs up, so that no login is possible */
};

extern const struct rights no_rights, all_rights;

/* What an auth block gives to a name.  top is the whole of readers.conf. */
struct rights rights_of(struct folder *f, const struct block *top,
    const struct block *auth, struct slice name);
/* Rights that are surely within both. */
struct rights rights_within(struct rights a, struct rights b);
bool rights_equal(struct rights a, struct rights b);

/*
 * Add a list of INN's hosts to b as a list of clients that admits no others; or
 * nothing, if none is left.  Returns whether it admits them all.
 */
bool add_hosts(struct buf *b, struct slice hosts);

#endif
