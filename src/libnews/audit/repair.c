/*
 * repair.c - putting right what an audit found.
 *
 * There is no journal.  Each step is durable before the next, and none destroys
 * the evidence that a later one acts on.  So a ruined file is first emptied,
 * and removed only when history has forgotten it: had it gone sooner, its ID
 * would be kept as expired; left as it was, it could be adopted as whole.
 */
#include "auditing.h"
#include "news/base/parallel.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/commit/journal.h"
#include "news/format/batch.h"
#include "news/incoming/bad.h"
#include "news/store/files/overview.h"
#include "news/store/files/spool.h"

/* These bound the room that drafts of overview take at once. */
#define ROUND_GROUPS 512
#define ROUND_FILES 100000

/* The count line has the proper size, so rnews would know a stump for one. */
static int
keep_file(struct bad *bad, const struct ruin *ruin, const struct file *f,
    uint64_t size, struct error *err)
{
	struct bad_part part = { .bad = bad };
	struct buf count = { 0 }, reason = { 0 };
	struct stream s;
	int result = 0;

	batch_add_count(&count, ruin->size > size ? ruin->size : size);
	link_format(&reason, ruin->link, '/');
	buf_printf(&reason, " %s, and was taken out of the spool",
	    ruin->reason);
	stream_from_range(&s, f, 0, size);
	if (bad_write(&part, buf_slice(&count), err) == -1 ||
	    bad_copy(&part, &s, size, err) == -1 ||
	    bad_explain(&part, slice_of(""), buf_string(&reason), err) == -1)
		result = -1;
	stream_free(&s);
	buf_free(&count);
	buf_free(&reason);
	return bad_finish(&part, result, err);
}

static int
set_aside(struct audit *a, struct bad *bad, const struct ruin *ruin,
    struct error *err)
{
	struct spool_name n;
	struct file f;
	uint64_t size;
	int result = spool_open(a->site, slice_of(spool_name(&n, ruin->link)),
	    &f, &size, err);

	if (result == 0 && size > 0) {
		result = keep_file(bad, ruin, &f, size, err);
		a->tally.set_aside++;
	}
	file_drop(&f);
	return result == -1 ? -1 : 0;
}

static struct holding *
holding_of(struct audit *a, struct link link)
{
	return shelf_find(audit_shelf(a, link.group), link.number);
}

/* Replace a ruined file by its twin's text, or else by nothing. */
static int
replace_ruin(struct audit *a, const struct ruin *ruin, struct error *err)
{
	struct buf text = { 0 };
	int result = ruin->twin.number == 0 ?
	    FILE_ABSENT :
	    spool_load(a->site, ruin->twin, SIZE_MAX, &text, err);

	if (result == 0) {
		holding_of(a, ruin->link)->state = HOLDING_WHOLE;
		a->tally.restored++;
	}
	if (result != -1)
		result =
		    spool_replace(a->site, ruin->link, buf_slice(&text), err);
	buf_free(&text);
	return result;
}

static int
replace_ruins(struct audit *a, struct error *err)
{
	struct bad *bad = bad_new(a->site);
	int result = 0;

	for (size_t i = 0; i < a->ruin_count && result == 0; i++)
		if (stop_check(err) == -1 ||
		    set_aside(a, bad, &a->ruins[i], err) == -1 ||
		    replace_ruin(a, &a->ruins[i], err) == -1)
			result = -1;
	bad_free(bad);
	return result;
}

/* Overviews that are written together, and share their barriers. */
struct round {
	const struct site *site;
	struct slice groups[ROUND_GROUPS];
	struct draft drafts[ROUND_GROUPS];
	size_t count, files;
};

static int
draft_overview(void *context, size_t i, struct error *err)
{
	struct round *r = context;

	return overview_draft(r->site, r->groups[i], &r->drafts[i], err);
}

static int
install_round(struct round *r, struct barrier *barrier, struct error *err)
{
	const struct dir *arts = &r->site->arts;

	if (parallel_for_files(r->count, r->files, draft_overview, r, err) ==
	    -1)
		return -1;
	for (size_t i = 0; i < r->count; i++)
		barrier_note(barrier, arts, r->drafts[i].temporary,
		    CHANGE_NEW_FILE);
	if (barrier_wait(barrier, err) == -1)
		return -1;
	for (size_t i = 0; i < r->count; i++) {
		barrier_note(barrier, arts, r->drafts[i].name, CHANGE_NAME);
		if (draft_rename(&r->drafts[i], err) == -1)
			return -1;
	}
	return barrier_wait(barrier, err);
}

