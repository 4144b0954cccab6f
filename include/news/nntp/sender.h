/*
 * sender.h - offering articles to a server: streamed, by IHAVE, or as posts.
 *
 * The server is called at the first offer, and one connection carries all.
 * Many offers may be under way, but they are settled in the order made.  After
 * a failure, those that were not settled may or may not have arrived.
 */
#ifndef NEWS_SENDER_H
#define NEWS_SENDER_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/nntp/peers.h"
#include "news/nntp/providers.h"
#include "news/nntp/remote.h"
#include "news/site/site.h"

struct sender_options {
	const struct site *site;
	const struct remote *remote;
	const char *name; /* of the peer, for its totals */
	bool post;
	/* If set, a late post is dated anew, and each that is taken is noted.
	 */
	const struct provider *provider;
	/* If set, it tells which of the articles that are fed are our posts. */
	bool (*posted_here)(struct slice article);

	/*
	 * Called, if set, with an offer's note and place once it is answered.
	 * Unless it is deferred, it need never be made again: the server took
	 * it or refused it, and a refused post is safe in in.coming/bad.
	 */
	int (*settle)(void *context, bool deferred, struct slice note,
	    uint64_t place, struct error *err);
	void *context;
	/* Called for each article that is set aside. */
	int (*report)(const struct site *site, const struct error *err);
};

struct sender;

struct sender *sender_new(struct sender_options options);
/*
 * Offer an article as it is stored, taking over text and leaving it empty.
 * This waits only while the window is full.
 */
int sender_offer(struct sender *s, struct buf *text, struct slice note,
    uint64_t place, struct error *err);
/* Wait until every offer so far is settled. */
int sender_settle(struct sender *s, struct error *err);
/*
 * After the failure err: if only the call was lost, forget the offers that are
 * not settled, and return true.  The next offer then dials again.
 */
bool sender_start_over(struct sender *s, const struct error *err);
/*
 * Hang up, add to the peer's totals, set *run to this run's, and free s.
 * result is as for file_close().  It is a failure if any offer was deferred.
 */
int sender_finish(struct sender *s, int result, struct peer *run,
    struct error *err);

#endif
