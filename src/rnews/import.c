/* import.c - after an import that kept its numbers, put overviews in order. */
#include <stdlib.h>

#include "news/base/progress.h"
#include "news/commit/turn.h"
#include "news/format/overline.h"
#include "news/removal/cancel.h"
#include "news/store/repairing.h"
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
	if (line.len == 0) /* it is dead */
		return 0;
	if (!overline_number(line, &number) || number <= order->last)
		order->rising = false;
	order->last = number;
	return 0;
}

struct groups {
	struct slice *v;
	size_t count, room;
};

/* Every group, not only this run's: an earlier run may have been killed. */
static int
find_disordered(struct turn *turn, struct groups *found, struct error *err)
{
	const struct active *active = turn_active(turn, err);
	struct store *store = active != NULL ?
	    store_open(turn->site, STORE_ANY_ORDER, err) :
	    NULL;
	const struct group *g;
	size_t cursor = 0;
	int result = store != NULL ? 0 : -1;

	while (result == 0 && (g = active_next(active, &cursor)) != NULL) {
		struct order order = { 0, true };

		progress_show("ordering overviews", cursor, 0);
		if (g->high > 0)
			result = store_repairing(store)->each_overline(store,
			    g->name, check_order, &order, err);
		if (order.rising)
			continue;
		found->v = mem_grow(found->v, found->count, &found->room,
		    sizeof *found->v);
		found->v[found->count++] = g->name;
	}
	store_close(store);
	return result;
}

static int
rebuild(const struct turn *turn, const struct groups *groups, struct error *err)
{
	struct store *store = store_open(turn->site, STORE_CHECKING, err);
	const int result = store != NULL ?
	    store_repairing(store)->rebuild_overviews(store, groups->v,
		groups->count, err) :
	    -1;

	store_close(store);
	return result;
}

int
sort_overviews(struct site *site, struct error *err)
{
	struct expire_lock *lock = expire_lock_take(site, true, err);
	struct turn *turn = lock != NULL ? turn_begin(site, err) : NULL;
	struct groups disordered = { 0 };
	int result =
	    turn != NULL ? find_disordered(turn, &disordered, err) : -1;

	if (result == 0 && disordered.count > 0)
		result = rebuild(turn, &disordered, err);
	free(disordered.v);
	turn_finish(turn, result, err);
	return cancel_release(lock, result, err);
}
