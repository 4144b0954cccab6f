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

static void
note_group(struct catalogue *all, struct slice name, struct slice rest)
{
	struct remote_group *g;
	struct slice flag;

	(void)slice_word(&rest);
	(void)slice_word(&rest);
	flag = slice_word(&rest);
	if (slice_is(flag, "x") || slice_is(flag, "j") ||
	    slice_starts(flag, "=") || !group_name_valid(name) ||
	    table_get(&all->by_name, name) != NULL)
		return;
	g = arena_alloc(&all->arena, sizeof *g);
	*g = (struct remote_group){ .name = arena_copy(&all->arena, name),
		.moderated = slice_is(flag, "m") };
	(void)table_add(&all->by_name, g->name, g);
	all->v = mem_grow(all->v, all->count, &all->room,
	    sizeof(struct remote_group *));
	all->v[all->count++] = g;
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

static int
add_group(struct groupedit *edit, const struct remote_group *g,
    struct error *err)
{
	struct buf text = { 0 };

	if (groupedit_add(edit, g->name, slice_of(g->moderated ? "m" : "y"),
		slice_of("nntppull"), err) == NULL)
		return -1;
	catalogue_describe(&text, g);
	groupedit_describe(edit, g->name, buf_slice(&text));
	buf_free(&text);
	return 0;
}

static int
add_missing(struct turn *turn, const struct catalogue *all, uint32_t spent,
    catalogue_declined *declined, struct error *err)
{
	struct active *active = turn_active(turn, err);
	struct groupedit *edit =
	    active != NULL ? groupedit_open(turn, active, err) : NULL;
	int result = edit != NULL ? 0 : -1;

	for (size_t i = 0; result == 0 && i < all->count; i++) {
		const struct remote_group *g = all->v[i];
		const char *objection = group_name_objection(g->name);
		const bool missing = active_find(active, g->name) == NULL;
		struct group *ours;

		if (g->known)
			continue;
		if (missing && objection == NULL)
			result = add_group(edit, g, err);
		else if (missing && declined != NULL)
			declined(g->name, objection);
		if ((ours = active_find(active, g->name)) != NULL &&
		    ours->high < spent) {
			active_raise_high(active, ours, spent);
			active_set_low(active, ours, spent + 1);
		}
	}
	if (result == 0)
		result = groupedit_save(edit, err);
	groupedit_close(edit);
	return result;
}

int
catalogue_create(const struct catalogue *all, const struct site *site,
    uint32_t spent, catalogue_declined *declined, struct error *err)
{
	struct turn *turn = turn_begin(site, err);
	const int result =
	    turn != NULL ? add_missing(turn, all, spent, declined, err) : -1;

	turn_finish(turn, result, err);
	return result;
}

struct merging {
	struct catalogue *all;
	struct buf lines;
};

/*
 * A group that the provider has dropped stays on the list.  A post to it is
 * then refused, and so is not lost in silence.
 */
static int
keep_group(void *context, struct slice name, struct error *err)
{
	struct merging *m = context;
	struct remote_group *g = table_get(&m->all->by_name, name);

	(void)err;
	if (g != NULL)
		g->known = true;
	buf_printf(&m->lines, "%.*s\n", SLICE_ARGS(name));
	return 0;
}

int
catalogue_record(struct catalogue *all, const struct provider *p,
    const struct site *site, const struct dir *marks, bool create,
    struct error *err)
{
	struct merging m = { .all = all };
	int result = provider_each_group(p, site, keep_group, &m, err);
	const size_t before = m.lines.len;

	for (size_t i = 0; i < all->count; i++)
		if (!all->v[i]->known)
			buf_printf(&m.lines, "%s\n", all->v[i]->name.p);
	if (result != -1 && create && m.lines.len > before)
		result = catalogue_create(all, site, LEAF_SPENT, NULL, err);
	if (result != -1)
		result =
		    provider_save_groups(p, marks, buf_string(&m.lines), err);
	buf_free(&m.lines);
	return result;
}
