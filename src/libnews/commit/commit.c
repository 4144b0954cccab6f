/* commit.c - filing many articles, all or none, with one barrier. */
#include "news/commit/commit.h"

#include <stdlib.h>

#include "journalfile.h"
#include "kept.h"
#include "news/base/table.h"
#include "news/commit/turn.h"
#include "news/history/history.h"
#include "news/site/disks.h"
#include "redo.h"

/* What a table spends on a key, roughly. */
#define SLOT_WEIGHT 32
/* Beyond this, writing the articles twice costs more than the syncs it saves.
 */
#define SMALL_BYTES (4 * MIB)

/*
 * Numbers that a group has used, one after another, and that are not yet noted.
 */
struct run {
	struct slice group;
	uint32_t first, last; /* first is 0 if there are none */
};

struct commit {
	struct turn *turn;
	struct committer *committer; /* NULL once it cannot be a small commit */
	struct active *active;
	struct store *store; /* NULL if the committer's is used */
	const struct adding *adding;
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
	struct append **queues; /* by the number of the feed; NULL until used */
	size_t queue_count, queue_room;
	size_t article_bytes;
	struct disk_survey own_disks, *disks;
	size_t surveyed; /* of the appends */
	struct buf history;
	const struct expire_lock *lock; /* if any line is replaced */
	uint64_t *replaced;
	size_t replaced_count, replaced_room;
	struct arena arena;
};

static void
remember_id(struct commit *c, struct slice id)
{
	char folded[MSGID_MAX];

	(void)table_add(&c->ids, arena_copy(&c->arena, msgid_fold(id, folded)),
	    c);
}

/* Take account of another process's record that is not yet applied, since it
 * will be applied before ours. */
static int
follow(void *context, const struct note *note, struct error *err)
{
	struct commit *c = context;
	const uint64_t end = note->offset + note->data.len;
	struct histline line;

	(void)err;
	if (note->kind == JOURNAL_LINKS)
		active_use(c->active, active_find(c->active, note->name),
		    note->first, note->last);
	if (note->kind == JOURNAL_ARTICLE || note->kind == JOURNAL_ALSO ||
	    note->kind == JOURNAL_PUT)
		c->adding->follow(c->addition, note->name, end);
	if (note->kind != JOURNAL_LENGTH && note->kind != JOURNAL_HISTORY)
		return 0;
	for (struct slice rest = note->data;
	     note->kind == JOURNAL_HISTORY && rest.len > 0;)
		if (histline_parse(slice_line(&rest), &line))
			remember_id(c, line.id);
	targets_promise(&c->committer->targets, note);
	return 0;
}

static int
begin(struct commit *c, bool out_of_order, struct error *err)
{
	struct committer *k = c->committer;
	const struct addition_options options = { .out_of_order = out_of_order,
		.warm = k != NULL && k->warm,
		.follows = k != NULL && k->follows };
	struct store *store;

	c->disks = k != NULL ? &k->disks : &c->own_disks;
	if ((c->active = turn_active(c->turn, err)) == NULL ||
	    (k == NULL &&
		(c->store = store_open(c->turn->site, STORE_ANY_ORDER, err)) ==
		    NULL))
		return -1;
	store = k != NULL ? k->store : c->store;
	c->adding = store_adding(store);
	c->addition = mem_alloc(1, c->adding->size);
	*c->addition =
	    (struct addition){ store, &c->appends, c->barrier, options };
	c->adding->begin(c->addition);
	return k != NULL ? notes_each(buf_slice(&k->pending), follow, c, err) :
			   0;
}

