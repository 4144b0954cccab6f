/*
 * lists.c - the groups that a mail belongs in, and the feeds that have had it.
 *
 * A list is a feed whose sender is viamail.  A mail to two of them comes twice
 * with one Message-ID, so the first copy must be filed for both.  Where that
 * could not be done, the second is filed under another ID.
 */
#include <stdlib.h>
#include <sysexits.h>

#include "news/config/batchparms.h"
#include "news/config/sys.h"
#include "news/format/names.h"
#include "news/format/pattern.h"
#include "news/groups/active.h"
#include "news/post/gateway.h"
#include "news/view/view.h"
#include "newsmail.h"

struct lists {
	struct sys sys;
	struct batchparms parms;
	struct active *active;
};

/* Any faulty line of batchparms may be meant for a list. */
struct lists *
lists_load(const struct site *site, struct error *err)
{
	struct lists *l = mem_alloc(1, sizeof *l);

	if (sys_load(&l->sys, site, err) != -1 &&
	    batchparms_load(&l->parms, site, err) != -1 &&
	    (l->active = active_load(&site->ctl, err)) != NULL)
		return l;
	lists_free(l);
	return NULL;
}

void
lists_free(struct lists *l)
{
	active_free(l->active);
	batchparms_free(&l->parms);
	sys_free(&l->sys);
	free(l);
}

/* The address to which a feed is mailed, or NULL. */
static const char *
address_of(const struct lists *l, const struct feed *f)
{
	const struct batchparm *p = batchparms_for(&l->parms, f->site.p);

	return p != NULL && p->sender == SENDER_MAIL ? p->argument : NULL;
}

static bool
takes_any(const struct feed *f, struct slice groups)
{
	struct slice name;

	while (group_list_next(&groups, &name))
		if (pattern_match(f->groups, name))
			return true;
	return false;
}

static bool
has_group(struct slice groups, const struct group *g)
{
	struct slice name;

	while (group_list_next(&groups, &name))
		if (slice_equal(name, g->name))
			return true;
	return false;
}

/* NULL unless an article for this name would be filed in a group. */
static const struct group *
carried(const struct lists *l, struct slice name)
{
	const struct group *g = active_resolve(l->active, name);

	return g != NULL && g->flag != GROUP_EXCLUDED &&
		g->flag != GROUP_JUNKED &&
		pattern_match(l->sys.accepted, g->name) ?
	    g :
	    NULL;
}

/* The group that a feed's patterns start with, if they do. */
static const struct group *
twin_of(const struct lists *l, const struct feed *f)
{
	struct slice patterns = f->groups;

	(void)slice_take(&patterns, "~");
	return carried(l, slice_trim(slice_cut(&patterns, ',')));
}

/* One list's approval is not another's, so no moderated group is added. */
static void
add_other_groups(struct buf *groups, const struct lists *l, struct slice head)
{
	for (size_t i = 0; i < l->sys.count; i++) {
		const char *address = address_of(l, &l->sys.feeds[i]);
		const struct group *twin = twin_of(l, &l->sys.feeds[i]);

		if (address != NULL && twin != NULL &&
		    twin->flag != GROUP_MODERATED &&
		    !has_group(buf_slice(groups), twin) &&
		    gateway_list_has(head, address))
			buf_printf(groups, ",%.*s", SLICE_ARGS(twin->name));
	}
}

/* A mail need not say which list it came through, so all are ruled out. */
static void
add_path(struct gating *g, const struct lists *l)
{
	for (size_t i = 0; i < l->sys.count; i++) {
		const struct feed *f = &l->sys.feeds[i];

		if (address_of(l, f) != NULL &&
		    takes_any(f, buf_slice(&g->groups)))
			buf_printf(&g->path, "%s!", f->site.p);
	}
	/* With no site in its Path, it would pass for a post made here. */
	if (g->path.len == 0)
		buf_add_string(&g->path, "mail.invalid!");
}

int
lists_place(struct gating *g, const struct lists *l, struct slice name,
    struct slice head, struct error *err)
{
	const struct group *group = carried(l, name);

	if (group == NULL) {
		error_set(err, ERROR_DATA, "this site does not carry `%.*s'",
		    SLICE_ARGS(name));
		return EX_NOUSER;
	}
	if (group->flag == GROUP_MODERATED && g->approver == NULL) {
		error_set(err, ERROR_DATA,
		    "%.*s is moderated, and a mail cannot approve itself",
		    SLICE_ARGS(name));
		return EX_NOPERM;
	}
	buf_add(&g->groups, group->name);
	add_other_groups(&g->groups, l, head);
	add_path(g, l);
	return 0;
}

/* Has the group this link?  Or may it be a post of ours that a list returns? */
static bool
is_near(const struct lists *l, struct slice group, const struct histlink *link)
{
	if (histlink_is(link, (struct link){ group, link->link.number }))
		return true;
	for (size_t i = 0; i < l->sys.count; i++) {
		const struct feed *f = &l->sys.feeds[i];

		if (address_of(l, f) != NULL && takes_any(f, group) &&
		    takes_any(f, link->link.group))
			return true;
	}
	return false;
}

int
lists_place_again(struct gating *g, const struct lists *l,
    const struct site *site, struct slice id, struct error *err)
{
	struct view *view = view_open(site, STORE_ANY_ORDER, err);
	struct slice groups = buf_slice(&g->groups);
	const struct slice group = slice_cut(&groups, ',');
	struct index_hit hit;
	struct histlink link;
	int result = view != NULL ? view_find(view, id, &hit, err) : -1;

	/* What was refused, cancelled or taken down must not come back so. */
	if (result == 1)
		result = histline_has(&hit.entry, LINK_LIVE);
	while (result == 1 && histline_next(&hit.entry.links, &link))
		result = !is_near(l, group, &link);
	if ((g->again = result == 1)) {
		g->groups.len = group.len;
		g->path.len = 0;
		add_path(g, l);
	}
	view_close(view);
	return result;
}
