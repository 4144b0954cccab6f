/*
 * outbox.h - what has become of the posts for a leaf's providers.  It takes no
 * lock.
 */
#ifndef NEWS_OUTBOX_H
#define NEWS_OUTBOX_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/site/site.h"

/* It is good only for the call. */
struct outgoing {
	struct slice id;
	const char *provider; /* NULL for a refusal, whose reason names it */
	struct slice text;    /* empty once it is sent */

	/* These are for a refusal. */
	struct slice reason;
	int64_t when;
};

typedef int outbox_visit(void *context, const struct outgoing *post,
    struct error *err);

/* Those that are filed here and queued; submissions.h has the others. */
int outbox_each_waiting(const struct site *site, outbox_visit *visit,
    void *context, struct error *err);
int outbox_each_sent(const struct site *site, outbox_visit *visit,
    void *context, struct error *err);
/* Those that any feed has refused, while they are in in.coming/bad. */
int outbox_each_refused(const struct site *site, outbox_visit *visit,
    void *context, struct error *err);

#endif