struct commit *
commit_begin(struct turn *turn, bool out_of_order, struct error *err)
{
	struct commit *c = mem_alloc(1, sizeof *c);

	c->turn = turn;
	c->committer = turn->committer;
	c->barrier = site_barrier(turn->site);
	if (begin(c, out_of_order, err) == 0)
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
	if (c->addition != NULL)
		c->adding->free(c->addition);
	free(c->addition);
	journal_free(&c->journal);
	if (!c->finished && c->journal.length > 0)
		(void)journal_recover(c->turn, &ignored);
	barrier_free(c->barrier);
	store_close(c->store);
	appends_free(&c->appends);
	disk_survey_free(&c->own_disks);
	free(c->runs);
	free(c->links);
	free(c->queues);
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
	return c->adding->prepare_group(c->addition, group, err);
}

/*
 * Look before we write: the journal must name only links that are ours to
 * remove, and an article's Xref must have its final numbers.
 */
static int
is_free(const struct commit *c, const struct group *g, uint32_t number,
    struct error *err)
{
	return c->adding->is_free(c->addition, (struct link){ g->name, number },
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
	active_use(c->active, p.group, p.number, p.number);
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
	c->article_bytes += article.head.len + article.body.len;
	c->adding->add(c->addition, &article);
}

void
commit_enqueue(struct commit *c, const char *queue, struct slice line)
{
	append_add(&c->appends, appends_for(&c->appends, queue), line);
}

void
commit_feed(struct commit *c, size_t feed, const char *queue, struct slice line)
{
	while (c->queue_count <= feed) {
		c->queues = mem_grow(c->queues, c->queue_count, &c->queue_room,
		    sizeof(struct append *));
		c->queues[c->queue_count++] = NULL;
	}
	if (c->queues[feed] == NULL)
		c->queues[feed] = appends_for(&c->appends, queue);
	append_add(&c->appends, c->queues[feed], line);
}

void
commit_remember(struct commit *c, const struct histline *line)
{
	remember_id(c, line->id);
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
	return appends_weight(&c->appends) + c->adding->weight(c->addition) +
	    c->history.len + c->arena.used + c->ids.count * SLOT_WEIGHT;
}

/* Each group and each queue that the commit writes to has an append. */
static int
note_disks(struct commit *c, struct error *err)
{
	while (c->surveyed < c->appends.count)
		if (disks_note(c->disks, c->turn->site,
			c->appends.v[c->surveyed++]->name, err) == -1)
			return -1;
	return disks_note(c->disks, c->turn->site, "in.coming/", err);
}

/* Make the notes complete, and ready for what they name to be written. */
static int
note_numbers(struct commit *c, struct error *err)
{
	while (c->run_count > 0) {
		struct run *r = c->runs[--c->run_count];

		journal_note_links(&c->journal, r->group, r->first, r->last);
		r->first = 0;
	}
	/* Undoing writes the high marks, and must find room for them. */
	return active_make_room(c->active, err) == -1 ? -1 : note_disks(c, err);
}

static int
sync_journal(struct commit *c, struct error *err)
{
	if (note_numbers(c, err) == -1)
		return -1;
	return journal_sync(&c->journal, c->turn, err);
}

/* It is to be a commit that can be undone, which needs the journal to itself.
 */
static int
become_large(struct commit *c, struct error *err)
{
	struct committer *k = c->committer;

	c->committer = NULL;
	return k != NULL ? committer_make_way(k, c->turn, err) : 0;
}

int
commit_write(struct commit *c, struct error *err)
{
	int result = become_large(c, err);

	if (result == 0)
		result = c->adding->prepare(c->addition, false,
		    &c->journal.notes, err);
	if (result == 1)
		result = sync_journal(c, err);
	return result == -1 ? -1 : c->adding->write(c->addition, false, err);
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
		struct stat st;

		if (dir_stat(&site->arts, name, &st, err) == -1)
			return -1;
		journal_note_length(&c->journal, name, (uint64_t)st.st_size);
		barrier_note_append(c->barrier, &site->arts, name, &st);
	}
	return 0;
}

