/*
 * add.c - finding free names for a commit's articles, and having them written.
 */
#include <stdlib.h>

#include "files.h"
#include "news/base/table.h"
#include "overview.h"
#include "spool.h"
#include "writer.h"

/* Any sooner, and the same directories would be written again and again. */
#define HEAD_START_ARTICLES 10000
/* Listing a directory costs so many probes, and one more for so many names. */
#define PROBES_PER_LISTING 4
#define NAMES_PER_PROBE 16

/* A group that the commit adds to. */
struct group_work {
	struct append *overview;
	uint32_t first, last; /* of the numbers that it has been given */
	uint32_t probes;      /* since its directory was last listed */
	uint32_t vacant; /* no name from this one up was listed; 0 if unknown */
	struct chain *articles; /* that wait for write number `write' */
	size_t write;
};

struct files_addition {
	struct addition base;
	struct table groups;
	struct table names_used; /* by pending commits, or out of order */
	struct arena arena;
	struct writer writers[2], *filling, *writing;
	size_t writes;	 /* so far */
	size_t unsynced; /* articles since the last head start */
};

static struct files_addition *
own(struct addition *a)
{
	return (struct files_addition *)a;
}

static void
begin(struct addition *base)
{
	struct files_addition *a = own(base);

	a->writers[0].site = a->writers[1].site = base->store->site;
	a->filling = &a->writers[0];
	a->writing = &a->writers[1];
}

static void
free_addition(struct addition *base)
{
	struct files_addition *a = own(base);

	writer_free(a->writing);
	writer_free(a->filling);
	table_free(&a->groups);
	table_free(&a->names_used);
	arena_free(&a->arena);
}

static int
no_directory(struct slice group, struct error *err)
{
	return error_set(err, ERROR_DATA,
	    "the spool can have no directory for group `%.*s'",
	    SLICE_ARGS(group));
}

/* Have we given this name to an article?  It may not be written yet. */
static bool
is_given(const struct files_addition *a, struct link link)
{
	const struct group_work *g = table_get(&a->groups, link.group);
	struct link_name n;

	if (table_get(&a->names_used,
		slice_of(spool_name(a->base.store->site, &n, link))) != NULL)
		return true;
	return !a->base.options.out_of_order && g != NULL &&
	    link.number >= g->first && link.number <= g->last;
}

static void
use_name(struct addition *base, struct slice name, uint64_t size)
{
	struct files_addition *a = own(base);

	(void)size;
	(void)table_add(&a->names_used, arena_copy(&a->arena, name), a);
}

/* Group alt.2600 and article 2600 of alt want one name. */
static int
prepare_group(struct addition *base, struct slice group, struct error *err)
{
	struct error ignored; /* choosing or storing will meet it again */
	struct slice rest = group;
	struct link link = { slice_cut(&rest, '.'), 0 };
	bool numbered = false;

	while (rest.len > 0) {
		const struct slice word = slice_cut(&rest, '.');
		struct group_work *parent;
		uint64_t number;

		if (is_digit(word.p[0]) &&
		    slice_number(word, NUMBER_MAX, &number)) {
			numbered = true;
			link.number = (uint32_t)number;
			if (word.p[0] != '0' && is_given(own(base), link))
				return no_directory(group, err);
			if ((parent = table_get(&own(base)->groups,
				 link.group)) != NULL)
				parent->vacant = 0;
		}
		link.group.len += 1 + word.len;
	}
	if (numbered)
		(void)spool_make_group(base->store->site, group, &ignored);
	return 0;
}

/* Once a group's probes have cost as much as a listing, one replaces them. */
static int
look_ahead(const struct site *site, struct group_work *g, struct slice name,
    uint32_t held, struct error *err)
{
	uint32_t highest;

	if (g->vacant != 0 ||
	    ++g->probes < PROBES_PER_LISTING + held / NAMES_PER_PROBE)
		return 0;
	if (spool_highest(site, name, &highest, err) == -1)
		return -1;
	g->vacant = highest + 1;
	g->probes = 0;
	return 0;
}

