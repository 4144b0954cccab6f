/* drain.c - filing the input that waits in in.coming. */
#include <unistd.h>

#include "news/base/child.h"
#include "news/commit/turn.h"
#include "news/incoming/incoming.h"
#include "news/post/dropdir.h"
#include "rnews.h"

static int
drain_one(void *context, const char *name, struct error *err)
{
	struct rnews *r = context;
	struct waiting_input input;
	int result = incoming_claim(&r->incoming, name, &input, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	/* No sync: if the name comes back, its articles are duplicates. */
	if (file_seek(&input.file, input.start, err) == -1 ||
	    input_file(r, &input.file,
		&(struct origin){
		    .sender = input.sender[0] != '\0' ? input.sender : NULL,
		    .taken = input.taken },
		input.sender[0] != '\0' ||
		    (input.owner != 0 && input.owner != geteuid()),
		err) == -1 ||
	    dir_remove(&r->incoming, name, err) == -1)
		result = error_wrap(err, "%s stays queued", input.file.path);
	file_drop(&input.file);
	return result;
}

/* A replica's posts go over the network, of which rnews knows nothing. */
static bool
deliver_posts(struct rnews *r)
{
	const struct command inews = { .argv = (const char *[]){ "inews", "-U",
					   NULL },
		.path = r->site.conf.path,
		.timeout = r->site.conf.timeout };
	struct error err;

	if (!conf_is_replica(&r->site.conf))
		return dropdir_deliver(&r->intake, &r->incoming,
		    post_deliver_here, r->verdicts);
	if (child_run_ours(inews, &err) == 0)
		return true;
	(void)r->intake.report(&r->site, &err);
	return false;
}

bool
drain(struct rnews *r)
{
	struct error err;
	bool ok;

	/* A run that had nothing to file has taken no turn yet. */
	if (turn_finish_pending(&r->site, &err) == -1) {
		(void)r->intake.report(&r->site, &err);
		return false;
	}
	ok = incoming_each(&r->site, &r->incoming, &r->incoming, drain_one, r,
	    r->intake.report);
	return deliver_posts(r) && ok;
}
