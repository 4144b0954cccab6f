/* turn.c - a turn at the site. */
#include "news/commit/turn.h"

#include <stdlib.h>

#include "news/commit/journal.h"
#include "news/history/history.h"
#include "news/site/disks.h"

struct turn *
turn_begin(const struct site *site, struct error *err)
{
	struct turn *turn = mem_alloc(1, sizeof *turn);

	turn->site = site;
	if (lock_take(&turn->lock, &site->ctl, LOCK_SITE, true, err) == 0 &&
	    site_check_unmoved(site, err) == 0 &&
	    disks_update(turn, err) == 0 && journal_recover(turn, err) == 0)
		return turn;
	turn_end(turn);
	return NULL;
}

void
turn_end(struct turn *turn)
{
	if (turn == NULL)
		return;
	lock_release(&turn->lock);
	active_free(turn->active);
	free(turn);
}

struct active *
turn_active(struct turn *turn, struct error *err)
{
	if (turn->active == NULL)
		turn->active = active_load(&turn->site->ctl, err);
	return turn->active;
}

int
turn_finish_pending(const struct site *site, struct error *err)
{
	const int pending = journal_pending(site, err);
	struct turn *turn;

	if (pending != 1)
		return pending;
	if ((turn = turn_begin(site, err)) == NULL)
		return -1;
	turn_end(turn);
	return 0;
}

int
turn_settled_history(const struct expire_lock *lock, uint64_t *length,
    struct error *err)
{
	struct turn *turn = turn_begin(lock->site, err);
	const int result =
	    turn != NULL ? history_length(lock->site, length, err) : -1;

	turn_end(turn);
	return result;
}
