/*
 * view.c - reading a site with no lock.
 *
 * A commit notes in the journal what it will write before it writes it.  So we
 * read first and look at the journal afterwards: whatever we saw that a live
 * commit's notes do not name had been committed.
 */
#include "news/view/view.h"

#include <stdlib.h>
#include <string.h>

#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/commit/journal.h"
#include "news/commit/turn.h"
#include "news/history/refusal.h"
#include "news/site/disks.h"

#define MOST_GATHERED (32 * KIB)

/* Numbers that a live commit is using. */
struct run {
	struct slice group;
	uint32_t first, last;
	struct run *next_in_group, *next;
};

struct view {
	const struct site *site;
	enum store_use use;
	struct store *store;
	struct index *index;
	struct refusals refusals;
	struct active *active;
	bool active_outdated, marks_too_high;

	bool serving;
	uint64_t
	    findable; /* of history, as seen since the requests came; or 0 */

	struct journal_watch journal;
	unsigned changes;	 /* that we have seen in it */
	uint64_t history_length; /* before the live commit; else UINT64_MAX */
	struct table runs_by_group;
	struct run *runs;
	struct arena arena;
};

/* After a power cut, articles that were acknowledged may be in the journal
 * alone. */
static int
check_applied(const struct site *site, struct error *err)
{
	const int applied = journal_is_applied(site, err);

	if (applied != 0)
		return applied == -1 ? -1 : 0;
	if (site->ours)
		return turn_finish_pending(site, err);
	return error_set(err, ERROR_SYSTEM,
	    "%s/" JOURNAL_FILE
	    " has articles that are not filed yet; the site's owner must run rnews -U",
	    site->ctl.path);
}

static struct view
empty_view(const struct site *site, enum store_use use, struct store *store)
{
	store_trust_overview(store);
	return (struct view){ .site = site,
		.use = use,
		.store = store,
		.index = index_new(site),
		.history_length = UINT64_MAX };
}

struct view *
view_open(const struct site *site, enum store_use use, struct error *err)
{
	struct store *store =
	    disks_check(site, err) == 0 && check_applied(site, err) == 0 ?
	    store_open(site, use, err) :
	    NULL;
	struct view *v;

	if (store == NULL)
		return NULL;
	v = mem_alloc(1, sizeof *v);
	*v = empty_view(site, use, store);
	return v;
}

static void
forget_notes(struct view *v)
{
	v->history_length = UINT64_MAX;
	v->runs = NULL;
	table_free(&v->runs_by_group);
	arena_free(&v->arena);
}

static void
free_parts(struct view *v)
{
	forget_notes(v);
	file_drop(&v->journal.file);
	active_free(v->active);
	refusals_free(&v->refusals);
	index_free(v->index);
	store_close(v->store);
}

void
view_close(struct view *v)
{
	if (v != NULL)
		free_parts(v);
	free(v);
}

void
view_shrink(struct view *v)
{
	struct error ignored; /* the old store will meet the same trouble */
	struct store *store = store_open(v->site, v->use, &ignored);

	if (store == NULL) {
		view_close_files(v);
		return;
	}
	free_parts(v);
	*v = empty_view(v->site, v->use, store);
}

void
view_new_requests(struct view *v)
{
	store_new_requests(v->store);
	v->serving = true;
	v->findable = 0;
}

void
view_close_files(struct view *v)
{
	store_close_files(v->store);
}

static int
take_note(void *context, const struct note *note, struct error *err)
{
	struct view *v = context;
	struct run *run, *first;

	(void)err;
	if (note->kind == JOURNAL_HISTORY && note->offset < v->history_length)
		v->history_length = note->offset;
	if (note->kind != JOURNAL_LINKS)
		return 0;
	run = arena_alloc(&v->arena, sizeof *run);
	*run = (struct run){ arena_copy(&v->arena, note->name), note->first,
		note->last, NULL, v->runs };
	v->runs = run;
	if ((first = table_add(&v->runs_by_group, run->group, run)) != NULL) {
		run->next_in_group = first->next_in_group;
		first->next_in_group = run;
	}
	v->marks_too_high = true;
	return 0;
}

static int
read_journal(struct view *v, struct error *err)
{
	const int changed = journal_look(&v->journal, v->site, err);

	if (changed == 1) {
		forget_notes(v);
		v->changes++;
		/* Its time cannot tell of commits that come close together. */
		v->active_outdated = true;
	}
	return changed == -1 ?
	    -1 :
	    journal_new_notes(&v->journal, take_note, v, err);
}

static bool
is_uncommitted(const struct view *v, struct link link)
{
	const struct run *run = table_get(&v->runs_by_group, link.group);

	while (run != NULL &&
	    (link.number < run->first || link.number > run->last))
		run = run->next_in_group;
	return run != NULL;
}

/* At a replica, numbers are left out between the runs of one commit. */
static void
lower_mark(const struct view *v, struct group *g, const struct run *run)
{
	if (g->high < run->first ||
	    (g->high > run->last && !conf_is_replica(&v->site->conf)))
		return;
	g->high = run->first - 1;
	if (g->low > run->first)
		g->low = run->first;
}

/* The newest run comes first, so a mark falls through them all. */
static void
lower_marks(struct view *v)
{
	for (const struct run *run = v->runs; run != NULL; run = run->next) {
		struct group *g = active_find(v->active, run->group);

		if (g != NULL)
			lower_mark(v, g, run);
	}
	v->marks_too_high = false;
}

