/*
 * remove.c - removing articles from the packs, and then their lines.
 *
 * Overview says which packs hold the links, so the packs are struck first, and
 * a link that it does not lead to is searched for.  Expiry copies a group's
 * overview without the lines.  A cancel, which takes few from what may be many,
 * makes them dead in place until those are a good part of the file; and so does
 * expiry when it has no room for the copy.
 */
#include <stdlib.h>

#include "news/base/parallel.h"
#include "news/base/stop.h"
#include "strike.h"

struct group_work {
	struct due_group *due;
	struct packs_removal *removal;
	uint64_t *packs; /* for each due link; 0 if it is not known */
	bool misled;	 /* by its overview */
	struct pruning pruning;
};

struct packs_removal {
	struct store_removal base;
	struct striking striking;
	struct pool *pool;
	struct group_work *groups;
	struct pack_ids packs;
	bool *struck, *to_sync; /* for each of those */
	bool pool_struck;
};

static struct packs_removal *
own(struct store_removal *r)
{
	return (struct packs_removal *)r;
}

static int
begin(struct store_removal *base, const struct turn *turn, struct error *err)
{
	struct packs_removal *r = own(base);
	const struct site *site = base->store->site;
	/* It may lack the room that we are about to make. */
	struct error ignored;
	struct last_pack last;

	r->groups = mem_alloc(base->count, sizeof *r->groups);
	r->pool = &packs_of(base->store)->pool;
	if (packs_update(base->store, err) == -1 ||
	    last_pack_read(site, &last, err) == -1)
		return -1;
	/* This finishes any draft that has lines which are due. */
	if (r->pool->moved) {
		(void)pool_settle(r->pool, site, &ignored);
		if (packs_update(base->store, err) == -1)
			return -1;
	}
	if (last.id > packs_first_unfinished(turn))
		last.id = packs_first_unfinished(turn);
	r->striking = (struct striking){ .site = site,
		.last = last.id,
		.status = base->state == LINK_CANCELLED ? STATUS_CANCELLED :
							  STATUS_EXPIRED };
	for (size_t i = 0; i < base->count; i++) {
		struct due_group *g = base->groups[i];
		struct overview_name n;

		r->groups[i] = (struct group_work){ .due = g,
			.removal = r,
			.packs = mem_alloc(g->count, sizeof(uint64_t)) };
		(void)table_add(&r->striking.due, g->name, g);
		if (pruning_begin(&r->groups[i].pruning, &site->arts,
			overview_file(site, &n, g->name), g, err) == -1)
			due_fail(g, err);
	}
	return 0;
}

static int
note_pack(void *context, const struct entry *e, struct error *err)
{
	const struct group_work *g = context;
	const struct due_link *l = due_find(g->due, e->number);

	(void)err;
	if (l != NULL && !l->spared)
		g->packs[l - g->due->links] = e->place.pack;
	return 0;
}

static int
find_run(void *context, uint32_t first, uint32_t last, struct error *err)
{
	struct group_work *g = context;

	return overview_each(g->removal->pool, g->removal->striking.site,
	    g->due->name, first, last, note_pack, g, err);
}

static int
find_packs(void *context, size_t i, struct error *err)
{
	struct group_work *g = &own(context)->groups[i];

	if (g->due->fault == NULL &&
	    due_each_run(g->due, find_run, g, err) == -1)
		due_fail(g->due, err);
	for (size_t k = 0; g->due->fault != NULL && k < g->due->count; k++)
		g->due->links[k].spared = true;
	g->due->removed = g->due->fault == NULL;
	return 0;
}

static int
strike_one(void *context, size_t i, struct error *err)
{
	const struct packs_removal *r = context;

	r->struck[i] =
	    strike_pack(&r->striking, r->packs.v[i], &r->to_sync[i], err) == 0;
	return r->struck[i] ? 0 : -1;
}

/* One pack that cannot be struck keeps only its own links. */
static void
spare_pack(struct packs_removal *r, uint64_t id, const struct error *why)
{
	for (struct group_work *g = r->groups; g < r->groups + r->base.count;
	     g++)
		for (size_t k = 0; k < g->due->count; k++)
			if (g->packs[k] == id) {
				g->due->links[k].spared = true;
				due_fail(g->due, why);
			}
}

static bool
is_sought(const struct due_link *l)
{
	return !l->spared && !l->found;
}

static int
strike_packs(struct packs_removal *r, struct barrier *barrier,
    struct error *err)
{
	const struct site *site = r->striking.site;
	bool any_failed = false;
	int result;

	r->packs.count = 0;
	for (struct group_work *g = r->groups; g < r->groups + r->base.count;
	     g++)
		for (size_t k = 0; k < g->due->count; k++)
			if (g->packs[k] != 0 && is_sought(&g->due->links[k]))
				pack_ids_add(&r->packs, g->packs[k]);
	pack_ids_sort(&r->packs);
	free(r->struck);
	free(r->to_sync);
	r->struck = mem_alloc(r->packs.count + 1, sizeof *r->struck);
	r->to_sync = mem_alloc(r->packs.count + 1, sizeof *r->to_sync);
	result = pack_jobs(site, r->packs.count, strike_one, r, err);
	for (size_t i = 0; i < r->packs.count; i++) {
		struct pack_name n;

		any_failed |= !r->struck[i];
		if (!r->struck[i])
			spare_pack(r, r->packs.v[i], err);
		else
			barrier_note(barrier, &site->arts,
			    pack_name(&n, r->packs.v[i], false),
			    r->to_sync[i] ? CHANGE_FILE : CHANGE_NAME);
	}
	return any_failed && stop_check(err) == 0 ? 0 : result;
}

