/* writer.c - writing the articles that a commit has decided on. */
#include "writer.h"

#include <stdlib.h>
#include <string.h>

#include "spool.h"

struct unwritten {
	struct unwritten *next;
	struct new_article article;
	struct link links[];
};

struct chain {
	struct unwritten *first, **end;
	size_t length;
};

void
writer_add(struct writer *w, struct chain **chain, const struct new_article *a)
{
	const size_t size = a->count * sizeof(struct link);
	struct unwritten *u = arena_alloc(&w->arena, sizeof *u + size);
	struct chain *c = *chain;

	*u = (struct unwritten){ .article = *a };
	u->article.links = memcpy(u->links, a->links, size);
	u->article.head = arena_copy(&w->arena, a->head);
	if (c == NULL) {
		c = *chain = arena_alloc(&w->arena, sizeof *c);
		*c = (struct chain){ .end = &c->first };
		w->chains = mem_grow(w->chains, w->count, &w->room,
		    sizeof(struct chain *));
		w->chains[w->count++] = c;
	}
	*c->end = u;
	c->end = &u->next;
	c->length++;
	w->articles++;
}

static int
write_chain(void *context, size_t i, struct error *err)
{
	const struct writer *w = context;

	for (const struct unwritten *u = w->chains[i]->first; u != NULL;
	     u = u->next)
		if (spool_store(w->site, &u->article, err) == -1)
			return -1;
	return 0;
}

static int
longest_first(const void *a, const void *b)
{
	return COMPARE((*(struct chain *const *)b)->length,
	    (*(struct chain *const *)a)->length);
}

static int
write_all(void *context, struct error *err)
{
	struct writer *w = context;

	/* So that no thread is left with a long one while the others idle. */
	mem_sort(w->chains, w->count, sizeof(struct chain *), longest_first);
	return parallel_for_files(w->count, w->articles, write_chain, w, err);
}

int
writer_start(struct writer *w, struct error *err)
{
	return w->count == 0 ?
	    0 :
	    background_start(&w->background, write_all, w, err);
}

int
writer_finish(struct writer *w, struct error *err)
{
	const int result = w->background.started ?
	    background_wait(&w->background, err) :
	    write_all(w, err);

	writer_free(w);
	return result;
}

static void
describe(const struct site *site, const struct new_article *a, write_room *room,
    void *context)
{
	struct link_name n;
	char *to = room(context,
	    (struct store_write){ WRITE_ARTICLE,
		spool_name(site, &n, a->links[0]), 0,
		a->head.len + a->body.len });

	(void)slice_put(slice_put(to, a->head), a->body);
	for (size_t i = 1; i < a->count; i++)
		(void)room(context,
		    (struct store_write){
			WRITE_ALSO, spool_name(site, &n, a->links[i]), 0, 0 });
}

void
writer_describe(const struct writer *w, write_room *room, void *context)
{
	for (size_t i = 0; i < w->count; i++)
		for (const struct unwritten *u = w->chains[i]->first; u != NULL;
		     u = u->next)
			describe(w->site, &u->article, room, context);
}

void
writer_free(struct writer *w)
{
	struct error ignored;

	(void)background_wait(&w->background, &ignored);
	free(w->chains);
	arena_free(&w->arena);
	*w = (struct writer){ .site = w->site };
}