int
view_settle_marks(struct view *v, struct group *g, struct error *err)
{
	const struct run *run;

	if (read_journal(v, err) == -1)
		return -1;
	for (run = table_get(&v->runs_by_group, g->name); run != NULL;
	     run = run->next_in_group)
		if (g->high >= run->first)
			g->high = run->first - 1;
	return journal_confirm(&v->journal, err);
}

const struct active *
view_active(struct view *v, struct error *err)
{
	if (site_check_unmoved(v->site, err) == -1 ||
	    read_journal(v, err) == -1)
		return NULL;
	if (v->active == NULL || v->active_outdated ||
	    !active_is_current(v->active)) {
		active_free(v->active);
		v->active_outdated = false;
		v->marks_too_high = true;
		if ((v->active = active_load(&v->site->ctl, err)) == NULL ||
		    read_journal(v, err) == -1)
			return NULL;
	}
	if (v->marks_too_high)
		lower_marks(v);
	return v->active;
}

int
view_history_length(struct view *v, uint64_t *length, struct error *err)
{
	if (history_length(v->site, length, err) == -1 ||
	    read_journal(v, err) == -1)
		return -1;
	if (*length > v->history_length)
		*length = v->history_length;
	return 0;
}

int
view_history(struct view *v, uint64_t from, uint64_t to, history_visit *visit,
    void *context, struct error *err)
{
	uint64_t length;

	if (view_history_length(v, &length, err) == -1)
		return -1;
	return history_each(v->site, from, to < length ? to : length, visit,
	    context, err);
}

int
view_find(struct view *v, struct slice id, struct index_hit *hit,
    struct error *err)
{
	uint64_t length;
	int found;

	if (v->findable > 0 &&
	    (found = index_look(v->index, v->findable, id, hit, err)) != 0)
		return found;
	if (view_history_length(v, &length, err) == -1)
		return -1;
	v->findable = v->serving ? length : 0;
	found = index_look(v->index, length, id, hit, err);
	return found == 0 ? site_check_unmoved(v->site, err) : found;
}

int
view_refuses(struct view *v, struct slice id, bool import, struct error *err)
{
	struct index_hit hit;
	enum refusal refusal;

	v->refusals.index = v->index;
	if (view_history_length(v, &v->refusals.length, err) == -1 ||
	    refusals_update(&v->refusals, v->site, NULL, err) == -1)
		return -1;
	refusal = refusal_of(&v->refusals, id, import, &hit, err);
	return refusal == REFUSAL_TROUBLE ? -1 : refusal != REFUSAL_NONE;
}

int
view_has_for_good(struct view *v, struct slice id, struct error *err)
{
	const int found = view_refuses(v, id, false, err);

	return found == 1 && journal_confirm(&v->journal, err) == -1 ? -1 :
								       found;
}

int
view_read(struct view *v, struct link link, size_t most, struct buf *text,
    struct error *err)
{
	const unsigned before = v->changes;
	const int result = store_read(v->store, link, most, text, err);

	if (result != 0 || store_was_vouched(v->store))
		return result;
	if (read_journal(v, err) == -1)
		return -1;
	if (v->changes == before && v->runs == NULL)
		store_vouch(v->store);
	if (is_uncommitted(v, link))
		return FILE_ABSENT;
	/* A commit that has just ended may have been half way through it. */
	return v->changes != before ?
	    store_read(v->store, link, most, text, err) :
	    0;
}

/* The links come from a line that we have shown, so they are committed. */
int
view_read_any(struct view *v, struct slice links, size_t most, struct buf *text,
    struct error *err)
{
	return store_read_any(v->store, links, most, text, err);
}

void
view_check_listed(struct view *v, struct link link)
{
	store_check_listed(v->store, link);
}

/* Lines that have been read, and wait for a look at the journal. */
struct listing {
	struct view *view;
	struct slice group;
	overview_visit *visit;
	void *context;
	struct buf lines;
	size_t enough; /* it starts small, for those who stop at the first */
};

static int
pass_on(struct listing *l, struct error *err)
{
	struct slice rest = buf_slice(&l->lines);
	int result = rest.len > 0 ? read_journal(l->view, err) : 0;

	l->lines.len = 0;
	while (result == 0 && rest.len > 0) {
		struct link link = { l->group, 0 };
		struct slice fields;

		memcpy(&link.number, rest.p, sizeof link.number);
		rest = slice_from(rest, sizeof link.number);
		fields = slice_line(&rest);
		if (!is_uncommitted(l->view, link))
			result = l->visit(l->context, link.number, fields, err);
	}
	return result;
}

static int
gather(void *context, uint32_t number, struct slice fields, struct error *err)
{
	struct listing *l = context;

	buf_add(&l->lines,
	    (struct slice){ (const char *)&number, sizeof number });
	buf_add(&l->lines, fields);
	if (l->lines.len < l->enough)
		return 0;
	if (l->enough < MOST_GATHERED)
		l->enough = 2 * l->lines.len;
	return pass_on(l, err);
}

int
view_overview(struct view *v, struct slice group, uint32_t first, uint32_t last,
    overview_visit *visit, void *context, struct error *err)
{
	struct listing l = {
		.view = v, .group = group, .visit = visit, .context = context
	};
	int result =
	    store_overview(v->store, group, first, last, gather, &l, err);

	if (result == 0)
		result = pass_on(&l, err);
	buf_free(&l.lines);
	return result == -1 ? -1 : 0;
}
