/* commit.c - filing many articles, all or none, with one barrier. */
#include "news/commit/commit.h"

#include <stdlib.h>

#include "../store/files/writer.h"
#include "news/base/parallel.h"
#include "news/base/table.h"
#include "news/commit/journal.h"
#include "news/commit/turn.h"
#include "news/history/history.h"
#include "news/store/files/overview.h"
#include "news/store/files/spool.h"

/* Any sooner, and the same directories would be written again and again. */
#define HEAD_START_ARTICLES 10000
/* What a table spends on a key, roughly. */
#define SLOT_WEIGHT 32
/* And what the tables here and in the barrier spend on a group or a queue. */
#define APPEND_WEIGHT 320
/* Listing a directory costs so many probes, and one more for so many names. */
#define PROBES_PER_LISTING 4
#define NAMES_PER_PROBE 16

/* Lines for the end of an overview or a queue. */
struct append {
	const char *name;
	struct buf lines;
};

/* The work for one group. */
struct share {
	struct slice group;
	struct append *overview;
	uint32_t start;	 /* the first number that it was given */
	uint32_t probes; /* since its directory was last listed */
	uint32_t vacant; /* no name from this one up was listed; 0 if unknown */
	/* Since the last spill: */
	uint32_t first, last; /* numbers used and not yet noted; 0 if none */
	struct chain *articles;
};

struct commit {
	struct site *site;
	struct active *active;
	struct journal journal;
	struct barrier *barrier;
	size_t spilled; /* articles since its last head start */
	bool finished;

	struct table shares_by_group, appends_by_name, ids;
	bool out_of_order;
	struct table names_used; /* kept only if so */
	struct share **busy;	 /* with work for the next spill */
	size_t busy_count, busy_room;
	struct spill spills[2], *filling, *writing;
	struct append **appends;
	size_t append_count, append_room;
	struct buf history;
	size_t appended; /* bytes, in all the appends */

	struct arena lasting;
};

struct commit *
commit_new(struct site *site, struct active *active, bool out_of_order)
{
	struct commit *c = mem_alloc(1, sizeof *c);

	c->site = site;
	c->active = active;
	c->out_of_order = out_of_order;
	c->barrier = site_barrier(site);
	c->spills[0].site = c->spills[1].site = site;
	c->filling = &c->spills[0];
	c->writing = &c->spills[1];
	return c;
}

void
commit_free(struct commit *c)
{
	struct error ignored; /* the next turn tries again, and reports it */

	if (c == NULL)
		return;
	spill_free(c->writing);
	spill_free(c->filling);
	journal_free(&c->journal);
	if (!c->finished) {
		turn_forget_active(c->site);
		(void)journal_recover(c->site, &c->site->serial, &ignored);
	}
	for (size_t i = 0; i < c->append_count; i++)
		buf_free(&c->appends[i]->lines);
	free(c->appends);
	free(c->busy);
	buf_free(&c->history);
	table_free(&c->shares_by_group);
	table_free(&c->appends_by_name);
	table_free(&c->ids);
	table_free(&c->names_used);
	arena_free(&c->lasting);
	barrier_free(c->barrier);
	free(c);
}

static int
no_directory(struct slice group, struct error *err)
{
	return error_set(err, ERROR_DATA,
	    "the spool can have no directory for group `%.*s'",
	    SLICE_ARGS(group));
}

/* Once a group's probes have cost as much as a listing, one replaces them. */
static int
look_ahead(const struct commit *c, struct share *s, const struct group *g,
    struct error *err)
{
	const uint32_t names = g->high >= g->low ? g->high - g->low : 0;
	uint32_t highest;

	if (s->vacant != 0 ||
	    ++s->probes < PROBES_PER_LISTING + names / NAMES_PER_PROBE)
		return 0;
	if (spool_highest(c->site, s->group, &highest, err) == -1)
		return -1;
	s->vacant = highest + 1;
	s->probes = 0;
	return 0;
}

/*
 * Look before we write: the journal must name only files that are ours to
 * remove, and an article's Xref must have its final numbers.
 */
static int
probe(const struct commit *c, const struct group *g, uint32_t number,
    enum spool_slot *slot, struct error *err)
{
	const struct link link = { g->name, number };
	struct share *s = table_get(&c->shares_by_group, g->name);
	struct spool_name n;

