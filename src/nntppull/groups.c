/* groups.c - the server's list of groups, and which of ours to pull. */
#include <stdio.h>
#include <stdlib.h>

#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/config/sys.h"
#include "news/format/grouplist.h"
#include "news/format/pattern.h"
#include "news/groups/groupedit.h"
#include "pull.h"

/* Ten times the list of the largest provider. */
#define MOST_LIST_BYTES (256 * MIB)
#define MOST_DESCRIPTION 1000
#define MODERATED "(Moderated)"

struct remote_group {
	struct slice name, description;
	bool moderated;
};

struct catalogue {
	struct remote_group **v;
	size_t count, room;
	struct table by_name;
	struct arena arena;
};

/* Each site fills control and junk for itself. */
static bool
is_chosen(struct slice patterns, struct slice name)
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
		if (is_chosen(patterns, name))
			note(all, name, line);
	}
	return result;
}

/* A server need not have descriptions. */
static int
catalogue_fetch(struct catalogue *all, struct client *c, struct slice patterns,
    struct error *err)
{
	int code;

	if (client_dial(c, err) == -1 ||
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

static void
catalogue_free(struct catalogue *all)
{
	free(all->v);
	table_free(&all->by_name);
	arena_free(&all->arena);
}

/* In a newsgroups file, the last word is what says that it is moderated. */
static void
describe(struct buf *b, const struct remote_group *g)
{
	struct slice text = g->description;

	if (slice_ends(text, MODERATED))
		text =
		    slice_trim(slice_head(text, text.len - strlen(MODERATED)));
	buf_add(b, text);
	if (g->moderated)
		buf_add_string(b, text.len > 0 ? " " MODERATED : MODERATED);
}

int
groups_print(struct client *c, struct slice patterns, struct error *err)
{
	struct catalogue all = { 0 };
	struct buf text = { 0 }, line = { 0 };
	const int result = catalogue_fetch(&all, c, patterns, err);

	for (size_t i = 0; result == 0 && i < all.count; i++) {
		text.len = line.len = 0;
		describe(&text, all.v[i]);
		(void)grouplist_describe(&line, slice_of(""), buf_slice(&text));
		text.len = 0;
		buf_add_printable(&text, all.v[i]->name);
		buf_add_char(&text, '\t');
		buf_add_printable(&text, slice_from(buf_slice(&line), 1));
		(void)puts(buf_string(&text));
	}
	buf_free(&text);
	buf_free(&line);
	catalogue_free(&all);
	return result;
}

static int
add_missing(struct turn *turn, const struct catalogue *all, struct error *err)
{
	struct active *active = turn_active(turn, err);
	struct groupedit *edit =
	    active != NULL ? groupedit_open(turn, active, err) : NULL;
	struct buf text = { 0 };
	int result = edit != NULL ? 0 : -1;

	for (size_t i = 0; result == 0 && i < all->count; i++) {
		const struct remote_group *g = all->v[i];
		const char *objection = group_name_objection(g->name);

		if (active_find(active, g->name) != NULL)
			continue;
		text.len = 0;
		describe(&text, g);
		if (objection != NULL)
			program_warn("`%.80s' is not made: %s", g->name.p,
			    objection);
		else if (groupedit_add(edit, g->name,
			     slice_of(g->moderated ? "m" : "y"),
			     slice_of("nntppull"), err) == NULL)
			result = -1;
		else
			groupedit_describe(edit, g->name, buf_slice(&text));
	}
	if (result == 0)
		result = groupedit_save(edit, err);
	groupedit_close(edit);
	buf_free(&text);
	return result;
}

int
groups_create(struct client *c, const struct site *site, struct slice patterns,
    struct error *err)
{
	struct catalogue all = { 0 };
	struct turn *turn = NULL;
	int result = -1;

	if (catalogue_fetch(&all, c, patterns, err) == 0 &&
	    (turn = turn_begin(site, err)) != NULL)
		result = add_missing(turn, &all, err);
	turn_finish(turn, result, err);
	catalogue_free(&all);
	return result;
}

static void
add_job(struct pull *p, struct slice group)
{
	p->jobs =
	    mem_grow(p->jobs, p->job_count, &p->job_room, sizeof *p->jobs);
	p->jobs[p->job_count++] =
	    (struct job){ .group = arena_copy(&p->names, group),
		    .bookmark = bookmarks_find(&p->bookmarks, group) };
}

int
groups_choose(struct pull *p, struct error *err)
{
	const struct active *active = NULL;
	const struct group *g;
	size_t cursor = 0;
	struct sys sys;

	if (sys_load(&sys, p->site, err) == 0)
		active = view_active(p->view, err);
	while (active != NULL && (g = active_next(active, &cursor)) != NULL)
		if (g->flag != GROUP_EXCLUDED && g->flag != GROUP_JUNKED &&
		    is_chosen(p->options->patterns, g->name) &&
		    pattern_match(sys.accepted, g->name))
			add_job(p, g->name);
	sys_free(&sys);
	return active != NULL ? 0 : -1;
}
