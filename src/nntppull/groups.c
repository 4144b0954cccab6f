/* groups.c - printing and making the server's groups, and which to pull. */
#include <stdio.h>

#include "news/cli/program.h"
#include "news/config/sys.h"
#include "news/format/grouplist.h"
#include "news/format/pattern.h"
#include "news/nntp/catalogue.h"
#include "news/nntp/demand.h"
#include "pull.h"

int
groups_print(struct client *c, struct slice patterns, struct error *err)
{
	struct catalogue all = { 0 };
	struct buf text = { 0 }, line = { 0 };
	const int result = catalogue_fetch(&all, c, patterns, err);

	for (size_t i = 0; result == 0 && i < all.count; i++) {
		text.len = line.len = 0;
		catalogue_describe(&text, all.v[i]);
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

static void
tell_declined(struct slice name, const char *why)
{
	program_warn("`%.80s' is not made: %s", name.p, why);
}

int
groups_create(struct client *c, const struct site *site, struct slice patterns,
    struct error *err)
{
	struct catalogue all = { 0 };
	int result = catalogue_fetch(&all, c, patterns, err);

	if (result == 0)
		result = catalogue_create(&all, site, 0, tell_declined, err);
	catalogue_free(&all);
	return result;
}

struct choice {
	struct pull *pull;
	const struct active *active;
	struct sys sys;
	struct demand demand;
};

/* g may be NULL. */
static void
add_job(const struct choice *c, const struct group *g)
{
	struct pull *p = c->pull;

	if (g == NULL || g->flag == GROUP_EXCLUDED || g->flag == GROUP_JUNKED ||
	    !pattern_match(c->sys.accepted, g->name))
		return;
	p->jobs =
	    mem_grow(p->jobs, p->job_count, &p->job_room, sizeof *p->jobs);
	p->jobs[p->job_count++] =
	    (struct job){ .group = arena_copy(&p->names, g->name),
		    .bookmark = bookmarks_find(&p->bookmarks, g->name) };
}

static int
add_if_demanded(void *context, struct slice line, struct error *err)
{
	const struct choice *c = context;
	const struct options *o = c->pull->options;
	const struct slice name = slice_word(&line),
			   pinned = o->provider->pinned;

	(void)err;
	if (o->visited != NULL ?
		slice_is(name, o->visited) :
		demand_wants(&c->demand, demand_find(&c->demand, name)) ||
		    (pinned.len > 0 && pattern_match(pinned, name)))
		add_job(c, active_find(c->active, name));
	return 0;
}

static int
choose(struct choice *c, struct error *err)
{
	const struct options *o = c->pull->options;
	const struct site *site = c->pull->site;
	const struct group *g;

	if (sys_load(&c->sys, site, err) == -1 ||
	    (c->active = view_active(c->pull->view, err)) == NULL)
		return -1;
	if (o->provider != NULL)
		return demand_load(&c->demand, site, err) == -1 ?
		    -1 :
		    provider_each_group(o->provider, site, add_if_demanded, c,
			err);
	for (size_t at = 0; (g = active_next(c->active, &at)) != NULL;)
		if (catalogue_chooses(o->patterns, g->name))
			add_job(c, g);
	return 0;
}

int
groups_choose(struct pull *p, struct error *err)
{
	struct choice c = { .pull = p };
	const int result = choose(&c, err);

	sys_free(&c.sys);
	demand_free(&c.demand);
	return result == -1 ? -1 : 0;
}
