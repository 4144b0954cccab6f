/* drain.c - filing the input that waits in in.coming. */
#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/incoming/incoming.h"
#include "rnews.h"

static int
drain_one(struct rnews *r, const char *name, struct error *err)
{
	struct waiting_input input;
	int result = incoming_claim(&r->incoming, name, &input, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	/* No sync: if the name comes back, its articles are duplicates. */
	if (file_seek(&input.file, input.start, err) == -1 ||
	    intake(r, &input.file,
		&(struct origin){ input.sender[0] != '\0' ? input.sender : NULL,
		    input.taken },
		err) == -1 ||
	    dir_remove(&r->incoming, name, err) == -1)
		result = error_wrap(err, "%s stays queued", input.file.path);
	file_drop(&input.file);
	return result;
}

bool
drain(struct rnews *r)
{
	struct names names = { 0 };
	struct error err;
	bool ok = true;

	if (incoming_sweep(&r->incoming, &err) == -1 ||
	    incoming_list(&r->incoming, &names, &err) == -1) {
		(void)program_report(&r->site, &err);
		return false;
	}
	/* One input that needs a missing helper must not hold up the rest. */
	for (size_t i = 0; i < names.count && (ok || !stop_requested()); i++) {
		int stopped = incoming_stopped(&r->incoming, &err);

		if (stopped == 1)
			break;
		if (stopped == -1 || stop_check(&err) == -1 ||
		    drain_one(r, names.v[i], &err) == -1) {
			(void)program_report(&r->site, &err);
			ok = ok && err.kind == ERROR_DATA;
		}
	}
	names_free(&names);
	return drain_posts(r) && ok;
}
