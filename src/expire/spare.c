/* spare.c - letting off the links that a feed has not been sent yet. */
#include "spare.h"

#include <stdlib.h>

#include "news/cli/program.h"
#include "news/format/queueline.h"
#include "scan.h"

/* Without -v, a feed's losses are listed up to this many, and then counted. */
#define MOST_LISTED 20

struct reading {
	struct feeds *feeds;
	struct removal *due;
	bool nearly_full;
	size_t queue;
};

/* The due link that a queue's line names, or NULL.  *link points to n. */
static struct due_link *
due_link_of(const struct reading *r, struct slice line, struct link_name *n,
    struct link *link)
{
	return link_name_parse(r->feeds->site->arts.path, slice_word(&line), n,
		   link) ?
	    removal_find(r->due, *link) :
	    NULL;
}

/* To take one link from an article that stays would free no space. */
static bool
can_wait(const struct reading *r, const struct due_link *l)
{
	return l->outlived || (!l->urgent && !r->nearly_full);
}

static int
spare_line(void *context, struct slice line, struct error *err)
{
	const struct reading *r = context;
	struct link_name n;
	struct link link;
	struct due_link *l = due_link_of(r, line, &n, &link);

	(void)err;
	if (l != NULL && can_wait(r, l)) {
		l->spared = true;
		r->feeds->tallies[r->queue].spared++;
	} else if (l != NULL) {
		r->feeds->losing = true;
	}
	return 0;
}

static int
tell_loss(void *context, struct slice line, struct error *err)
{
	const struct reading *r = context;
	const struct feeds *f = r->feeds;
	struct buf article = { 0 };
	struct link_name n;
	struct link link;
	const struct due_link *l = due_link_of(r, line, &n, &link);

	(void)err;
	if (l == NULL || l->spared ||
	    (f->tallies[r->queue].lost++ >= MOST_LISTED && !f->verbose))
		return 0;
	scan_describe(&article, f->site, link.group, l);
	program_warn("%s %s %s: %s", f->queues.v[r->queue].feed,
	    f->dry_run ? "would lose" : "loses", buf_string(&article),
	    l->urgent ? "it has waited too long" : "the disk is nearly full");
	buf_free(&article);
	return 0;
}

/* A slip in sys must not keep us from freeing a full disk, so we go on. */
static void
cannot_know(struct feeds *f, const struct error *err)
{
	if (!f->unknown)
		f->why_unknown = *err;
	f->unknown = true;
}

static void
read_queues(struct reading *r,
    int (*visit)(void *context, struct slice line, struct error *err))
{
	struct feeds *f = r->feeds;
	struct error err;

	for (r->queue = 0; r->queue < f->queues.count; r->queue++)
		if (queue_each(f->site, f->queues.v[r->queue].name, visit, r,
			&err) == -1)
			cannot_know(f, &err);
}

static void
spare_all(const struct reading *r)
{
	for (size_t i = 0; i < r->due->group_count; i++) {
		struct due_group *g = r->due->groups[i];

		for (size_t k = 0; k < g->count; k++)
			if (can_wait(r, &g->links[k]))
				g->links[k].spared = true;
	}
}

void
spare_queued(struct feeds *f, struct removal *due, bool nearly_full)
{
	struct reading r = {
		.feeds = f, .due = due, .nearly_full = nearly_full
	};
	struct error err;

	if (f->tallies == NULL) {
		if (queue_list(f->site, &f->queues, &err) == -1)
			cannot_know(f, &err);
		f->tallies = mem_alloc(f->queues.count, sizeof *f->tallies);
	}
	f->losing = false;
	read_queues(&r, spare_line);
	if (f->unknown)
		spare_all(&r);
}

void
spare_tell_losses(struct feeds *f, struct removal *due)
{
	if (f->losing)
		read_queues(&(struct reading){ .feeds = f, .due = due },
		    tell_loss);
}

void
feeds_free(struct feeds *f)
{
	queue_list_free(&f->queues);
	free(f->tallies);
}
