/* groups.c - the front page: the groups, by hierarchy. */
#include <stdlib.h>

#include "markup.h"
#include "news/format/html.h"

/* With more groups than this, a page lists their hierarchies instead. */
#define MOST_GROUPS 300
#define LARGEST_SHOWN 10

struct groups {
	const struct group_count *v;
	size_t count;
};

/* name up to the end of the component that starts at this offset. */
static struct slice
hierarchy_of(struct slice name, size_t start)
{
	return slice_head(name,
	    start + slice_find(slice_from(name, start), '.'));
}

static bool
is_within(struct slice name, struct slice hierarchy)
{
	return name.len > hierarchy.len && name.p[hierarchy.len] == '.' &&
	    slice_equal(slice_head(name, hierarchy.len), hierarchy);
}

/* Names are sorted, so those that start with "hierarchy." stand together. */
static struct groups
first_within(struct groups all, struct slice hierarchy)
{
	size_t count = 0;

	while (count < all.count && is_within(all.v[count].name, hierarchy))
		count++;
	return (struct groups){ all.v, count };
}

static void
add_group(struct request *r, const struct group_count *g)
{
	const struct slice about = descriptions_find(r->descriptions, g->name);
	struct buf *b = &r->out;

	buf_add_string(b, "<li>");
	add_group_link(b, g->name);
	if (about.len > 0) {
		buf_add_string(b, " <span class=\"about\">");
		add_line(b, about);
		buf_add_string(b, "</span>");
	}
	buf_add_string(b, " <span class=\"meta\">");
	add_count(b, g->articles, "article");
	buf_add_string(b, "</span></li>\n");
}

static void
add_hierarchy(struct buf *b, struct slice name, struct groups g)
{
	buf_add_string(b, "<li><a href=\"/?in=");
	route_add_encoded(b, name);
	buf_add_string(b, "\">");
	html_add_text(b, name);
	buf_add_string(b, ".*</a> <span class=\"meta\">");
	add_count(b, g.count, "group");
	buf_add_string(b, "</span></li>\n");
}

static int
compare_sizes(const void *left, const void *right)
{
	const struct group_count *a = left, *b = right;

	return a->articles != b->articles ? COMPARE(b->articles, a->articles) :
					    slice_compare(a->name, b->name);
}

static void
open_section(struct buf *b, struct slice heading)
{
	buf_add_string(b, "<section><h2>");
	html_add_text(b, heading);
	buf_add_string(b, "</h2><ul class=\"list rows\">\n");
}

/* Cross-posts bring in hundreds of groups, among which these would be lost. */
static void
add_largest(struct request *r, struct groups g)
{
	struct group_count *sorted = mem_alloc(g.count, sizeof *sorted);

	memcpy(sorted, g.v, g.count * sizeof *sorted);
	mem_sort(sorted, g.count, sizeof *sorted, compare_sizes);
	open_section(&r->out, slice_of("The largest"));
	for (size_t i = 0; i < LARGEST_SHOWN; i++)
		add_group(r, &sorted[i]);
	buf_add_string(&r->out, "</ul></section>\n");
	free(sorted);
}

static void
add_hierarchies(struct request *r, struct groups rest, size_t start)
{
	add_largest(r, rest);
	open_section(&r->out, slice_of("All, by hierarchy"));
	while (rest.count > 0) {
		const struct slice name = hierarchy_of(rest.v->name, start);
		struct groups g = first_within(rest, name);

		if (g.count > 1) {
			add_hierarchy(&r->out, name, g);
		} else {
			add_group(r, rest.v);
			g.count = 1;
		}
		rest =
		    (struct groups){ rest.v + g.count, rest.count - g.count };
	}
	buf_add_string(&r->out, "</ul></section>\n");
}

static void
add_sections(struct request *r, struct groups g, size_t start)
{
	for (size_t i = 0; i < g.count;) {
		const struct slice name = hierarchy_of(g.v[i].name, start);

		open_section(&r->out, name);
		do
			add_group(r, &g.v[i++]);
		while (i < g.count && is_within(g.v[i].name, name));
		buf_add_string(&r->out, "</ul></section>\n");
	}
}

int
page_groups(struct request *r, struct error *err)
{
	const struct slice in = buf_slice(&r->route.hierarchy);
	const size_t start = in.len > 0 ? in.len + 1 : 0;
	struct buf *b = &r->out;
	struct groups g;

	if (catalog_groups(r->catalog, &g.v, &g.count, err) == -1)
		return -1;
	if (in.len > 0) {
		for (; g.count > 0 && !is_within(g.v->name, in); g.count--)
			g.v++;
		if ((g = first_within(g, in)).count == 0)
			return FILE_ABSENT;
	}
	begin_page(r, in);
	buf_add_string(b, "<h1>");
	html_add_text(b, in);
	buf_add_string(b, in.len > 0 ? ".*" : "Newsgroups");
	buf_add_string(b, "</h1>\n<p class=\"meta\">");
	add_count(b, g.count, "group");
	buf_add_string(b, "</p>\n");
	if (g.count > MOST_GROUPS)
		add_hierarchies(r, g, start);
	else
		add_sections(r, g, start);
	end_page(r);
	return 0;
}
