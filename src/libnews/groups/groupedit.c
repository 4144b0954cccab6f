/* groupedit.c - making, changing and removing groups. */
#include "news/groups/groupedit.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "news/base/draft.h"
#include "news/base/stream.h"
#include "news/base/table.h"
#include "news/format/grouplist.h"
#include "news/site/statefile.h"
#include "news/store/store.h"

/* Its line there says how many numbers to skip.  No group has this name. */
#define SKIPPED "all"

static const struct state_format removed_format = { "#tidings-removed", 1,
	STATE_EDITED, NULL };

/* New lines for a file of "group ..." lines.  An empty line removes. */
struct edits {
	const char *file;
	const struct state_format *format; /* NULL for those of C News */
	struct table by_group;
	struct edit {
		struct slice group, line;
	} * *v;
	size_t count, room;
};

struct groupedit {
	const struct turn *turn;
	const struct site *site;
	struct store *store;
	struct active *active;
	struct edits times, descriptions, removed;
	struct table old_highs; /* from active.removed, once it is needed */
	bool read_old_highs;
	struct buf line;
	struct arena arena;
};

struct groupedit *
groupedit_open(const struct turn *turn, struct active *active,
    struct error *err)
{
	struct store *store = store_open(turn->site, STORE_ANY_ORDER, err);
	struct groupedit *ge;

	if (store == NULL)
		return NULL;
	ge = mem_alloc(1, sizeof *ge);
	ge->turn = turn;
	ge->site = turn->site;
	ge->store = store;
	ge->active = active;
	ge->times = (struct edits){ .file = TIMES_FILE };
	ge->descriptions = (struct edits){ .file = DESCRIPTIONS_FILE };
	ge->removed = (struct edits){ .file = "active.removed",
		.format = &removed_format };
	return ge;
}

static void
edits_clear(struct edits *e)
{
	table_free(&e->by_group);
	free(e->v);
	*e = (struct edits){ .file = e->file, .format = e->format };
}

void
groupedit_close(struct groupedit *ge)
{
	if (ge == NULL)
		return;
	store_close(ge->store);
	edits_clear(&ge->times);
	edits_clear(&ge->descriptions);
	edits_clear(&ge->removed);
	table_free(&ge->old_highs);
	buf_free(&ge->line);
	arena_free(&ge->arena);
	free(ge);
}

/* Make ge->line the group's line in one of the files, and empty it. */
static void
edit(struct groupedit *ge, struct edits *e, struct slice group)
{
	struct edit *edit = table_get(&e->by_group, group);

	if (edit == NULL) {
		edit = arena_alloc(&ge->arena, sizeof *edit);
		edit->group = arena_copy(&ge->arena, group);
		(void)table_add(&e->by_group, edit->group, edit);
		e->v =
		    mem_grow(e->v, e->count, &e->room, sizeof(struct edit *));
		e->v[e->count++] = edit;
	}
	edit->line = arena_copy(&ge->arena, buf_slice(&ge->line));
	ge->line.len = 0;
}

static int
read_old_high(void *context, struct slice line, unsigned number,
    struct error *err)
{
	struct groupedit *ge = context;
	struct slice group = slice_word(&line);
	uint64_t *high = arena_alloc(&ge->arena, sizeof *high);

	(void)number;
	(void)err;
	if (slice_number(slice_word(&line), NUMBER_MAX, high))
		(void)table_add(&ge->old_highs, arena_copy(&ge->arena, group),
		    high);
	return 0;
}

static int
load_old_highs(struct groupedit *ge, struct error *err)
{
	if (!ge->read_old_highs &&
	    state_each_line(&removed_format, &ge->site->ctl, ge->removed.file,
		read_old_high, ge, err) == -1)
		return -1;
	ge->read_old_highs = true;
	return 0;
}

static uint64_t
old_high(const struct groupedit *ge, struct slice name)
{
	const uint64_t *high = table_get(&ge->old_highs, name);

	return high != NULL ? *high : 0;
}

/* The marks that a group of this name has, by the numbers that it once used. */
static int
old_marks(struct groupedit *ge, struct slice name, uint32_t *high,
    uint32_t *low, struct error *err)
{
	struct numbers files = { 0 };
	uint64_t old;
	int result;

	if (load_old_highs(ge, err) == -1)
		return -1;
	old = old_high(ge, name) + old_high(ge, slice_of(SKIPPED));
	*high = old < NUMBER_MAX ? (uint32_t)old : NUMBER_MAX;
	result = store_numbers(ge->store, name, &files, err);
	if (files.count > 0 && files.v[files.count - 1] > *high)
		*high = files.v[files.count - 1];
	*low = files.count > 0 ? files.v[0] : *high + 1;
	free(files.v);
	return result;
}

struct group *
groupedit_add(struct groupedit *ge, struct slice name, struct slice flag,
    struct slice creator, struct error *err)
{
	struct group *g;
	uint32_t high = 0, low = 1;