/* Returns 1 if the packs have the k'th link after all, 0 or -1. */
static int
search_for(struct group_work *g, size_t k, struct error *err)
{
	struct store *s = g->removal->base.store;
	const struct link link = { g->due->name, g->due->links[k].number };
	struct place place = { 0 };
	const struct record *record;
	const int result = survey_seek(&packs_of(s)->search, s->site,
	    g->removal->pool, link, 0, &place, err);

	g->packs[k] = place.pack;
	if (result != 0)
		return result == -1 ? -1 : 0;
	/* A dead one is only the work of a killed run, which may need a sync.
	 */
	if (!g->misled)
		g->misled =
		    packs_read_unlisted(s, link, place, &record, err) == 0;
	return 1;
}

static int
strike_unlisted(struct packs_removal *r, struct barrier *barrier,
    struct error *err)
{
	bool any = false;

	for (struct group_work *g = r->groups; g < r->groups + r->base.count;
	     g++)
		for (size_t k = 0; k < g->due->count; k++) {
			const int found = is_sought(&g->due->links[k]) ?
			    search_for(g, k, err) :
			    0;

			if (found == -1)
				return -1;
			any |= found == 1;
		}
	return any ? strike_packs(r, barrier, err) : 0;
}

static int
note_lowest(void *context, const struct entry *e, struct error *err)
{
	struct due_group *g = context;

	(void)err;
	if (due_goes(g, e->number))
		return 0;
	g->lowest = e->number;
	return STORE_STOP;
}

static int
copy_overview(void *context, size_t i, struct error *err)
{
	struct packs_removal *r = context;
	struct due_group *g = r->groups[i].due;
	struct pruning *pruning = &r->groups[i].pruning;

	if (!g->removed)
		return 0;
	g->lowest = UINT32_MAX;
	if (overview_each(r->pool, r->striking.site, g->name, 0, UINT32_MAX,
		note_lowest, g, err) == -1) {
		g->lowest = 0;
		due_fail(g, err);
	}
	/* Where nothing stays there is nothing to copy. */
	if (g->lowest == UINT32_MAX)
		pruning->copied = true;
	else if (r->base.state == LINK_EXPIRED || pruning_pays(pruning))
		pruning_copy(pruning);
	/* The low mark must not hide what overview has lost. */
	if (r->groups[i].misled)
		g->lowest = 0;
	return 0;
}

static int
remove_articles(struct store_removal *base, struct error *err)
{
	struct packs_removal *r = own(base);
	struct barrier *barrier = site_barrier(base->store->site);
	int result = 0;

	if (parallel_for(base->count, find_packs, r, err) == -1 ||
	    strike_packs(r, barrier, err) == -1 ||
	    strike_unlisted(r, barrier, err) == -1 ||
	    parallel_for(base->count, copy_overview, r, err) == -1)
		result = -1;
	for (size_t i = 0; i < base->count; i++)
		pruning_note(&r->groups[i].pruning, barrier);
	if (result == 0)
		result = barrier_wait(barrier, err);
	barrier_free(barrier);
	return result;
}

static void
unlist(struct store_removal *base, size_t i, struct barrier *barrier)
{
	struct packs_removal *r = own(base);
	struct group_work *g = &r->groups[i];
	struct error err;

	/* From now on, whatever a commit moves out of the pool is not due. */
	if (!r->pool_struck)
		r->pool_struck = strike_pool(&r->striking, barrier, &err) == 0;
	g->due->unlisted = r->pool_struck &&
	    ((g->pruning.copied &&
		 pruning_finish(&g->pruning, barrier, &err) == 0) ||
		strike_overview(base->store->site, g->due, barrier, &err) == 0);
	if (!g->due->unlisted)
		due_fail(g->due, &err);
}

static void
free_removal(struct store_removal *base)
{
	struct packs_removal *r = own(base);

	for (size_t i = 0; i < base->count; i++) {
		pruning_free(&r->groups[i].pruning);
		free(r->groups[i].packs);
	}
	free(r->groups);
	free(r->packs.v);
	free(r->struck);
	free(r->to_sync);
	table_free(&r->striking.due);
}

static int
discard_due(struct store *s, struct due_group *const *groups, size_t count,
    struct error *err)
{
	struct packs_removal r = { .base = {
				       s, groups, count, LINK_CANCELLED } };
	struct barrier *barrier = site_barrier(s->site);
	int result =
	    begin(&r.base, NULL, err) == 0 ? remove_articles(&r.base, err) : -1;

	for (size_t i = 0; i < count && result == 0; i++) {
		unlist(&r.base, i, barrier);
		if (groups[i]->fault != NULL) {
			*err = *groups[i]->fault;
			result = -1;
		}
	}
	if (result == 0)
		result = barrier_wait(barrier, err);
	barrier_free(barrier);
	free_removal(&r.base);
	return result;
}

int
packs_discard(struct store *s, const struct link *links, size_t count,
    struct error *err)
{
	struct removal due = { 0 };
	int result;

	for (size_t i = 0; i < count; i++)
		(void)removal_add(&due, links[i], 0);
	for (size_t i = 0; i < due.group_count; i++)
		(void)due_find(due.groups[i], 0);
	result = discard_due(s, due.groups, due.group_count, err);
	removal_free(&due);
	return result;
}

const struct removing packs_removing = {
	.size = sizeof(struct packs_removal),
	.begin = begin,
	.remove = remove_articles,
	.unlist = unlist,
	.free = free_removal,
	.seal = packs_seal,
	.tidy = packs_tidy,
};
