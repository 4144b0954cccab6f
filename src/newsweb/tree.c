/* tree.c - a thread as nested lists. */
#include <stdlib.h>

#include "markup.h"

/*
 * In a thread deeper than this, an only reply stands below its parent rather
 * than further in; and no list is nested deeper.
 */
#define MOST_LEVELS 14

/* What its replies need to know of an article. */
struct parent {
	size_t level;
	struct slice topic;
};

static struct slice
topic_of(const struct summary *s)
{
	struct slice rest = slice_trim(s->subject);

	while (slice_is_nocase(slice_head(rest, 3), "Re:"))
		rest = slice_trim(slice_from(rest, 3));
	return rest;
}

/* Old software cut subjects short, which is no change of topic. */
static bool
is_same_topic(struct slice a, struct slice b)
{
	return slice_equal_nocase(slice_head(a, b.len), slice_head(b, a.len));
}

static bool
is_only_reply(const struct thread *t, size_t i)
{
	const size_t depth = t->v[i].depth;

	if (depth != t->v[i - 1].depth + 1)
		return false;
	do
		i++;
	while (i < t->count && t->v[i].depth > depth);
	return i == t->count || t->v[i].depth < depth;
}

static void
add_node(struct buf *b, const struct summary *s, bool new_topic, bool here)
{
	if (s == NULL) {
		buf_add_string(b, "<div>(an article that is not here)</div>\n");
		return;
	}
	buf_add_string(b,
	    here ? "<div class=\"here\"><a aria-current=\"page\" href=\"" :
		   "<div><a href=\"");
	route_add_article(b, s->id);
	buf_add_string(b, "\">");
	add_line(b, author_of(s));
	buf_add_string(b,
	    here ? "</a><span class=\"aside\"> (this one)</span> " : "</a> ");
	add_date(b, s->place.date, false);
	buf_add_string(b, "</div>\n");
	if (new_topic) {
		buf_add_string(b, "<i>");
		add_line(b, topic_of(s));
		buf_add_string(b, "</i>");
	}
}

static void
close_lists(struct buf *b, size_t *open, size_t level)
{
	for (; *open > level; --*open)
		buf_add_string(b, "</li></ul>");
}

void
add_tree(struct buf *b, const struct thread *t, size_t here)
{
	size_t deepest = 0, open = 0;
	struct parent *parents;

	for (size_t i = 0; i < t->count; i++)
		if (t->v[i].depth > deepest)
			deepest = t->v[i].depth;
	/* Each depth's parent is at that index; the first has none. */
	parents = mem_alloc(deepest + 2, sizeof *parents);
	for (size_t i = 0; i < t->count; i++) {
		const struct summary *s = t->v[i].article;
		const struct parent *parent = &parents[t->v[i].depth];
		struct parent *self = &parents[t->v[i].depth + 1];

		*self = *parent;
		if (s != NULL)
			self->topic = topic_of(s);
		if (i == 0 || deepest < MOST_LEVELS || !is_only_reply(t, i)) {
			self->level += self->level < MOST_LEVELS;
			close_lists(b, &open, self->level);
			buf_add_string(b,
			    open < self->level ? "<ul><li>" : "</li><li>");
			open = self->level;
		}
		add_node(b, s, !is_same_topic(self->topic, parent->topic),
		    i == here);
	}
	close_lists(b, &open, 0);
	free(parents);
}
