/* remove.c - removing articles' files, and then their lines of overview. */
#include <errno.h>
#include <stdlib.h>

#include "../overfile.h"
#include "files.h"
#include "news/base/mem.h"
#include "news/base/parallel.h"
#include "overview.h"
#include "spool.h"

struct files_removal {
	struct store_removal base;
	struct pruning *prunings; /* for each group */
};

static struct pruning *
pruning_of(struct store_removal *r, size_t i)
{
	return &((struct files_removal *)r)->prunings[i];
}

/* See how far each group has come; commits may go on from there. */
static int
begin(struct store_removal *r, const struct turn *turn, struct error *err)
{
	(void)turn;
	((struct files_removal *)r)->prunings =
	    mem_alloc(r->count, sizeof(struct pruning));
	for (size_t i = 0; i < r->count; i++) {
		struct due_group *g = r->groups[i];
		struct link_name n;

		if (pruning_begin(pruning_of(r, i), &r->store->site->arts,
			overview_name(r->store->site, &n, g->name), g,
			err) == 0)
			continue;
		/* A group that can have no directory has nothing to remove. */
		if (err->cause == ENAMETOOLONG)
			g->unlisted = true;
		else
			due_fail(g, err);
	}
	return 0;
}

/* Unlink a group's due articles, and copy what stays of its overview. */
static int
remove_from_group(void *context, size_t i, struct error *err)
{
	struct store_removal *r = context;
	const struct site *site = r->store->site;
	struct due_group *g = r->groups[i];
	struct numbers left = { 0 };

	if (g->fault != NULL || g->unlisted)
		return 0;
	for (struct due_link *l = g->links; l < g->links + g->count; l++)
		if (!l->spared &&
		    spool_remove(site, (struct link){ g->name, l->number },
			err) == -1) {
			l->spared = true;
			due_fail(g, err);
		}
	if (spool_numbers(site, g->name, &left, err) == -1)
		due_fail(g, err);
	else
		g->lowest = left.count > 0 ? left.v[0] : UINT32_MAX;
	free(left.v);
	pruning_copy(pruning_of(r, i));
	g->removed = true;
	return 0;
}

static int
remove_articles(struct store_removal *r, struct error *err)
{
	const struct site *site = r->store->site;
	struct barrier *barrier;
	size_t files = 0;
	int result;

	for (size_t i = 0; i < r->count; i++)
		files += r->groups[i]->count;
	if (parallel_for_files(r->count, files, remove_from_group, r, err) ==
	    -1)
		return -1;
	barrier = site_barrier(site);
	/* A group that we could not enter would fail the barrier for all. */
	for (size_t i = 0; i < r->count; i++)
		if (r->groups[i]->removed) {
			spool_note(site, barrier,
			    (struct link){ r->groups[i]->name, 1 },
			    CHANGE_NAME);
			pruning_note(pruning_of(r, i), barrier);
		}
	result = barrier_wait(barrier, err);
	barrier_free(barrier);
	return result;
}

static void
unlist(struct store_removal *r, size_t i, struct barrier *barrier)
{
	struct due_group *g = r->groups[i];
	struct error err;

	g->unlisted = pruning_finish(pruning_of(r, i), barrier, &err) == 0;
	if (!g->unlisted)
		due_fail(g, &err);
}

static void
free_removal(struct store_removal *r)
{
	for (size_t i = 0; i < r->count; i++)
		pruning_free(pruning_of(r, i));
	free(((struct files_removal *)r)->prunings);
}

static int
detach(struct store *s, struct link link, struct error *err)
{
	return spool_detach(s->site, link, err);
}

const struct removing files_removing = {
	.size = sizeof(struct files_removal),
	.begin = begin,
	.remove = remove_articles,
	.unlist = unlist,
	.free = free_removal,
	.detach = detach,
};
