/* appends.c - lines gathered in core for the ends of many files. */
#include "news/site/appends.h"

#include <stdlib.h>

#include "news/base/parallel.h"

/* What the tables here, in the store and in the barrier spend on a file. */
#define FILE_WEIGHT 320

struct append *
appends_for(struct appends *all, const char *name)
{
	struct append *a = table_get(&all->by_name, slice_of(name));

	if (a != NULL)
		return a;
	a = arena_alloc(&all->arena, sizeof *a);
	*a = (struct append){ .name =
				  arena_copy(&all->arena, slice_of(name)).p };
	(void)table_add(&all->by_name, slice_of(a->name), a);
	all->v =
	    mem_grow(all->v, all->count, &all->room, sizeof(struct append *));
	return all->v[all->count++] = a;
}

void
append_add(struct appends *all, struct append *a, struct slice text)
{
	buf_add(&a->lines, text);
	all->bytes += text.len;
}

size_t
appends_weight(const struct appends *all)
{
	return all->bytes + all->arena.used + all->count * FILE_WEIGHT;
}

struct writing {
	const struct appends *all;
	const struct dir *dir;
};

static int
write_one(void *context, size_t i, struct error *err)
{
	const struct writing *w = context;
	const struct append *a = w->all->v[i];

	return file_append(w->dir, a->name, buf_slice(&a->lines), "\n", err);
}

int
appends_write(const struct appends *all, const struct dir *d, struct error *err)
{
	return parallel_for(all->count, write_one, &(struct writing){ all, d },
	    err);
}

void
appends_free(struct appends *all)
{
	for (size_t i = 0; i < all->count; i++)
		buf_free(&all->v[i]->lines);
	free(all->v);
	table_free(&all->by_name);
	arena_free(&all->arena);
	*all = (struct appends){ 0 };
}
