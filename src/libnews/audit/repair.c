/*
 * repair.c - putting right what an audit found.
 *
 * There is no journal.  Each step is durable before the next, and none destroys
 * the evidence that a later one acts on.  So a broken file is first emptied,
 * and removed only when history has forgotten it: had it gone sooner, its ID
 * would be kept as expired; left as it was, it could be adopted as whole.
 */
#include "repair.h"

#include <stdlib.h>

#include "news/base/stop.h"
#include "news/format/batch.h"
#include "news/incoming/bad.h"
#include "news/site/clock.h"

/* The count line has the proper size, so rnews would know a stump for one. */
static int
keep_file(struct bad *bad, const struct broken *broken, struct slice text,
    struct error *err)
{
	struct bad_part part = { .bad = bad };
	struct buf count = { 0 }, reason = { 0 };

	int result = 0;

	batch_add_count(&count,
	    broken->size > text.len ? broken->size : text.len);
	link_format(&reason, broken->link, '/');
	buf_printf(&reason, " %s" WHY_FROM_SPOOL, broken->reason);

	if (bad_write(&part, buf_slice(&count), err) == -1 ||
	    bad_write(&part, text, err) == -1 ||
	    bad_explain(&part, slice_of(""), buf_string(&reason), err) == -1)
		result = -1;

	buf_free(&count);
	buf_free(&reason);
	return bad_finish(&part, result, err);
}

static int
set_aside(const struct repair *r, struct bad *bad, const struct broken *broken,
    struct error *err)
{
	struct buf text = { 0 };
	int result =
	    store_read(r->inv->store, broken->link, SIZE_MAX, &text, err);

	if (result == 0 && text.len > 0) {
		result = keep_file(bad, broken, buf_slice(&text), err);
		r->tally->set_aside++;
	}
	buf_free(&text);
	return result == -1 ? -1 : 0;
}

static struct held *
held_at(struct inventory *inv, struct link link)
{
	return held_find(inventory_group(inv, link.group), link.number);
}

/* Replace a broken file by its twin's text, or else by nothing. */
static int
replace_broken(const struct repair *r, const struct broken *broken,
    struct error *err)
{
	struct buf text = { 0 };
	int result = broken->twin.number == 0 ?
	    FILE_ABSENT :
	    store_read(r->inv->store, broken->twin, SIZE_MAX, &text, err);

	if (result == 0) {
		held_at(r->inv, broken->link)->state = HELD_WHOLE;
		r->tally->restored++;
	}
	if (result != -1)
		result = r->inv->repairing->replace != NULL ?
		    r->inv->repairing->replace(r->inv->store, broken->link,
			buf_slice(&text), err) :
		    0;
	buf_free(&text);
	return result;
}

static int
replace_all_broken(const struct repair *r, struct error *err)
{
	struct bad *bad = bad_new(r->inv->site);
	int result = 0;

	for (size_t i = 0; i < r->inv->broken_count && result == 0; i++)
		if (stop_check(err) == -1 ||
		    set_aside(r, bad, &r->inv->broken[i], err) == -1 ||
		    replace_broken(r, &r->inv->broken[i], err) == -1)
			result = -1;
	bad_free(bad);
	return result;
}

static int
rebuild_overviews(const struct repair *r, bool anew, struct error *err)
{
	const struct inventory *inv = r->inv;
	struct slice *stale = mem_alloc(inv->group_count, sizeof *stale);
	size_t count = 0;
	int result = 0;

	for (size_t i = 0; i < inv->group_count; i++) {
		struct held_group *s = inv->groups[i];

		for (size_t k = 0; anew && !s->stale && k < s->count; k++)
			s->stale = held_stays(&s->held[k]);
		if (s->stale)
			stale[count++] = s->name;
	}
	r->tally->overviews = count;
	if (count > 0)
		result = inv->repairing->rebuild_overviews(inv->store, stale,
		    count, err);
	free(stale);
	return result;
}

static int
set_marks(const struct repair *r, struct active *active,
    struct barrier *barrier, struct error *err)
{
	struct group *g;
	size_t cursor = 0;

	while ((g = active_next(active, &cursor)) != NULL) {
		const struct held_group *s =
		    table_get(&r->inv->by_name, g->name);

		/* The inventory lacks some of its articles. */
		if (s != NULL && s->filed_since)
			continue;
		if (s != NULL)
			active_raise_high(active, g, s->top);
		active_set_low(active, g, held_low(s, g->high));
	}
	if (active_save(active, barrier, err) == -1)
		return -1;
	return barrier_wait(barrier, err);
}

