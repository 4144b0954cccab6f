/*
 * nntplog.h - NEWSCTL/nntplog: a line for each connection to nntpd.
 *
 *	TIME address user peer name=count ... : how it ended
 *
 * A - stands for no user or no peer, and counts of 0 are left out.  It has
 * addresses and logins, so writing it closes it, and its older copies, to
 *others.
 */
#ifndef NEWS_NNTPLOG_H
#define NEWS_NNTPLOG_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/nntp/address.h"
#include "news/site/site.h"

#define LOG_NNTP "nntplog"

enum nntplog_count {
	NNTPLOG_SECONDS,
	NNTPLOG_TLS,
	NNTPLOG_BYTES_IN,
	NNTPLOG_BYTES_OUT,
	NNTPLOG_BAD_LOGINS,
	NNTPLOG_GROUPS,
	NNTPLOG_ARTICLES,
	NNTPLOG_OVERVIEWS,
	NNTPLOG_POSTS,
	NNTPLOG_POSTS_REFUSED,
	NNTPLOG_ACCEPTED,
	NNTPLOG_REFUSED,  /* when offered */
	NNTPLOG_REJECTED, /* once sent */
	NNTPLOG_COUNTS
};

extern const char *const nntplog_names[NNTPLOG_COUNTS];

struct nntplog_entry {
	struct address address;
	struct slice user, peer, end;
	uint64_t counts[NNTPLOG_COUNTS];
};

int nntplog_write(const struct site *site, const struct nntplog_entry *e,
    struct error *err);
/* Read what follows the time.  Counts that we do not know are passed over. */
bool nntplog_parse(struct slice text, struct nntplog_entry *e);

#endif
