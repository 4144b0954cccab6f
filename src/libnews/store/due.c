/* due.c - the links that are due to leave a group. */
#include <stdlib.h>

#include "kind.h"
#include "news/base/mem.h"

static int
compare_due(const void *a, const void *b)
{
	return COMPARE(((const struct due_link *)a)->number,
	    ((const struct due_link *)b)->number);
}

struct due_link *
due_find(struct due_group *g, uint32_t number)
{
	const struct due_link key = { .number = number };

	if (!g->sorted) {
		mem_sort(g->links, g->count, sizeof key, compare_due);
		g->sorted = true;
	}
	return bsearch(&key, g->links, g->count, sizeof key, compare_due);
}

bool
due_goes(struct due_group *g, uint32_t number)
{
	const struct due_link *l = due_find(g, number);

	return l != NULL && !l->spared;
}

void
due_fail(struct due_group *g, const struct error *err)
{
	if (g->fault != NULL)
		return;
	g->fault = mem_alloc(1, sizeof *g->fault);
	*g->fault = *err;
}

struct due_link *
removal_add(struct removal *r, struct link link, uint64_t offset)
{
	struct due_group *g = table_get(&r->by_name, link.group);

	if (g == NULL) {
		g = arena_alloc(&r->arena, sizeof *g);
		*g = (struct due_group){ .name =
					     arena_copy(&r->arena, link.group),
			.sorted = true };
		(void)table_add(&r->by_name, g->name, g);
		r->groups = mem_grow(r->groups, r->group_count, &r->group_room,
		    sizeof(struct due_group *));
		r->groups[r->group_count++] = g;
	}
	if (g->count > 0 && link.number < g->links[g->count - 1].number)
		g->sorted = false;
	g->links = mem_grow(g->links, g->count, &g->room, sizeof *g->links);
	g->links[g->count] =
	    (struct due_link){ .offset = offset, .number = link.number };
	r->count++;
	return &g->links[g->count++];
}

struct due_link *
removal_find(struct removal *r, struct link link)
{
	struct due_group *g = table_get(&r->by_name, link.group);

	return g != NULL ? due_find(g, link.number) : NULL;
}

void
removal_free(struct removal *r)
{
	for (size_t i = 0; i < r->group_count; i++) {
		free(r->groups[i]->links);
		free(r->groups[i]->fault);
	}
	free(r->groups);
	buf_free(&r->withdrawn);
	table_free(&r->by_name);
	arena_free(&r->arena);
	*r = (struct removal){ 0 };
}
