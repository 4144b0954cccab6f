/* removal.c - taking articles off the site. */
#include "news/removal/removal.h"

#include <stdlib.h>

#include "news/base/os.h"
#include "news/base/progress.h"
#include "news/commit/journal.h"
#include "news/commit/turn.h"
#include "news/history/history.h"
#include "news/history/withdrawals.h"

/* A turn ends after this many milliseconds of work, and then its barrier. */
#define TURN_TIME 150
/* flock(2) is not fair: stand back this many microseconds for whoever waits. */
#define BETWEEN_TURNS 5000

struct work {
	const struct site *site;
	struct due_group **groups; /* those that lose something */
	size_t count;
	/* For each, the number above its high mark as we began. */
	uint32_t *next;
	struct store *store;
	const struct removing *removing;
	struct store_removal *removal;
	struct barrier *barrier;
	bool behind; /* the first turn was (turn.h) */
};

void
removal_add_article(struct removal *r, const struct index_hit *hit)
{
	struct slice rest = hit->entry.links;
	struct histlink l;

	buf_printf(&r->withdrawn, "%.*s %.*s\n", SLICE_ARGS(hit->entry.id),
	    SLICE_ARGS(rest));
	while (histline_next(&rest, &l))
		if (l.state == LINK_LIVE)
			(void)removal_add(r, l.link,
			    hit->offset +
				(uint64_t)(l.link.group.p - hit->line.p));
}

static bool
loses_any(const struct due_group *g)
{
	for (size_t i = 0; i < g->count; i++)
		if (!g->links[i].spared)
			return true;
	return false;
}

static void
spare_all(struct due_group *g)
{
	for (size_t i = 0; i < g->count; i++)
		g->links[i].spared = true;
}

/* In a turn, see how far each group has come; commits may go on from there. */
static int
begin(struct work *w, const struct expire_lock *lock, enum link_state state,
    struct error *err)
{
	struct turn *turn = turn_begin_freeing(lock, err);
	const struct active *active =
	    turn != NULL ? turn_active(turn, err) : NULL;
	int result = -1;

	for (size_t i = 0; i < w->count && active != NULL; i++) {
		const struct group *g = active_find(active, w->groups[i]->name);

		w->next[i] = g != NULL ? g->high + 1 : 1;
		/* A search sorts the links, which threads must not be left to
		 * do. */
		(void)due_find(w->groups[i], 0);
	}
	if (active != NULL &&
	    (w->store = store_open(w->site, STORE_ANY_ORDER, err)) != NULL) {
		w->removing = store_removing(w->store);
		w->removal = mem_alloc(1, w->removing->size);
		*w->removal = (struct store_removal){ w->store, w->groups,
			w->count, state };
		w->behind = turn->behind;
		result = w->removing->begin(w->removal, turn, err);
	}
	turn_end(turn);
	return result;
}

static void
finish_group(struct work *w, size_t i, const struct turn *turn,
    struct active *active)
{
	struct due_group *due = w->groups[i];
	struct group *g = active_find(active, due->name);
	struct error err;

	if (!due->removed)
		return;
	if (g != NULL && due->lowest != 0)
		active_set_low(active, g,
		    due->lowest < w->next[i] ? due->lowest : w->next[i]);
	w->removing->unlist(w->removal, i, w->barrier);
	if (due->unlisted && g == NULL &&
	    store_retire_group(w->store, turn, due->name, &err) == -1)
		due_fail(due, &err);
}

/* Finish the groups from *next on for which there is time. */
static int
finish_some(struct work *w, struct turn *turn, size_t *next, struct error *err)
{
	struct active *active = turn_active(turn, err);
	const uint64_t since = os_millis();

	if (active == NULL)
		return -1;
	do
		finish_group(w, (*next)++, turn, active);
	while (*next < w->count && os_millis() - since < TURN_TIME);
	if (active_save(active, w->barrier, err) == -1)
		return -1;
	return barrier_wait(w->barrier, err);
}