static int
remove_broken(const struct repair *r, struct error *err)
{
	struct link *links = mem_alloc(r->inv->broken_count + 1, sizeof *links);
	size_t count = 0;
	int result = 0;

	for (size_t i = 0; i < r->inv->broken_count; i++)
		if (held_at(r->inv, r->inv->broken[i].link)->state ==
		    HELD_BROKEN)
			links[count++] = r->inv->broken[i].link;
	if (count > 0)
		result = r->inv->repairing->discard(r->inv->store, links, count,
		    err);
	free(links);
	return result;
}

static int
keep_damage(void *context, const struct store_damage *d, struct error *err)
{
	const struct repair *r = context;
	struct bad_part part = { .bad = bad_new(r->inv->site) };
	struct buf reason = { 0 };
	int result = 0;

	buf_printf(&reason, "%s: %s, and was taken out", d->file, d->what);
	if (d->text.len > 0 &&
	    (bad_write(&part, d->text, err) == -1 ||
		bad_explain(&part, slice_of(""), buf_string(&reason), err) ==
		    -1))
		result = -1;
	r->tally->set_aside += d->text.len > 0;
	result = bad_finish(&part, result, err);
	bad_free(part.bad);
	buf_free(&reason);
	return result;
}

static int
drop_damage(struct repair r, struct error *err)
{
	if (!r.inv->damaged)
		return 0;
	if (r.inv->repairing->each_damage(r.inv->store, keep_damage, &r, err) ==
	    -1)
		return -1;
	return r.inv->repairing->drop_damage(r.inv->store, err);
}

static bool
history_is_wrong(const struct repair *r)
{
	for (enum damage kind = 0; kind < DAMAGE_COUNT; kind++)
		if (r->tally->damage[kind] > 0 && kind != DAMAGE_STORE &&
		    kind != DAMAGE_OVERVIEW && kind != DAMAGE_HIGH_MARK &&
		    kind != DAMAGE_LOW_MARK)
			return true;
	return false;
}

static int
repair_history(const struct repair *r, struct error *err)
{
	struct newhistory *h = repair_draft_history(r, err);
	const int result = h != NULL ?
	    newhistory_install(h, r->turn, r->history->length, err) :
	    -1;

	newhistory_free(h);
	return result;
}

/* A run that was killed may not have synced what history is about to say. */
static void
note_store(const struct inventory *inv, struct barrier *barrier)
{
	for (size_t i = 0; i < inv->group_count; i++)
		if (inv->groups[i]->stale)
			inv->repairing->note(inv->store,
			    (struct link){ inv->groups[i]->name, 1 }, false,
			    barrier);
	for (size_t i = 0; i < inv->stray_count; i++)
		inv->repairing->note(inv->store,
		    (struct link){ inv->groups[inv->strays[i].group]->name,
			inv->strays[i].number },
		    true, barrier);
}

int
repair_all(const struct repair *r, struct active *active, bool anew,
    struct error *err)
{
	struct barrier *barrier = site_barrier(r->inv->site);
	int result = 0;

	note_store(r->inv, barrier);
	if (clock_accept(r->inv->site, err) == -1 ||
	    replace_all_broken(r, err) == -1 ||
	    set_marks(r, active, barrier, err) == -1 ||
	    rebuild_overviews(r, anew, err) == -1 ||
	    ((anew || history_is_wrong(r)) && repair_history(r, err) == -1) ||
	    drop_damage(*r, err) == -1 || remove_broken(r, err) == -1)
		result = -1;
	barrier_free(barrier);
	return result;
}

int
repair_renew(const struct repair *r, struct active *active,
    struct newhistory *history, struct error *err)
{
	struct inventory *inv = r->inv;
	struct barrier *barrier = site_barrier(inv->site);
	int result = 0;

	/* Overview must list what has been filed since the store was opened. */
	store_close(inv->store);
	if ((inv->store = store_open(inv->site, STORE_CHECKING, err)) == NULL ||
	    clock_accept(inv->site, err) == -1 ||
	    set_marks(r, active, barrier, err) == -1 ||
	    rebuild_overviews(r, true, err) == -1 ||
	    newhistory_install(history, r->turn, r->history->length, err) == -1)
		result = -1;
	barrier_free(barrier);
	return result;
}
