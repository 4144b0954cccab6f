/*
 * lift.c - undoing a takedown.
 *
 * History forgets the ID first.  The list still refuses it then, so a run that
 * is killed has let nothing in, and the same command finishes the work.
 */
#include "lift.h"

#include <stdlib.h>

#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/history/history.h"
#include "news/history/index.h"
#include "news/history/takedowns.h"
#include "news/removal/oldlists.h"
#include "news/site/log.h"
#include "takedown.h"

struct lifting {
	const struct site *site;
	struct id_list ids; /* those that were taken down */
	uint64_t *sizes;    /* for each of them */
	uint64_t *lines;    /* the offsets of those to be forgotten */
	size_t line_count;
	struct log log;
};

static int
choose(struct lifting *l, const struct id_list *given, struct error *err)
{
	struct takedowns listed = { 0 };
	int result = takedowns_update(&listed, l->site, NULL, err);

	for (size_t i = 0; i < given->count && result != -1; i++)
		if ((result = takedowns_has(&listed, given->v[i], err)) == 1)
			(void)id_list_add(&l->ids, given->v[i]);
		else if (result == 0)
			program_warn("%.*s was not taken down",
			    SLICE_ARGS(given->v[i]));
	takedowns_free(&listed);
	return result;
}

/* A line with a live link stays: that takedown did not get so far. */
static int
look_up(struct lifting *l, struct error *err)
{
	struct index *index = index_new(l->site);
	struct turn *turn = turn_begin_filing(l->site, err);
	int result = turn != NULL ? index_update(index, turn, err) : -1;
	struct index_hit hit;

	for (size_t i = 0; i < l->ids.count && result != -1; i++) {
		result = index_find(index, turn, l->ids.v[i], &hit, err);
		if (result == 1 && !histline_has(&hit.entry, LINK_LIVE)) {
			l->lines[l->line_count++] = hit.offset;
			l->sizes[i] = hit.entry.size;
		}
		log_add(&l->log, slice_of(l->site->name), LOG_CONTROL,
		    l->ids.v[i], slice_of("takedown undone by the admin"));
	}
	turn_end(turn);
	index_free(index);
	return result;
}

int
lift_takedowns(const struct expire_lock *lock, const struct id_list *ids,
    bool verbose, struct error *err)
{
	struct lifting l = { .site = lock->site,
		.sizes = mem_alloc(ids->count + 1, sizeof *l.sizes),
		.lines = mem_alloc(ids->count + 1, sizeof *l.lines) };
	int result = choose(&l, ids, err) == -1 ? -1 : 0;

	if (result == 0 && l.ids.count > 0 &&
	    (oldlists_move(l.site, err) == -1 || look_up(&l, err) == -1 ||
		history_strike(lock, l.lines, l.line_count, LINK_EXPIRED,
		    err) == -1 ||
		takedowns_lift(lock, &l.ids, l.sizes, err) == -1 ||
		log_flush(&l.log, l.site, err) == -1))
		result = -1;
	for (size_t i = 0; i < l.ids.count && result == 0 && verbose; i++)
		program_print("%.*s may come again", SLICE_ARGS(l.ids.v[i]));
	if (result == 0 && l.ids.count < ids->count)
		result = UNKNOWN_ID;
	id_list_free(&l.ids);
	log_free(&l.log);
	free(l.sizes);
	free(l.lines);
	return result;
}