	if (c->out_of_order &&
	    table_get(&c->names_used, slice_of(spool_name(&n, link))) != NULL) {
		*slot = SLOT_TAKEN;
		return 0;
	}
	/* A group's first is always probed, which shows if it can be at all. */
	if (s != NULL && look_ahead(c, s, g, err) == -1)
		return -1;
	if (s != NULL && s->vacant != 0 && number >= s->vacant)
		*slot = SLOT_FREE;
	else if (spool_probe(c->site, link, slot, err) == -1)
		return -1;
	if (*slot == SLOT_IMPOSSIBLE)
		return no_directory(link.group, err);
	return 0;
}

/* Have we given this name to an article?  It may not be written yet. */
static bool
is_given(const struct commit *c, struct link link)
{
	const struct share *s = table_get(&c->shares_by_group, link.group);
	struct spool_name n;

	if (c->out_of_order)
		return table_get(&c->names_used,
			   slice_of(spool_name(&n, link))) != NULL;
	return s != NULL && link.number >= s->start && link.number <= s->last;
}

static void
forget_listing(const struct commit *c, struct slice group)
{
	struct share *s = table_get(&c->shares_by_group, group);

	if (s != NULL)
		s->vacant = 0;
}

int
commit_make_way(struct commit *c, struct slice group, struct error *err)
{
	struct error ignored; /* choosing or storing will meet it again */
	struct slice rest = group;
	struct link link = { slice_cut(&rest, '.'), 0 };
	bool numbered = false;

	while (rest.len > 0) {
		const struct slice word = slice_cut(&rest, '.');
		uint64_t number;

		if (is_digit(word.p[0]) &&
		    slice_number(word, NUMBER_MAX, &number)) {
			numbered = true;
			link.number = (uint32_t)number;
			if (word.p[0] != '0' && is_given(c, link))
				return no_directory(group, err);
			forget_listing(c, link.group);
		}
		link.group.len += 1 + word.len;
	}
	if (numbered)
		(void)spool_make_group(c->site, group, &ignored);
	return 0;
}

int
commit_choose(struct commit *c, struct placing *p, struct error *err)
{
	uint32_t number = p->number;
	enum spool_slot slot = SLOT_TAKEN;

	if (number != 0 && probe(c, p->group, number, &slot, err) == -1)
		return -1;
	if (slot != SLOT_FREE)
		number = p->group->high;
	while (slot != SLOT_FREE) {
		if (number++ >= NUMBER_MAX)
			return error_set(err, ERROR_DATA,
			    "no article number is left in group `%.*s'",
			    SLICE_ARGS(p->group->name));
		if (probe(c, p->group, number, &slot, err) == -1)
			return -1;
	}
	p->number = number;
	return 0;
}

static struct append *
append_to(struct commit *c, const char *name)
{
	struct append *a = table_get(&c->appends_by_name, slice_of(name));

	if (a != NULL)
		return a;
	a = arena_alloc(&c->lasting, sizeof *a);
	*a = (struct append){ .name =
				  arena_copy(&c->lasting, slice_of(name)).p };
	(void)table_add(&c->appends_by_name, slice_of(a->name), a);
	c->appends = mem_grow(c->appends, c->append_count, &c->append_room,
	    sizeof(struct append *));
	c->appends[c->append_count++] = a;
	return a;
}

static struct share *
share_for(struct commit *c, struct slice group)
{
	struct share *s = table_get(&c->shares_by_group, group);
	struct spool_name n;

	if (s != NULL)
		return s;
	s = arena_alloc(&c->lasting, sizeof *s);
	*s = (struct share){ .group = group,
		.overview = append_to(c, overview_name(&n, group)) };
	(void)table_add(&c->shares_by_group, group, s);
	return s;
}

/* Spend a number, keeping a run of them as one note for the journal. */
static void
use_number(struct commit *c, struct share *s, struct placing p)
{
	if (s->first == 0) {
		c->busy = mem_grow(c->busy, c->busy_count, &c->busy_room,
		    sizeof(struct share *));
		c->busy[c->busy_count++] = s;
		s->first = p.number;
	} else if (p.number != s->last + 1) {
		journal_note_links(&c->journal, s->group, s->first, s->last);
		s->first = p.number;
	}
	s->last = p.number;
	if (s->start == 0)
		s->start = p.number;

	if (p.number < p.group->low || p.group->low > p.group->high)
		active_set_low(c->active, p.group, p.number);
	active_raise_high(c->active, p.group, p.number);
}