static int
is_free(struct addition *base, struct link link, uint32_t held,
    struct error *err)
{
	const struct site *site = base->store->site;
	struct group_work *g = table_get(&own(base)->groups, link.group);
	enum spool_slot slot;

	if (base->options.out_of_order && is_given(own(base), link))
		return 0;
	/* A group's first is always probed, which shows if it can be at all. */
	if (g != NULL && look_ahead(site, g, link.group, held, err) == -1)
		return -1;
	if (g != NULL && g->vacant != 0 && link.number >= g->vacant)
		return 1;
	if (spool_probe(site, link, &slot, err) == -1)
		return -1;
	return slot == SLOT_IMPOSSIBLE ? no_directory(link.group, err) :
					 slot == SLOT_FREE;
}

static struct group_work *
work_for(struct files_addition *a, struct link link)
{
	struct group_work *g = table_get(&a->groups, link.group);
	struct link_name n;

	if (g != NULL)
		return g;
	g = arena_alloc(&a->arena, sizeof *g);
	*g = (struct group_work){ .first = link.number,
		.overview = appends_for(a->base.appends,
		    overview_name(a->base.store->site, &n, link.group)) };
	(void)table_add(&a->groups, link.group, g);
	return g;
}

static void
add(struct addition *base, const struct new_article *article)
{
	struct files_addition *a = own(base);

	for (size_t i = 0; i < article->count; i++) {
		const struct link link = article->links[i];
		struct group_work *g = work_for(a, link);
		struct link_name n;

		if (g->write != a->writes)
			g->articles = NULL;
		g->write = a->writes;
		if (i == 0)
			writer_add(a->filling, &g->articles, article);
		g->last = link.number;
		spool_note(base->store->site, base->barrier, link,
		    CHANGE_ENTRY);
		buf_add_number(&g->overview->lines, link.number);
		append_add(base->appends, g->overview, article->overview);
		if (base->options.out_of_order)
			use_name(base,
			    slice_of(spool_name(base->store->site, &n, link)),
			    0);
	}
}

static size_t
weight(const struct addition *a)
{
	return ((const struct files_addition *)a)->arena.used;
}

/* The journal must name the links before there are files under them. */
static int
prepare(struct addition *a, bool last, struct buf *notes, struct error *err)
{
	(void)a;
	(void)last;
	(void)notes;
	(void)err;
	return 1;
}

static int
write_articles(struct addition *base, bool last, struct error *err)
{
	struct files_addition *a = own(base);
	struct writer *full = a->filling;

	a->writes++;
	if (writer_finish(a->writing, err) == -1)
		return -1;
	if (last)
		return writer_finish(full, err);
	if ((a->unsynced += full->articles) >= HEAD_START_ARTICLES) {
		barrier_head_start(base->barrier, &base->store->site->arts);
		a->unsynced = 0;
	}
	a->filling = a->writing;
	a->writing = full;
	return writer_start(full, err);
}

static void
describe(struct addition *base, write_room *room, void *context)
{
	writer_describe(own(base)->filling, room, context);
}

static int
undo_links(struct store *s, struct slice group, uint32_t first, uint32_t last,
    struct barrier *barrier, struct error *err)
{
	struct link link = { group, first };

	spool_note(s->site, barrier, link, CHANGE_NAME);
	for (; link.number <= last; link.number++)
		if (spool_remove(s->site, link, err) == -1)
			return -1;
	return 0;
}

const struct adding files_adding = {
	.size = sizeof(struct files_addition),
	.begin = begin,
	.free = free_addition,
	.prepare_group = prepare_group,
	.is_free = is_free,
	.add = add,
	.weight = weight,
	.prepare = prepare,
	.write = write_articles,
	.follow = use_name,
	.describe = describe,
	.undo_links = undo_links,
};