	/*
	 * slrn will not start if a group that it reads has no directory.  But
	 * alt.2600 must do without until article 2600 of alt has expired.
	 */
	if ((old_marks(ge, name, &high, &low, err) == -1 ||
		store_make_group(ge->store, name, err) == -1) &&
	    err->cause != ENOTDIR)
		return NULL;
	if (creator.len > 0)
		groupedit_date(ge, name, time(NULL), creator);
	g = active_add(ge->active, name, flag, high);
	active_set_low(ge->active, g, low);
	return g;
}

void
groupedit_remove(struct groupedit *ge, struct group *g)
{
	edit(ge, &ge->times, g->name);
	edit(ge, &ge->descriptions, g->name);
	buf_printf(&ge->line, "%.*s %lu", SLICE_ARGS(g->name),
	    (unsigned long)g->high);
	edit(ge, &ge->removed, g->name);
	active_remove(ge->active, g);
}

int
groupedit_skip(struct groupedit *ge, uint64_t count, struct error *err)
{
	const struct slice all = slice_of(SKIPPED);
	size_t cursor = 0;
	struct group *g;

	while ((g = active_next(ge->active, &cursor)) != NULL) {
		if (count >= NUMBER_MAX - g->high)
			return error_set(err, ERROR_DATA,
			    "group %.*s has too few numbers left to skip %" PRIu64,
			    SLICE_ARGS(g->name), count);
		if (g->low > g->high)
			active_set_low(ge->active, g,
			    g->high + (uint32_t)count + 1);
		active_raise_high(ge->active, g, g->high + (uint32_t)count);
	}
	if (load_old_highs(ge, err) == -1)
		return -1;
	buf_printf(&ge->line, SKIPPED " %" PRIu64, old_high(ge, all) + count);
	edit(ge, &ge->removed, all);
	return 0;
}

void
groupedit_date(struct groupedit *ge, struct slice name, int64_t made,
    struct slice creator)
{
	buf_printf(&ge->line, "%.*s %lld ", SLICE_ARGS(name), (long long)made);
	buf_add_printable(&ge->line, creator);
	edit(ge, &ge->times, name);
}

void
groupedit_describe(struct groupedit *ge, struct slice name, struct slice text)
{
	if (text.len > 0)
		(void)grouplist_describe(&ge->line, name, text);
	edit(ge, &ge->descriptions, name);
}

static int
apply_edits(const struct site *site, struct edits *e, struct error *err)
{
	struct buf old = { 0 }, text = { 0 };
	struct slice rest;
	int result;

	if (e->count == 0)
		return 0;
	result = file_load(&site->ctl, e->file, &old, err);
	if (old.len == 0 && e->format != NULL) {
		state_heading(&text, e->format);
		buf_add_char(&text, '\n');
	} else if (result == 0 && e->format != NULL) {
		result = state_check(e->format, e->file,
		    &(struct slice){ old.p, old.len }, err);
	}
	for (rest = buf_slice(&old); rest.len > 0;) {
		struct slice line = settings_take_line(&rest), words = line;

		if (table_get(&e->by_group, slice_word(&words)) == NULL) {
			buf_add(&text, line);
			buf_add_char(&text, '\n');
		}
	}
	for (size_t i = 0; i < e->count; i++)
		if (e->v[i]->line.len > 0) {
			buf_add(&text, e->v[i]->line);
			buf_add_char(&text, '\n');
		}
	if (result != -1 && !slice_equal(buf_slice(&old), buf_slice(&text)))
		result =
		    file_replace(&site->ctl, e->file, buf_slice(&text), err);
	else if (result == 0)
		result = site_sync_names(site, err);
	buf_free(&old);
	buf_free(&text);
	return result == -1 ? -1 : 0;
}

int
groupedit_save(struct groupedit *ge, struct error *err)
{
	struct barrier *barrier = site_barrier(ge->site);
	int result = 0;

	/* Active is last, since it decides whether the change is made again. */
	if (apply_edits(ge->site, &ge->removed, err) == -1 ||
	    apply_edits(ge->site, &ge->descriptions, err) == -1 ||
	    apply_edits(ge->site, &ge->times, err) == -1 ||
	    active_save(ge->active, barrier, err) == -1 ||
	    barrier_wait(barrier, err) == -1)
		result = -1;
	barrier_free(barrier);
	for (size_t i = 0; i < ge->removed.count && result == 0; i++)
		if (!slice_is(ge->removed.v[i]->group, SKIPPED) &&
		    active_find(ge->active, ge->removed.v[i]->group) == NULL)
			result = store_retire_group(ge->store, ge->turn,
			    ge->removed.v[i]->group, err);
	edits_clear(&ge->removed);
	edits_clear(&ge->descriptions);
	edits_clear(&ge->times);
	return result;
}
