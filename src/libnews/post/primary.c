/*
 * primary.c - delivering a post at a site that may be a replica.
 *
 * It is apart from deliver.c so that rnews need not load OpenSSL for each
 * batch.
 */
#include "news/base/child.h"
#include "news/nntp/handover.h"
#include "news/post/post.h"

/* Seconds for which a poster waits for a replica to fetch the post back. */
#define CATCH_UP_TIME 10

static int
hand_to_primary(struct prepared_post *p, struct intake *in, struct error *err)
{
	const struct command catch_up = { .argv = (const char *[]){ "nntppull",
					      "-Z", NULL },
		.path = in->site->conf.path,
		.timeout = CATCH_UP_TIME };
	struct handover h = { .address = buf_slice(&p->address),
		.person = buf_slice(&p->person),
		.proto = buf_slice(&p->proto),
		.injected = buf_slice(&p->text),
		.objection =
		    p->objection.len > 0 ? buf_string(&p->objection) : NULL };
	const int result = handover_post(in->site, &h, err);

	if (result != 0)
		return result == -1 ? -1 : POST_REFUSED;
	p->held = h.held;
	/* To fail now would have its author post it again. */
	if (post_record(p, in->site, !post_is_for_moderator(p), err) == -1 ||
	    child_run_ours(catch_up, err) == -1)
		(void)in->report(in->site, err);
	return 0;
}

int
post_deliver(struct prepared_post *p, struct intake *in, struct error *err)
{
	return conf_is_replica(&in->site->conf) ? hand_to_primary(p, in, err) :
						  post_deliver_here(p, in, err);
}
