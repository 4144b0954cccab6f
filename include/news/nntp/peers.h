/*
 * peers.h - NEWSCTL/nntp.peers: running totals for each server that we call.
 */
#ifndef NEWS_PEERS_H
#define NEWS_PEERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/site/site.h"

enum peer_count {
	PEER_OFFERED,
	PEER_TAKEN,
	PEER_REFUSED,
	PEER_DEFERRED,
	PEER_COUNTS
};

extern const char *const peer_count_names[PEER_COUNTS];

struct peer {
	const char *name;
	bool pulled; /* it offered and we answered, rather than the reverse */
	uint64_t count[PEER_COUNTS];
	int64_t last_success; /* 0 for never */
};

struct peers {
	struct peer *v;
	size_t count, room;
	struct arena strings;
};

/* Takes no lock.  Free list even after a failure. */
int peers_load(struct peers *list, const struct site *site, struct error *err);
void peers_free(struct peers *list);

/* Add the counts of one run to its peer's totals. */
int peers_record(const struct site *site, const struct peer *run,
    struct error *err);

/* Add "5 offered, 3 taken, 2 refused, 0 deferred" to b. */
void peer_describe(struct buf *b, const struct peer *p);

#endif
