/*
 * visible.c - what of a readable group a client may see.
 *
 * A closed group shows in other groups in two ways: its control messages and
 * its junk are filed there, and the Xref of a cross-post names it.
 */
#include "news/format/article.h"
#include "session.h"

bool
reads_all(const struct session *s)
{
	const struct slice patterns = right_of(s, RIGHT_READ);

	return slice_is(patterns, "all") || slice_is(patterns, "~*");
}

static bool
leads_to(const struct active *active, const char *name, struct slice group)
{
	const struct group *g = active_resolve(active, slice_of(name));

	return slice_is(group, name) ||
	    (g != NULL && slice_equal(g->name, group));
}

/* Is it a group that gets articles which do not name it? */
static bool
is_catch_all(const struct active *active, struct slice group)
{
	return slice_starts(group, "control.") ||
	    leads_to(active, "control", group) ||
	    leads_to(active, "junk", group);
}

/*
 * As for a cross-post, one readable group is enough.  But a name under which
 * nothing is filed here cannot make up for one that is closed.
 */
static bool
may_read_groups(const struct session *s, const struct active *active,
    struct slice newsgroups)
{
	bool closed = newsgroups.len == 0;
	struct slice name;

	while (group_list_next(&newsgroups, &name)) {
		const struct group *g = active_resolve(active, name);

		if (!may(s, RIGHT_READ, g != NULL ? g->name : name))
			closed = true;
		else if (g != NULL && g->flag != GROUP_EXCLUDED &&
		    g->flag != GROUP_JUNKED)
			return true;
	}
	return !closed;
}

/* Set *active if the group's articles must be judged singly, else to NULL. */
static int
needs_judging(struct session *s, struct slice group,
    const struct active **active, struct error *err)
{
	*active = NULL;
	if (reads_all(s))
		return 0;
	if ((*active = view_active(s->view, err)) == NULL)
		return -1;
	if (!is_catch_all(*active, group))
		*active = NULL;
	return 0;
}

static int
judge_article(struct session *s, const struct active *active, struct link link,
    struct error *err)
{
	const int result =
	    check_client(s, err) == -1 ? -1 : read_header(s, link, err);

	if (result != 0)
		return result;
	return may_read_groups(s, active,
		   header_find(buf_slice(&s->text), "Newsgroups")) ?
	    0 :
	    FILE_ABSENT;
}

int
check_visible(struct session *s, struct link link, struct error *err)
{
	const struct active *active;

	if (!may(s, RIGHT_READ, link.group))
		return FILE_ABSENT;
	if (needs_judging(s, link.group, &active, err) == -1)
		return -1;
	return active != NULL ? judge_article(s, active, link, err) : 0;
}

struct screening {
	struct session *s;
	const struct active *active;
	struct slice group;
	overview_visit *visit;
	void *context;
};

static int
visit_if_visible(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	const struct screening *f = context;
	const int result = judge_article(f->s, f->active,
	    (struct link){ f->group, number }, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	return f->visit(f->context, number, fields, err);
}

int
visible_overview(struct session *s, struct slice group, struct range range,
    overview_visit *visit, void *context, struct error *err)
{
	struct screening f = { s, NULL, group, visit, context };

	if (needs_judging(s, group, &f.active, err) == -1)
		return -1;
	return view_overview(s->view, group, range.first, range.last,
	    f.active != NULL ? visit_if_visible : visit,
	    f.active != NULL ? &f : context, err);
}

struct slice
visible_xref(struct session *s, struct slice xref)
{
	struct slice rest = xref, word;
	bool hidden = false;

	if (reads_all(s))
		return xref;
	s->xref.len = 0;
	buf_add(&s->xref, slice_word(&rest)); /* the site's name */
	while ((word = slice_word(&rest)).len > 0)
		if (may(s, RIGHT_READ,
			slice_head(word, slice_find(word, ':')))) {
			buf_add_char(&s->xref, ' ');
			buf_add(&s->xref, word);
		} else {
			hidden = true;
		}
	return hidden ? buf_slice(&s->xref) : xref;
}
