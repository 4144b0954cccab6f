/*
 * thread.c - a thread as a tree, by Jamie Zawinski's method.
 *
 * Subjects join nothing.  Nothing here recurses, since a thread may be deep.
 */
#include <stdlib.h>

#include "reading.h"

/* An article, or one that is only referred to. */
struct node {
	const struct summary *article;
	struct node *parent;
	bool has_children;

	/* Of the children, those that lead to an article. */
	struct node *first, *last, *next;
	bool attached;
	size_t below; /* their depth */
};

struct tree {
	struct table by_key;
	struct arena arena;
	struct node root; /* above all that have no parent */
};

static struct node *
node_of(struct tree *t, int64_t key)
{
	struct node *n = number_get(&t->by_key, key);

	if (n == NULL) {
		n = arena_alloc(&t->arena, sizeof *n);
		*n = (struct node){ 0 };
		(void)number_add(&t->by_key, key, n, &t->arena);
	}
	return n;
}

/* A parent that would make a loop is ignored. */
static void
set_parent(struct node *child, struct node *parent)
{
	for (const struct node *n = parent; n != NULL && child->has_children;
	     n = n->parent)
		if (n == child)
			return;
	child->parent = parent;
	if (parent != NULL)
		parent->has_children = true;
}

/* An article's word on its own parent outranks what others imply. */
static void
add_member(struct tree *t, const struct card *card,
    const struct summary *article)
{
	struct node *own = node_of(t, card->key), *previous = NULL;
	struct slice refs = card->refs;

	for (int64_t key; card_next_ref(&refs, &key);) {
		struct node *n = node_of(t, key);

		if (n->parent == NULL && n->article == NULL)
			set_parent(n, previous);
		previous = n;
	}
	own->article = article;
	set_parent(own, previous);
}

/* Called for each member in turn, this puts each list of children in order. */
static void
attach(struct tree *t, struct node *n)
{
	for (; n != &t->root && !n->attached; n = n->parent) {
		if (n->parent == NULL)
			n->parent = &t->root;
		*(n->parent->first == NULL ? &n->parent->first :
					     &n->parent->last->next) = n;
		n->parent->last = n;
		n->attached = true;
	}
}

static void
flatten(struct catalog *c, struct tree *t, struct thread *thread)
{
	/* Each missing article that is shown joins at least two branches. */
	struct thread_node *v =
	    arena_alloc(&c->arena, 2 * thread->articles * sizeof *v);

	thread->v = v;
	for (struct node *n = &t->root; n != NULL;) {
		n->below = n->parent != NULL ? n->parent->below : 0;
		if (n->article != NULL || n->first != n->last)
			v[thread->count++] =
			    (struct thread_node){ n->article, n->below++ };
		if (n->first != NULL) {
			n = n->first;
			continue;
		}
		while (n != NULL && n->next == NULL)
			n = n->parent;
		if (n != NULL)
			n = n->next;
	}
}

int
catalog_thread(struct catalog *c, const struct summary *s,
    struct thread *thread, struct error *err)
{
	struct members m = { 0 };
	struct tree t = { 0 };
	int result = members_find(c, s->place.key, true, &m, err);
	const struct member *v = catalog_keep(c, m.v, m.count, sizeof *m.v);

	*thread = (struct thread){ .articles = m.count, .cut = m.cut };
	if (result == 0 && m.count == 0)
		return FILE_ABSENT;
	for (size_t i = 0; i < m.count && result == 0; i++) {
		add_member(&t, &v[i].card, &v[i].summary);
		result = catalog_check_time(c, err);
	}
	for (size_t i = 0; i < m.count && result == 0; i++)
		attach(&t, node_of(&t, v[i].card.key));
	if (result == 0)
		flatten(c, &t, thread);
	table_free(&t.by_key);
	arena_free(&t.arena);
	return catalog_result(c, result, err);
}