static int
finish_groups(struct work *w, struct error *err)
{
	/* Redoing will write into the overviews that we have copied. */
	if (w->behind)
		return error_set(err, ERROR_SYSTEM,
		    "the disk had no room for the commits in the journal");
	for (size_t next = 0; next < w->count;) {
		struct turn *turn = turn_begin(w->site, err);
		const int result =
		    turn != NULL ? finish_some(w, turn, &next, err) : -1;

		turn_finish(turn, result, err);
		if (result == -1)
			return -1;
		progress_show("updating overview", next, w->count);
		if (next < w->count)
			os_pause(BETWEEN_TURNS);
	}
	return 0;
}

static int
strike_history(const struct removal *r, const struct expire_lock *lock,
    enum link_state state, struct error *err)
{
	uint64_t *offsets = mem_alloc(r->count, sizeof *offsets);
	size_t count = 0;
	int result;

	for (size_t k = 0; k < r->group_count; k++) {
		const struct due_group *g = r->groups[k];

		for (size_t i = 0; i < g->count && g->unlisted; i++)
			if (!g->links[i].spared &&
			    g->links[i].offset != DUE_NOT_IN_HISTORY)
				offsets[count++] = g->links[i].offset;
	}
	result = history_strike(lock, offsets, count, state, err);
	free(offsets);
	return result;
}

int
removal_run(struct removal *r, const struct expire_lock *lock,
    enum link_state state, struct error *err)
{
	struct work w = { .site = lock->site,
		.groups = mem_alloc(r->group_count, sizeof(struct due_group *)),
		.next = mem_alloc(r->group_count, sizeof *w.next),
		.barrier = site_barrier(lock->site) };
	int result = withdrawals_add(lock, buf_slice(&r->withdrawn), err);

	for (size_t i = 0; i < r->group_count; i++)
		if (loses_any(r->groups[i]))
			w.groups[w.count++] = r->groups[i];
	if (w.count > 0)
		store_set_removing(lock, state, true);
	/* With none, they may be gone by strikes that only the cache holds. */
	if (result == 0 && w.count == 0)
		result = history_sync(lock, err);
	else if (result == -1 || begin(&w, lock, state, err) == -1 ||
	    w.removing->remove(w.removal, err) == -1 ||
	    finish_groups(&w, err) == -1 ||
	    strike_history(r, lock, state, err) == -1)
		result = -1;
	for (size_t i = 0; i < w.count; i++) {
		struct due_group *g = w.groups[i];

		if (result == 0 && g->fault != NULL) {
			*err = *g->fault;
			result = -1;
		}
		if (!g->removed && !g->unlisted)
			spare_all(g);
		free(g->fault);
		g->fault = NULL;
	}
	if (w.count > 0 && result == 0)
		store_set_removing(lock, state, false);
	if (w.removal != NULL)
		w.removing->free(w.removal);
	free(w.removal);
	barrier_free(w.barrier);
	store_close(w.store);
	free(w.next);
	free(w.groups);
	return result;
}

int
removal_tidy(const struct expire_lock *lock, struct tidy_rule rule,
    struct error *err)
{
	struct turn *turn = turn_begin_freeing(lock, err);
	struct store *s =
	    turn != NULL ? store_open(lock->site, STORE_ANY_ORDER, err) : NULL;
	bool nearly_full = false;
	int result = s != NULL ? store_nearly_full(s, &nearly_full, err) : -1;

	rule.thorough |= nearly_full || (turn != NULL && turn->behind);
	if (result == 0)
		result = journal_erase(turn, err);
	if (result == 0 && store_removing(s)->seal != NULL)
		result = store_removing(s)->seal(s, turn, rule, err);
	turn_end(turn);
	if (result == 0 && store_removing(s)->tidy != NULL)
		result = store_removing(s)->tidy(s, rule, err);
	store_close(s);
	return result;
}
