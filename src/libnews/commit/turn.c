/* turn.c - a turn at the site. */
#include "news/commit/turn.h"

#include "news/commit/journal.h"
#include "news/history/history.h"
#include "news/site/lock.h"

int
turn_begin(struct site *site, struct error *err)
{
	uint64_t serial;

	if (lock_take(&site->lock, &site->ctl, LOCK_SITE, true, err) == -1)
		return -1;
	if (journal_recover(site, &serial, err) == -1) {
		turn_end(site);
		return -1;
	}
	/*
	 * The serial tells of commits too close together for the file's time.
	 */
	if (site->active != NULL &&
	    (serial != site->serial || !active_is_current(site->active)))
		turn_forget_active(site);
	site->serial = serial;
	return 0;
}

void
turn_end(struct site *site)
{
	lock_release(&site->lock);
}

int
turn_finish_pending(struct site *site, struct error *err)
{
	int result = journal_pending(site, err);

	if (result == 1)
		result = turn_begin(site, err);
	turn_end(site);
	return result;
}

int
turn_settled_history(struct site *site, uint64_t *length, struct error *err)
{
	int result = turn_begin(site, err);

	if (result == 0)
		result = history_length(site, length, err);
	turn_end(site);
	return result;
}

struct active *
turn_active(struct site *site, struct error *err)
{
	if (site->active == NULL)
		site->active = active_load(&site->ctl, err);
	return site->active;
}

void
turn_forget_active(struct site *site)
{
	active_free(site->active);
	site->active = NULL;
}
