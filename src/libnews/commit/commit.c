/* commit.c - filing many articles, all or none, with one barrier. */
#include "news/commit/commit.h"

#include <stdlib.h>

#include "news/base/table.h"
#include "news/commit/journal.h"
#include "news/commit/turn.h"
#include "news/history/history.h"
#include "news/site/disks.h"

/* What a table spends on a key, roughly. */
#define SLOT_WEIGHT 32

/*
 * Numbers that a group has used, one after another, and that are not yet noted.
 */
struct run {
	struct slice group;
	uint32_t first, last; /* first is 0 if there are none */
};

struct commit {
	const struct turn *turn;
	struct active *active;
	struct store *store;
	struct addition *addition;
	struct journal journal;
	struct barrier *barrier;
	bool finished;

	struct table runs_by_group, ids;
	struct run **runs; /* those that have numbers */
	size_t run_count, run_room;
	struct link *links; /* of the article in hand */
	size_t link_room;
	struct appends appends;
	struct disk_survey disks;
	size_t surveyed; /* of the appends */
	struct buf history;
	const struct expire_lock *lock; /* if any line is replaced */
	uint64_t *replaced;
	size_t replaced_count, replaced_room;
	struct arena arena;
};

struct commit *
commit_begin(struct turn *turn, bool out_of_order, struct error *err)
{
	struct commit *c = mem_alloc(1, sizeof *c);

	c->turn = turn;
	c->barrier = site_barrier(turn->site);
	if ((c->active = turn_active(turn, err)) != NULL &&
	    (c->store = store_open(turn->site, STORE_ANY_ORDER, err)) != NULL &&
	    (c->addition = store_begin(c->store, turn, out_of_order,
		 &c->appends, c->barrier, err)) != NULL)
		return c;
	commit_free(c);
	return NULL;
}

void
commit_free(struct commit *c)
{
	struct error ignored; /* the next turn tries again, and reports it */

	if (c == NULL)
		return;
	addition_free(c->addition);
	journal_free(&c->journal);
	if (!c->finished)
		(void)journal_recover(c->turn, &ignored);
	barrier_free(c->barrier);
	store_close(c->store);
	appends_free(&c->appends);
	disk_survey_free(&c->disks);
	free(c->runs);
	free(c->links);
	free(c->replaced);
	buf_free(&c->history);
	table_free(&c->runs_by_group);
	table_free(&c->ids);
	arena_free(&c->arena);
	free(c);
}

int
commit_prepare_group(struct commit *c, struct slice group, struct error *err)
{
	return addition_prepare_group(c->addition, group, err);
}

/*
 * Look before we write: the journal must name only links that are ours to
 * remove, and an article's Xref must have its final numbers.
 */
static int
is_free(const struct commit *c, const struct group *g, uint32_t number,
    struct error *err)
{
	return addition_is_free(c->addition, (struct link){ g->name, number },
	    g->high >= g->low ? g->high - g->low : 0, err);
}

int
commit_choose(struct commit *c, struct placing *p, struct error *err)
{
	uint32_t number = p->number;
	int found = number != 0 ? is_free(c, p->group, number, err) : 0;

	if (found == 0)
		number = p->group->high;
	while (found == 0) {
		if (number++ >= NUMBER_MAX)
			return error_set(err, ERROR_DATA,
			    "no article number is left in group `%.*s'",
			    SLICE_ARGS(p->group->name));
		found = is_free(c, p->group, number, err);
	}
	if (found == -1)
		return -1;
	p->number = number;
	return 0;
}

/* Spend a number, keeping a run of them as one note for the journal. */
static void
use_number(struct commit *c, struct placing p)
{
	struct run *r = table_get(&c->runs_by_group, p.group->name);

	if (r == NULL) {
		r = arena_alloc(&c->arena, sizeof *r);
		*r = (struct run){ .group = p.group->name };
		(void)table_add(&c->runs_by_group, r->group, r);
	}
	if (r->first == 0) {
		c->runs = mem_grow(c->runs, c->run_count, &c->run_room,
		    sizeof(struct run *));
		c->runs[c->run_count++] = r;
		r->first = p.number;
	} else if (p.number != r->last + 1) {
		journal_note_links(&c->journal, r->group, r->first, r->last);
		r->first = p.number;
	}
	r->last = p.number;

	if (p.number < p.group->low || p.group->low > p.group->high)
		active_set_low(c->active, p.group, p.number);
	active_raise_high(c->active, p.group, p.number);
}

