/* catalogue.c - a server's list of groups. */
#include "news/nntp/catalogue.h"

#include <stdlib.h>

#include "news/commit/turn.h"
#include "news/format/names.h"
#include "news/format/pattern.h"
#include "news/groups/groupedit.h"

/* Ten times the list of the largest provider. */
#define MOST_LIST_BYTES (256 * MIB)
#define MOST_DESCRIPTION 1000
#define MODERATED "(Moderated)"

/* Each site fills control and junk for itself. */
bool
catalogue_chooses(struct slice patterns, struct slice name)
{
	return pattern_match(patterns, name) &&
	    (!pattern_match(slice_of("control,junk"), name) ||
		pattern_names(patterns, name));
}

static struct remote_group *
append(struct catalogue *all, struct slice name, struct slice flag)
{
	struct remote_group *g = arena_alloc(&all->arena, sizeof *g);

	*g = (struct remote_group){ .name = arena_copy(&all->arena, name),
		.moderated = slice_is(flag, "m") };
	(void)table_add(&all->by_name, g->name, g);
	all->v = mem_grow(all->v, all->count, &all->room,
	    sizeof(struct remote_group *));
	return all->v[all->count++] = g;
}

static void
note_group(struct catalogue *all, struct slice name, struct slice rest)
{
	struct slice flag;

	(void)slice_word(&rest);
	(void)slice_word(&rest);
	flag = slice_word(&rest);
	if (!slice_is(flag, "x") && !slice_is(flag, "j") &&
	    !slice_starts(flag, "=") && group_name_valid(name) &&
	    table_get(&all->by_name, name) == NULL)
		(void)append(all, name, flag);
}

static void
note_description(struct catalogue *all, struct slice name, struct slice rest)
{
	struct remote_group *g = table_get(&all->by_name, name);

	if (g != NULL)
		g->description = arena_copy(&all->arena,
		    slice_head(slice_trim(rest), MOST_DESCRIPTION));
}

static int
read_list(struct client *c, struct catalogue *all, struct slice patterns,
    void (*note)(struct catalogue *, struct slice name, struct slice rest),
    struct error *err)
{
	struct slice line;
	int result;

	while ((result = client_line(c, UINT64_MAX, &line, err)) == 1) {
		const struct slice name = slice_word(&line);

		if (all->arena.used > MOST_LIST_BYTES)
			return error_set(err, ERROR_SYSTEM,
			    "%s: the list of groups passes %zu bytes",
			    c->remote->name, MOST_LIST_BYTES);
		if (catalogue_chooses(patterns, name))
			note(all, name, line);
	}
	return result;
}

/* A server need not have descriptions. */
int
catalogue_fetch(struct catalogue *all, struct client *c, struct slice patterns,
    struct error *err)
{
	int code;

	if ((!c->connected && client_dial(c, err) == -1) ||
	    (code = client_ask(c, err, "LIST")) == -1)
		return -1;
	if (code != 215)
		return client_unexpected(c, "LIST", err);
	if (read_list(c, all, patterns, note_group, err) == -1 ||
	    (code = client_ask(c, err, "LIST NEWSGROUPS")) == -1)
		return -1;
	return code == 215 ?
	    read_list(c, all, patterns, note_description, err) :
	    0;
}

void
catalogue_free(struct catalogue *all)
{
	free(all->v);
	table_free(&all->by_name);
	arena_free(&all->arena);
}

/* In a newsgroups file, the last word is what says that it is moderated. */
void
catalogue_describe(struct buf *b, const struct remote_group *g)
{
	struct slice text = g->description;

	if (slice_ends(text, MODERATED))
		text =
		    slice_trim(slice_head(text, text.len - strlen(MODERATED)));
	buf_add(b, text);
	if (g->moderated)
		buf_add_string(b, text.len > 0 ? " " MODERATED : MODERATED);
}

static struct slice
flag_of(const struct remote_group *g)
{
	return slice_of(g->moderated ? "m" : "y");
}

struct editing {
	struct active *active;
	struct groupedit *edit;
	uint32_t spent;
	catalogue_declined *declined;
};

static void
describe(const struct editing *e, const struct remote_group *g)
{
	struct buf text = { 0 };

	catalogue_describe(&text, g);
	groupedit_describe(e->edit, g->name, buf_slice(&text));
	buf_free(&text);
}

/* ours is NULL if active lacks it. */
static int
add_group(const struct editing *e, const struct remote_group *g,
    struct group *ours, struct error *err)
{
	const char *objection = group_name_objection(g->name);

