/* hosts.h - a list of hosts in readers.conf, as clients in nntp.access. */
#ifndef NEWSMIGRATE_HOSTS_H
#define NEWSMIGRATE_HOSTS_H

#include <stdbool.h>

#include "news/base/buf.h"

/*
 * Add to b, with a blank after each, lists of clients that admit no host but
 * these.  Returns whether between them they admit them all.
 */
bool add_hosts(struct buf *b, struct slice hosts);

enum admission {
	NOT_ADMITTED,
	PERHAPS_ADMITTED, /* it is up to DNS */
	ADMITTED
};

/* What a list of clients makes of this name or address. */
enum admission admission(struct slice who, struct slice host);

#endif
