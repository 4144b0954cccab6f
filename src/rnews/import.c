/* import.c - after an import that kept its numbers, put overviews in order. */
#include "news/base/progress.h"
#include "news/commit/journal.h"
#include "news/commit/turn.h"
#include "news/format/overline.h"
#include "news/site/lock.h"
#include "news/store/store.h"
#include "rnews.h"

struct order {
	uint32_t last;
	bool rising;
};

static int
check_order(void *context, struct slice line, struct error *err)
{
	struct order *order = context;
	uint32_t number = 0;

	(void)err;
	if (!overline_number(line, &number) || number <= order->last)
		order->rising = false;
	order->last = number;
	return 0;
}

static int
sort_one(struct store *store, const struct turn *turn, struct slice group,
    struct error *err)
{
	struct order order = { 0, true };

	if (store_each_overline(store, group, check_order, &order, err) == -1)
		return -1;
	if (order.rising)
		return 0;
	if (journal_set_renaming(turn, true, err) == -1 ||
	    store_rebuild_overviews(store, turn, &group, 1, err) == -1)
		return -1;
	return journal_set_renaming(turn, false, err);
}

/* Every group, not only this run's: an earlier run may have been killed. */
int
sort_overviews(struct site *site, struct error *err)
{
	struct expire_lock *lock = expire_lock_take(site, true, err);
	struct turn *turn = lock != NULL ? turn_begin(site, err) : NULL;
	const struct active *active =
	    turn != NULL ? turn_active(turn, err) : NULL;
	struct store *store =
	    active != NULL ? store_open(site, STORE_ANY_ORDER, err) : NULL;
	const struct group *g;
	size_t cursor = 0;
	int result = store != NULL ? 0 : -1;

	while (result == 0 && (g = active_next(active, &cursor)) != NULL) {
		progress_show("ordering overviews", cursor, 0);
		if (g->high > 0)
			result = sort_one(store, turn, g->name, err);
	}
	store_close(store);
	turn_end(turn);
	expire_lock_release(lock);
	return result;
}
