/* groupedit.c - making, changing and removing groups. */
#include "news/groups/groupedit.h"

#include <stdlib.h>
#include <time.h>

#include "news/base/draft.h"
#include "news/base/stream.h"
#include "news/base/table.h"
#include "news/commit/turn.h"
#include "news/store/files/overview.h"
#include "news/store/files/spool.h"

#define REMOVED_FORMAT "#tidings-removed 1\n"

/* New lines for a file of "group ..." lines.  An empty line removes. */
struct edits {
	const char *file;
	const char *header; /* what a new file starts with */
	struct table by_group;
	struct edit {
		struct slice group, line;
	} * *v;
	size_t count, room;
};

struct roster {
	struct site *site;
	struct active *active;
	struct edits times, descriptions, removed;
	struct table old_highs; /* from active.removed, once it is needed */
	bool read_old_highs, unsaved;
	struct buf line;
	struct arena arena;
};

struct roster *
roster_open(struct site *site, struct error *err)
{
	struct active *active = turn_active(site, err);
	struct roster *r;

	if (active == NULL)
		return NULL;
	r = mem_alloc(1, sizeof *r);
	r->site = site;
	r->active = active;
	r->times = (struct edits){ .file = "active.times", .header = "" };
	r->descriptions = (struct edits){ .file = "newsgroups", .header = "" };
	r->removed = (struct edits){ .file = "active.removed",
		.header = REMOVED_FORMAT };
	return r;
}

static void
edits_clear(struct edits *e)
{
	table_free(&e->by_group);
	free(e->v);
	*e = (struct edits){ .file = e->file, .header = e->header };
}

void
roster_close(struct roster *r)
{
	if (r == NULL)
		return;
	if (r->unsaved)
		turn_forget_active(r->site);
	edits_clear(&r->times);
	edits_clear(&r->descriptions);
	edits_clear(&r->removed);
	table_free(&r->old_highs);
	buf_free(&r->line);
	arena_free(&r->arena);
	free(r);
}

/* Make r->line the group's line in one of the files, and empty it. */
static void
edit(struct roster *r, struct edits *e, struct slice group)
{
	struct edit *edit = table_get(&e->by_group, group);

	if (edit == NULL) {
		edit = arena_alloc(&r->arena, sizeof *edit);
		edit->group = arena_copy(&r->arena, group);
		(void)table_add(&e->by_group, edit->group, edit);
		e->v =
		    mem_grow(e->v, e->count, &e->room, sizeof(struct edit *));
		e->v[e->count++] = edit;
	}
	edit->line = arena_copy(&r->arena, buf_slice(&r->line));
	r->line.len = 0;
	r->unsaved = true;
}

static int
read_old_high(void *context, struct slice line, struct error *err)
{
	struct roster *r = context;
	struct slice group = slice_word(&line);
	uint64_t *high = arena_alloc(&r->arena, sizeof *high);

	(void)err;
	if (slice_number(slice_word(&line), NUMBER_MAX, high))
		(void)table_add(&r->old_highs, arena_copy(&r->arena, group),
		    high);
	return 0;
}

/* The marks that a group of this name has, by the numbers that it once used. */
static int
old_marks(struct roster *r, struct slice name, uint32_t *high, uint32_t *low,
    struct error *err)
{
	struct numbers files = { 0 };
	const uint64_t *old;
	int result;

	if (!r->read_old_highs &&
	    file_each_line(&r->site->ctl, r->removed.file, read_old_high, r,
		err) == -1)
		return -1;
	r->read_old_highs = true;
	old = table_get(&r->old_highs, name);
	*high = old != NULL ? (uint32_t)*old : 0;
	result = spool_numbers(r->site, name, &files, err);
	if (files.count > 0 && files.v[files.count - 1] > *high)
		*high = files.v[files.count - 1];
	*low = files.count > 0 ? files.v[0] : *high + 1;
	free(files.v);
	return result;
}

struct group *
roster_add(struct roster *r, struct slice name, struct slice flag,
    struct slice creator, struct error *err)
{
	struct group *g;
	uint32_t high, low;

	/* slrn will not start if a group that it reads has no directory. */
	if (old_marks(r, name, &high, &low, err) == -1 ||
	    spool_make_group(r->site, name, err) == -1)
		return NULL;
	if (creator.len > 0) {
		buf_printf(&r->line, "%.*s %lld ", SLICE_ARGS(name),
		    (long long)time(NULL));
		buf_add_printable(&r->line, creator);
		edit(r, &r->times, name);
	}
	r->unsaved = true;
	g = active_add(r->active, name, flag, high);
	active_set_low(r->active, g, low);
	return g;
}

void
roster_remove(struct roster *r, struct group *g)
{
	edit(r, &r->times, g->name);
	edit(r, &r->descriptions, g->name);
	buf_printf(&r->line, "%.*s %lu", SLICE_ARGS(g->name),
	    (unsigned long)g->high);
	edit(r, &r->removed, g->name);
	active_remove(r->active, g);
}

void
roster_describe(struct roster *r, struct slice name, struct slice text)
{
	if (text.len > 0) {
		buf_add(&r->line, name);
		buf_add_char(&r->line, '\t');
		/* Not made printable: descriptions come in every charset. */
		for (size_t i = 0; i < text.len; i++)
			buf_add_char(&r->line,
			    (char)(is_control(text.p[i]) ? ' ' : text.p[i]));
	}
	edit(r, &r->descriptions, name);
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
	if (old.len == 0)
		buf_add_string(&text, e->header);
	for (rest = buf_slice(&old); rest.len > 0;) {
		struct slice line = slice_cut(&rest, '\n'), words = line;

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
	else if (result == 0) /* a killed run may have renamed, not synced */
		result = dir_sync(&site->ctl, err);
	buf_free(&old);
	buf_free(&text);
	return result == -1 ? -1 : 0;
}

int
roster_save(struct roster *r, struct error *err)
{
	struct barrier *barrier = site_barrier(r->site);
	int result = 0;

	/* Active is last, since it decides whether the change is made again. */
	if (apply_edits(r->site, &r->removed, err) == -1 ||
	    apply_edits(r->site, &r->descriptions, err) == -1 ||
	    apply_edits(r->site, &r->times, err) == -1 ||
	    active_save(r->active, barrier, err) == -1 ||
	    barrier_wait(barrier, err) == -1)
		result = -1;
	barrier_free(barrier);
	for (size_t i = 0; i < r->removed.count && result == 0; i++)
		if (active_find(r->active, r->removed.v[i]->group) == NULL)
			result = overview_retire(r->site,
			    r->removed.v[i]->group, err);
	edits_clear(&r->removed);
	edits_clear(&r->descriptions);
	edits_clear(&r->times);
	r->unsaved = result == -1;
	return result;
}