void
commit_article(struct commit *c, const struct placing *places, size_t count,
    struct new_article article)
{
	for (size_t i = 0; i < count; i++) {
		c->links =
		    mem_grow(c->links, i, &c->link_room, sizeof *c->links);
		c->links[i] =
		    (struct link){ places[i].group->name, places[i].number };
		use_number(c, places[i]);
	}
	article.links = c->links;
	article.count = count;
	addition_add(c->addition, &article);
}

void
commit_enqueue(struct commit *c, const char *queue, struct slice line)
{
	append_add(&c->appends, appends_for(&c->appends, queue), line);
}

void
commit_remember(struct commit *c, const struct histline *line)
{
	char folded[MSGID_MAX];

	(void)table_add(&c->ids,
	    arena_copy(&c->arena, msgid_fold(line->id, folded)), c);
	histline_format(&c->history, line);
}

void
commit_replace(struct commit *c, const struct expire_lock *lock,
    uint64_t offset)
{
	c->lock = lock;
	c->replaced = mem_grow(c->replaced, c->replaced_count,
	    &c->replaced_room, sizeof offset);
	c->replaced[c->replaced_count++] = offset;
	journal_note_replaced(&c->journal, offset);
}

bool
commit_remembers(const struct commit *c, struct slice id)
{
	char folded[MSGID_MAX];

	return table_get(&c->ids, msgid_fold(id, folded)) != NULL;
}

size_t
commit_weight(const struct commit *c)
{
	return appends_weight(&c->appends) + addition_weight(c->addition) +
	    c->history.len + c->arena.used + c->ids.count * SLOT_WEIGHT;
}

/* Each group and each queue that the commit writes to has an append. */
static int
note_disks(struct commit *c, struct error *err)
{
	while (c->surveyed < c->appends.count)
		if (disks_note(&c->disks, c->turn->site,
			c->appends.v[c->surveyed++]->name, err) == -1)
			return -1;
	return disks_note(&c->disks, c->turn->site, "in.coming/", err);
}

static int
sync_journal(struct commit *c, struct error *err)
{
	while (c->run_count > 0) {
		struct run *r = c->runs[--c->run_count];

		journal_note_links(&c->journal, r->group, r->first, r->last);
		r->first = 0;
	}
	/* Undoing writes the high marks, and must find room for them. */
	if (active_make_room(c->active, err) == -1 || note_disks(c, err) == -1)
		return -1;
	return journal_sync(&c->journal, c->turn, err);
}

int
commit_write(struct commit *c, struct error *err)
{
	int result =
	    addition_prepare(c->addition, false, &c->journal.notes, err);

	if (result == 1)
		result = sync_journal(c, err);
	return result == -1 ? -1 : addition_write(c->addition, false, err);
}

static int
note_lengths(struct commit *c, struct error *err)
{
	const struct site *site = c->turn->site;
	uint64_t length;

	if (history_length(site, &length, err) == -1)
		return -1;
	journal_note_history(&c->journal, length);
	for (size_t i = 0; i < c->appends.count; i++) {
		const char *name = c->appends.v[i]->name;

		if (dir_size(&site->arts, name, &length, err) == -1)
			return -1;
		journal_note_length(&c->journal, name, length);
		barrier_note(c->barrier, &site->arts, name, CHANGE_FILE);
	}
	return 0;
}

/* Articles come first, so that no reader is shown one that is not there. */
static int
apply(struct commit *c, struct error *err)
{
	if (addition_write(c->addition, true, err) == -1 ||
	    appends_write(&c->appends, &c->turn->site->arts, err) == -1 ||
	    history_append(c->turn, buf_slice(&c->history), c->barrier, err) ==
		-1 ||
	    (c->lock != NULL &&
		history_mark(c->lock, c->replaced, c->replaced_count,
		    LINK_EXPIRED, err) == -1) ||
	    active_save(c->active, c->barrier, err) == -1)
		return -1;
	return barrier_wait(c->barrier, err);
}

int
commit_finish(struct commit *c, struct error *err)
{
	struct error ignored; /* the next commit tries again, and reports it */

	if (c->history.len > 0 || c->runs_by_group.count > 0) {
		if (addition_prepare(c->addition, true, &c->journal.notes,
			err) == -1 ||
		    note_lengths(c, err) == -1 || sync_journal(c, err) == -1 ||
		    apply(c, err) == -1 ||
		    journal_retire(&c->journal, err) == -1)
			return -1;
		(void)addition_committed(c->addition, &ignored);
	}
	c->finished = true;
	return 0;
}