void
commit_article(struct commit *c, const struct placing *places, size_t count,
    struct slice head, struct slice body, struct slice overview)
{
	struct link *links = spill_add(c->filling,
	    &share_for(c, places[0].group->name)->articles, count, head, body);

	for (size_t i = 0; i < count; i++) {
		struct share *s = share_for(c, places[i].group->name);
		struct spool_name n;

		links[i] = (struct link){ s->group, places[i].number };
		use_number(c, s, places[i]);
		spool_note(c->site, c->barrier, links[i], CHANGE_NEW_FILE);
		buf_add_number(&s->overview->lines, places[i].number);
		buf_add(&s->overview->lines, overview);
		c->appended += overview.len;
		if (c->out_of_order)
			(void)table_add(&c->names_used,
			    arena_copy(&c->lasting,
				slice_of(spool_name(&n, links[i]))),
			    c);
	}
}

void
commit_enqueue(struct commit *c, const char *queue, struct slice line)
{
	buf_add(&append_to(c, queue)->lines, line);
	c->appended += line.len;
}

void
commit_remember(struct commit *c, const struct histline *line)
{
	char folded[MSGID_MAX];

	(void)table_add(&c->ids,
	    arena_copy(&c->lasting, msgid_fold(line->id, folded)), c);
	histline_format(&c->history, line);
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
	return c->appended + c->history.len + c->lasting.used +
	    c->ids.count * SLOT_WEIGHT + c->append_count * APPEND_WEIGHT;
}

/*
 * Make the notes durable, and see the last spill out: then more can be written.
 */
static int
clear_the_way(struct commit *c, struct error *err)
{
	while (c->busy_count > 0) {
		struct share *s = c->busy[--c->busy_count];

		journal_note_links(&c->journal, s->group, s->first, s->last);
		s->first = 0;
		s->articles = NULL;
	}
	/* Undoing writes the high marks, and must find room for them. */
	if (active_make_room(c->active, err) == -1 ||
	    journal_sync(&c->journal, c->site, err) == -1)
		return -1;
	return spill_finish(c->writing, err);
}

int
commit_spill(struct commit *c, struct error *err)
{
	struct spill *full = c->filling;

	if (clear_the_way(c, err) == -1)
		return -1;
	if ((c->spilled += full->articles) >= HEAD_START_ARTICLES) {
		barrier_head_start(c->barrier, &c->site->arts);
		c->spilled = 0;
	}
	c->filling = c->writing;
	c->writing = full;
	return spill_start(full, err);
}

static int
note_lengths(struct commit *c, struct error *err)
{
	uint64_t length;

	if (history_length(c->site, &length, err) == -1)
		return -1;
	journal_note_history(&c->journal, length);
	for (size_t i = 0; i < c->append_count; i++) {
		const char *name = c->appends[i]->name;
		struct stat st;

		if (dir_stat(&c->site->arts, name, &st, err) == -1)
			return -1;
		journal_note_length(&c->journal, name, (uint64_t)st.st_size);
		barrier_note(c->barrier, &c->site->arts, name, CHANGE_FILE);
	}
	return 0;
}

static int
write_append(void *context, size_t i, struct error *err)
{
	const struct commit *c = context;

	return file_append(&c->site->arts, c->appends[i]->name,
	    buf_slice(&c->appends[i]->lines), "\n", err);
}

int
commit_finish(struct commit *c, struct error *err)
{
	/*
	 * Articles come first, so that no reader is shown one that is not
	 * there.
	 */
	if (c->history.len > 0) {
		if (note_lengths(c, err) == -1 || clear_the_way(c, err) == -1 ||
		    spill_finish(c->filling, err) == -1 ||
		    parallel_for(c->append_count, write_append, c, err) == -1 ||
		    history_append(c->site, buf_slice(&c->history), c->barrier,
			err) == -1 ||
		    active_save(c->active, c->barrier, err) == -1 ||
		    barrier_wait(c->barrier, err) == -1 ||
		    journal_retire(&c->journal, err) == -1)
			return -1;
		c->site->serial = c->journal.serial;
	}
	c->finished = true;
	return 0;
}