	if (ours == NULL && objection != NULL) {
		if (e->declined != NULL)
			e->declined(g->name, objection);
		return 0;
	}
	if (ours == NULL) {
		if ((ours = groupedit_add(e->edit, g->name, flag_of(g),
			 slice_of("nntppull"), err)) == NULL)
			return -1;
		describe(e, g);
	}
	if (ours->high < e->spent) {
		active_raise_high(e->active, ours, e->spent);
		active_set_low(e->active, ours, e->spent + 1);
	}
	return 0;
}

/*
 * A dropped group stays on the list for as long as it is in active.  A post to
 * it is then refused by the provider, and so is not lost in silence.
 */
static int
apply_change(const struct editing *e, struct remote_group *g, struct error *err)
{
	struct group *ours = active_find(e->active, g->name);

	if (g->change == CHANGE_NEW)
		return add_group(e, g, ours, err);
	if (g->change == CHANGE_FLAG && ours != NULL &&
	    (ours->flag == GROUP_OPEN || ours->flag == GROUP_MODERATED)) {
		active_set_flag(e->active, ours, flag_of(g));
		describe(e, g);
	}
	if (g->change == CHANGE_DROPPED &&
	    (ours == NULL || ours->low > ours->high)) {
		g->change = CHANGE_FORGOTTEN;
		if (ours != NULL)
			groupedit_remove(e->edit, ours);
	}
	return 0;
}

int
catalogue_create(const struct catalogue *all, const struct site *site,
    uint32_t spent, catalogue_declined *declined, struct error *err)
{
	struct editing e = { .spent = spent, .declined = declined };
	struct turn *turn = turn_begin(site, err);
	int result = -1;

	if (turn != NULL && (e.active = turn_active(turn, err)) != NULL &&
	    (e.edit = groupedit_open(turn, e.active, err)) != NULL)
		result = 0;
	for (size_t i = 0; result == 0 && i < all->count; i++)
		result = apply_change(&e, all->v[i], err);
	if (result == 0)
		result = groupedit_save(e.edit, err);
	groupedit_close(e.edit);
	turn_finish(turn, result, err);
	return result;
}

static int
compare_with_old(void *context, struct slice line, struct error *err)
{
	struct catalogue *all = context;
	const struct slice name = slice_word(&line), flag = slice_word(&line);
	struct remote_group *g = table_get(&all->by_name, name);

	(void)err;
	if (g == NULL)
		append(all, name, flag)->change = CHANGE_DROPPED;
	else if (g->change == CHANGE_NEW)
		g->change = g->moderated == slice_is(flag, "m") ? CHANGE_NONE :
								  CHANGE_FLAG;
	return 0;
}

static int
leave_to_other(void *context, struct slice line, struct error *err)
{
	const struct catalogue *all = context;
	struct remote_group *g = table_get(&all->by_name, slice_word(&line));

	(void)err;
	if (g != NULL && g->change == CHANGE_DROPPED)
		g->change = CHANGE_FORGOTTEN;
	return 0;
}

/* Set each group's `change'. */
static int
find_changes(struct catalogue *all, const struct provider *p,
    const struct site *site, struct error *err)
{
	const size_t listed = all->count;
	struct providers others = { 0 };
	int result = provider_each_group(p, site, compare_with_old, all, err);

	/* Without a login, a provider may list only a few. */
	if (all->count - listed > listed)
		for (size_t i = listed; i < all->count; i++)
			all->v[i]->change = CHANGE_NONE;
	else if (result != -1 && all->count > listed)
		result = providers_load(&others, site, err);
	for (size_t i = 0; i < others.count && result != -1; i++)
		if (strcmp(others.v[i].remote.name, p->remote.name) != 0)
			result = provider_each_group(&others.v[i], site,
			    leave_to_other, all, err);
	providers_free(&others);
	return result;
}

int
catalogue_record(struct catalogue *all, const struct provider *p,
    const struct site *site, const struct dir *marks, bool follow,
    struct error *err)
{
	struct buf lines = { 0 };
	int result;

	if (find_changes(all, p, site, err) == -1 ||
	    (follow &&
		catalogue_create(all, site, LEAF_SPENT, NULL, err) == -1))
		return -1;
	for (size_t i = 0; i < all->count; i++)
		if (all->v[i]->change != CHANGE_FORGOTTEN)
			buf_printf(&lines, "%s%s\n", all->v[i]->name.p,
			    all->v[i]->moderated ? " m" : "");
	result = provider_save_groups(p, marks, buf_string(&lines), err);
	buf_free(&lines);
	return result;
}
