/* import.c - after an import that kept its numbers, put overviews in order. */
#include "news/base/progress.h"
#include "news/commit/journal.h"
#include "news/commit/turn.h"
#include "news/site/lock.h"
#include "news/store/files/overview.h"
#include "rnews.h"

static int
sort_one(struct site *site, struct slice group, struct error *err)
{
	int result = overview_in_order(site, group, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	if (journal_set_renaming(site, true, err) == -1 ||
	    overview_rebuild(site, group, err) == -1)
		return -1;
	return journal_set_renaming(site, false, err);
}

/* Every group, not only this run's: an earlier run may have been killed. */
int
sort_overviews(struct site *site, struct error *err)
{
	const struct active *active = NULL;
	const struct group *g;
	struct file lock;
	size_t cursor = 0;
	int result = 0;

	if (lock_take(&lock, &site->ctl, LOCK_EXPIRE, true, err) == -1 ||
	    turn_begin(site, err) == -1 ||
	    (active = turn_active(site, err)) == NULL)
		result = -1;
	while (result == 0 && (g = active_next(active, &cursor)) != NULL) {
		progress_show("ordering overviews", cursor, 0);
		if (g->high > 0)
			result = sort_one(site, g->name, err);
	}
	turn_end(site);
	lock_release(&lock);
	return result;
}