/* Articles come first, so that no reader is shown one that is not there. */
static int
finish_large(struct commit *c, struct error *err)
{
	if (note_lengths(c, err) == -1 || sync_journal(c, err) == -1 ||
	    c->adding->write(c->addition, true, err) == -1 ||
	    appends_write(&c->appends, &c->turn->site->arts, err) == -1 ||
	    history_append(c->turn, buf_slice(&c->history), c->barrier, err) ==
		-1 ||
	    (c->lock != NULL &&
		history_strike(c->lock, c->replaced, c->replaced_count,
		    LINK_EXPIRED, err) == -1) ||
	    active_save(c->active, c->barrier, err) == -1 ||
	    barrier_wait(c->barrier, err) == -1)
		return -1;
	return journal_retire(&c->journal, err);
}

struct description {
	struct committer *committer;
	mode_t shut_out; /* by the directories of the articles */
};

static char *
note_write(void *context, struct store_write w)
{
	static const enum note_kind kinds[] = {
		[WRITE_ARTICLE] = JOURNAL_ARTICLE,
		[WRITE_ALSO] = JOURNAL_ALSO,
		[WRITE_PART] = JOURNAL_PUT,
		[WRITE_OVER] = JOURNAL_SET,
	};
	struct description *d = context;
	const struct note note = { .kind = kinds[w.kind],
		.name = slice_of(w.name),
		.offset = w.offset };

	d->shut_out |= disks_shut_out(&d->committer->disks, note.name);
	return note_add(&d->committer->record, note, w.size);
}

/* Returns 0, -1, or 1 if more users may read the journal than one of the
 * articles. */
static int
make_record(struct commit *c, struct error *err)
{
	struct committer *k = c->committer;
	struct description d = { k, 0 };

	if (note_numbers(c, err) == -1)
		return -1;
	buf_add(&k->record, buf_slice(&c->journal.notes));
	c->adding->describe(c->addition, note_write, &d);
	if ((d.shut_out & k->readers) != 0)
		return 1;
	for (size_t i = 0; i < c->appends.count; i++) {
		const struct append *a = c->appends.v[i];

		if (redo_note_lines(&k->record, &k->targets,
			(struct note){
			    .kind = JOURNAL_LENGTH, .name = slice_of(a->name) },
			buf_slice(&a->lines), err) == -1)
			return -1;
	}
	return redo_note_lines(&k->record, &k->targets,
	    (struct note){ .kind = JOURNAL_HISTORY }, buf_slice(&c->history),
	    err);
}

static bool
is_small(const struct commit *c)
{
	return c->committer != NULL && committer_can_redo(c->committer) &&
	    c->lock == NULL && c->article_bytes <= SMALL_BYTES &&
	    (c->adding->is_large == NULL || !c->adding->is_large(c->addition));
}

static int
finish(struct commit *c, struct error *err)
{
	int result;

	if ((!is_small(c) && become_large(c, err) == -1) ||
	    c->adding->prepare(c->addition, true, &c->journal.notes, err) == -1)
		return -1;
	if (c->committer != NULL && (result = make_record(c, err)) != 1)
		return result == -1 ?
		    -1 :
		    committer_commit(c->committer, c->turn, err);
	return become_large(c, err) == -1 ? -1 : finish_large(c, err);
}

int
commit_finish(struct commit *c, struct error *err)
{
	struct committer *k = c->committer;
	struct error ignored; /* the next commit tries again, and reports it */

	if (k != NULL)
		committer_begin_record(k);
	if (c->history.len > 0 || c->runs_by_group.count > 0) {
		if (finish(c, err) == -1)
			return -1;
		if (c->adding->committed != NULL)
			(void)c->adding->committed(c->addition, &ignored);
	} else if (k != NULL && k->pending.len > 0) {
		/* We may have refused an article as a duplicate of one in
		 * another's record, so that record must be durable before we
		 * reply. */
		if (committer_commit(k, c->turn, err) == -1)
			return -1;
	}
	c->finished = true;
	return 0;
}