/* Rebuild a round of the stale overviews, from shelf *next on. */
static int
rebuild_round(struct audit *a, size_t *next, struct barrier *barrier,
    struct error *err)
{
	struct round r = { .site = a->site };
	int result;

	progress_show("writing overview", *next, a->shelf_count);
	while (*next < a->shelf_count && r.count < ROUND_GROUPS &&
	    r.files < ROUND_FILES) {
		const struct shelf *s = a->shelves[(*next)++];

		if (s->stale) {
			r.groups[r.count++] = s->name;
			r.files += s->count;
		}
	}
	result = install_round(&r, barrier, err);
	for (size_t i = 0; i < r.count; i++)
		draft_discard(&r.drafts[i]);
	return result;
}

static int
rebuild_overviews(struct audit *a, bool anew, struct barrier *barrier,
    struct error *err)
{
	for (size_t i = 0; i < a->shelf_count; i++) {
		struct shelf *s = a->shelves[i];

		for (size_t k = 0; anew && !s->stale && k < s->count; k++)
			s->stale = holding_stays(&s->holdings[k]);
		a->tally.overviews += s->stale;
	}
	if (a->tally.overviews == 0)
		return 0;
	if (journal_set_renaming(a->site, true, err) == -1)
		return -1;
	for (size_t next = 0; next < a->shelf_count;)
		if (rebuild_round(a, &next, barrier, err) == -1)
			return -1;
	return journal_set_renaming(a->site, false, err);
}

static int
set_marks(struct audit *a, struct barrier *barrier, struct error *err)
{
	struct group *g;
	size_t cursor = 0;

	while ((g = active_next(a->active, &cursor)) != NULL) {
		const struct shelf *s = table_get(&a->by_name, g->name);

		if (s != NULL)
			active_raise_high(a->active, g, s->top);
		active_set_low(a->active, g, shelf_low(s, g->high));
	}
	if (active_save(a->active, barrier, err) == -1)
		return -1;
	return barrier_wait(barrier, err);
}

static int
remove_ruins(struct audit *a, struct barrier *barrier, struct error *err)
{
	for (size_t i = 0; i < a->ruin_count; i++) {
		const struct link link = a->ruins[i].link;

		if (holding_of(a, link)->state != HOLDING_RUINED)
			continue;
		spool_note(a->site, barrier, link, CHANGE_NAME);
		if (spool_remove(a->site, link, err) == -1)
			return -1;
	}
	return barrier_wait(barrier, err);
}

static bool
history_is_wrong(const struct audit *a)
{
	for (enum damage kind = 0; kind < DAMAGE_COUNT; kind++)
		if (a->tally.damage[kind] > 0 && kind != DAMAGE_OVERVIEW &&
		    kind != DAMAGE_HIGH_MARK && kind != DAMAGE_LOW_MARK)
			return true;
	return false;
}

/* A run that was killed may not have synced what history is about to say. */
static void
note_spool(const struct audit *a, struct barrier *barrier)
{
	for (size_t i = 0; i < a->shelf_count; i++)
		if (a->shelves[i]->stale)
			spool_note(a->site, barrier,
			    (struct link){ a->shelves[i]->name, 1 },
			    CHANGE_NAME);
	for (size_t i = 0; i < a->stray_count; i++)
		spool_note(a->site, barrier,
		    (struct link){ a->shelves[a->strays[i].shelf]->name,
			a->strays[i].number },
		    CHANGE_NEW_FILE);
}

int
audit_repair(struct audit *a, bool anew, struct error *err)
{
	struct barrier *barrier = site_barrier(a->site);
	int result = 0;

	note_spool(a, barrier);
	if (replace_ruins(a, err) == -1 || set_marks(a, barrier, err) == -1 ||
	    rebuild_overviews(a, anew, barrier, err) == -1 ||
	    ((anew || history_is_wrong(a)) && repair_history(a, err) == -1) ||
	    remove_ruins(a, barrier, err) == -1)
		result = -1;
	barrier_free(barrier);
	return result;
}
