/* writer.c - writing the articles that a commit has decided on. */
#include "writer.h"

#include <stdlib.h>

#include "news/store/files/spool.h"

struct unwritten {
	struct unwritten *next;
	struct slice head, body;
	size_t count;
	struct link links[];
};

struct chain {
	struct unwritten *first, **end;
	size_t length;
};

struct link *
spill_add(struct spill *s, struct chain **chain, size_t links,
    struct slice head, struct slice body)
{
	struct unwritten *u =
	    arena_alloc(&s->arena, sizeof *u + links * sizeof(struct link));
	struct chain *c = *chain;

	*u = (struct unwritten){ NULL, arena_copy(&s->arena, head), body,
		links };
	if (c == NULL) {
		c = *chain = arena_alloc(&s->arena, sizeof *c);
		*c = (struct chain){ .end = &c->first };
		s->chains = mem_grow(s->chains, s->count, &s->room,
		    sizeof(struct chain *));
		s->chains[s->count++] = c;
	}
	*c->end = u;
	c->end = &u->next;
	c->length++;
	s->articles++;
	return u->links;
}

static int
write_chain(void *context, size_t i, struct error *err)
{
	const struct spill *s = context;

	for (const struct unwritten *u = s->chains[i]->first; u != NULL;
	     u = u->next)
		if (spool_store(s->site, u->links, u->count, u->head, u->body,
			err) == -1)
			return -1;
	return 0;
}

static int
longest_first(const void *a, const void *b)
{
	return COMPARE((*(struct chain *const *)b)->length,
	    (*(struct chain *const *)a)->length);
}

static void *
write_all(void *argument)
{
	struct spill *s = argument;

	/* So that no thread is left with a long one while the others idle. */
	mem_sort(s->chains, s->count, sizeof(struct chain *), longest_first);
	s->result = parallel_for_files(s->count, s->articles, write_chain, s,
	    &s->error);
	return NULL;
}

int
spill_start(struct spill *s, struct error *err)
{
	if (s->count == 0)
		return 0;
	s->started = thread_start(&s->thread, write_all, s, err) == 0;
	return s->started ? 0 : -1;
}

static void
wait_for_thread(struct spill *s)
{
	if (s->started)
		thread_join(s->thread);
	s->started = false;
}

int
spill_finish(struct spill *s, struct error *err)
{
	int result;

	if (!s->started)
		(void)write_all(s);
	wait_for_thread(s);
	if ((result = s->result) == -1)
		*err = s->error;
	spill_free(s);
	return result;
}

void
spill_free(struct spill *s)
{
	wait_for_thread(s);
	free(s->chains);
	arena_free(&s->arena);
	*s = (struct spill){ .site = s->site };
}
