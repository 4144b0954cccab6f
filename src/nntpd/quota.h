/*
 * quota.h - nntp.quota: how often each client has done a thing in the hour
 * since it first did.  All connections share it, under inetd too.
 *
 * The file has a fixed size, and forgets the oldest when it is crowded.  It is
 * never synced.  If it fails, that is reported and the thing is allowed: a full
 * disk must not shut readers out.
 */
#ifndef QUOTA_H
#define QUOTA_H

#include <stdbool.h>

#include "news/base/slice.h"
#include "news/nntp/address.h"
#include "news/site/site.h"

struct quota {
	const char *name;
	struct slice user; /* if empty, the address is counted */
	struct address address;
	unsigned most; /* 0 for no limit */
};

/* Count one more, unless that is too many. */
bool quota_take(const struct site *site, const struct quota *q);
void quota_give_back(const struct site *site, const struct quota *q);

#endif
