/*
 * unlisted.c - noticing that history, which an export follows, has lost lines.
 *
 * A group's numbers come mostly in order, so they are kept as runs.
 */
#include <stdlib.h>

#include "news/base/mem.h"
#include "news/base/stop.h"
#include "news/format/article.h"
#include "news/format/pattern.h"
#include "newsexport.h"

struct run {
	uint32_t first, last;
};

struct listed_group {
	struct listed_group *next;
	struct run *runs;
	size_t count, room;
};

static void
add_link(struct listed *l, struct link link)
{
	struct listed_group *g = table_get(&l->by_group, link.group);

	if (g == NULL) {
		g = arena_alloc(&l->arena, sizeof *g);
		*g = (struct listed_group){ .next = l->groups };
		l->groups = g;
		(void)table_add(&l->by_group, arena_copy(&l->arena, link.group),
		    g);
	}
	if (g->count > 0 && g->runs[g->count - 1].last + 1 == link.number) {
		g->runs[g->count - 1].last++;
		return;
	}
	g->runs = mem_grow(g->runs, g->count, &g->room, sizeof *g->runs);
	g->runs[g->count++] = (struct run){ link.number, link.number };
}

void
listed_add(struct listed *l, struct slice links)
{
	struct histlink link;

	while (histline_next(&links, &link))
		if (link.state == LINK_LIVE)
			add_link(l, link.link);
}

void
listed_free(struct listed *l)
{
	for (struct listed_group *g = l->groups; g != NULL; g = g->next)
		free(g->runs);
	table_free(&l->by_group);
	arena_free(&l->arena);
}

struct comparison {
	struct store *store;
	struct view *view;
	struct numbers numbers;
	struct buf text, *id;
};

/* It may have come or gone meanwhile, or be no article.  Returns 1, 0 or -1. */
static int
is_unknown(struct comparison *c, struct link link, struct error *err)
{
	int result = view_read(c->view, link, SIZE_MAX, &c->text, err);
	const struct slice id = header_find(buf_slice(&c->text), "Message-ID");
	struct index_hit hit;

	if (result != 0 || !msgid_valid(id))
		return result == -1 ? -1 : 0;
	if ((result = view_find(c->view, id, &hit, err)) != 0)
		return result == -1 ? -1 : 0;
	buf_add(c->id, id);
	return 1;
}

static int
compare_runs(const void *a, const void *b)
{
	return COMPARE(((const struct run *)a)->first,
	    ((const struct run *)b)->first);
}

/* listed may be NULL.  Returns as listed_find_other(). */
static int
compare_group(struct comparison *c, const struct group *g,
    struct listed_group *listed, struct error *err)
{
	const size_t runs = listed != NULL ? listed->count : 0;
	const struct numbers *held = &c->numbers;
	size_t k = 0;
	int result = store_numbers(c->store, g->name, &c->numbers, err);

	if (runs > 0)
		mem_sort(listed->runs, runs, sizeof(struct run), compare_runs);
	for (size_t i = 0;
	     result == 0 && i < held->count && held->v[i] <= g->high; i++) {
		while (k < runs && listed->runs[k].last < held->v[i])
			k++;
		if (k == runs || listed->runs[k].first > held->v[i])
			result = is_unknown(c,
			    (struct link){ g->name, held->v[i] }, err);
	}
	return result == 0 ? stop_check(err) : result;
}

int
listed_find_other(const struct listed *l, const struct site *site,
    const struct active *active, const char *patterns, struct buf *id,
    struct error *err)
{
	struct comparison c = { .id = id };
	const struct group *g;
	size_t cursor = 0;
	int result = -1;

	if ((c.store = store_open(site, STORE_ANY_ORDER, err)) != NULL &&
	    (c.view = view_open(site, STORE_ANY_ORDER, err)) != NULL)
		result = 0;
	while (result == 0 && (g = active_next(active, &cursor)) != NULL)
		if (g->high > 0 &&
		    (patterns == NULL ||
			pattern_judge(slice_of(patterns), g->name) ==
			    PATTERN_MATCH))
			result = compare_group(&c, g,
			    table_get(&l->by_group, g->name), err);
	store_close(c.store);
	view_close(c.view);
	free(c.numbers.v);
	buf_free(&c.text);
	return result;
}
