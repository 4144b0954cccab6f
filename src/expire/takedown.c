/* takedown.c - taking articles down on the admin's word. */
#include "takedown.h"

#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/removal/removal.h"
#include "news/site/log.h"

int
take_down(const struct expire_lock *lock, const char *given, bool verbose,
    struct error *err)
{
	struct index *index = index_new(lock->site);
	struct removal due = { 0 };
	struct index_hit hit;
	struct buf id = { 0 };
	struct log log = { 0 };
	struct turn *turn = turn_begin(lock->site, err);
	int found = -1;

	msgid_add_bracketed(&id, slice_of(given));
	if (turn != NULL && index_update(index, turn, err) == 0 &&
	    (found = index_find(index, turn, buf_slice(&id), &hit, err)) == 1)
		removal_add_article(&due, &hit);
	turn_end(turn);
	if (found == 0)
		program_warn("%s is not in history", buf_string(&id));
	if (due.count > 0)
		log_add(&log, slice_of(lock->site->name), LOG_CONTROL,
		    buf_slice(&id), slice_of("taken down by the admin"));
	if (found == 1 &&
	    (removal_run(&due, lock, LINK_CANCELLED, err) == -1 ||
		log_flush(&log, lock->site, err) == -1))
		found = -1;
	if (found == 1 && verbose)
		program_print("%s: %zu removed", buf_string(&id), due.count);
	index_free(index);
	removal_free(&due);
	log_free(&log);
	buf_free(&id);
	if (found == 0)
		return UNKNOWN_ID;
	return found == -1 ? -1 : 0;
}
