/* spare.c - letting off the links that a feed has not been sent yet. */
#include "spare.h"

#include <stdlib.h>

#include "news/cli/program.h"
#include "news/format/article.h"
#include "news/format/path.h"
#include "news/format/queueline.h"
#include "news/history/history.h"
#include "news/site/disks.h"
#include "news/store/repairing.h"

/* Without -v, a feed's losses are listed up to this many, and then counted. */
#define MOST_LISTED 20

struct reading {
	struct feeds *feeds;
	struct round *round;
	size_t queue;
	struct buf text;
};

static int
note_id(void *context, struct slice line, uint64_t offset, struct error *err)
{
	const struct reading *r = context;
	struct feeds *f = r->feeds;
	struct histline h;
	struct histlink l;

	(void)offset;
	(void)err;
	if (!histline_parse(line, &h))
		return 0;
	while (histline_next(&h.links, &l))
		if (l.state == LINK_LIVE &&
		    removal_find(&r->round->due, l.link) != NULL) {
			struct link *link = arena_alloc(&f->ids, sizeof *link);

			*link =
			    (struct link){ arena_copy(&f->ids, l.link.group),
				    l.link.number };
			(void)table_add(&f->by_id, arena_copy(&f->ids, h.id),
			    link);
			break;
		}
	return 0;
}

/* What a queue's line names. */
struct queued {
	struct due_link *due; /* NULL if it is not due */
	struct link link;
	struct link_name name;
};

static int
look_up(struct reading *r, struct slice line, struct queued *q,
    struct error *err)
{
	const struct feeds *f = r->feeds;
	const struct slice word = slice_word(&line);
	const struct link *by_id;

	q->due = NULL;
	if (!slice_starts(word, "<") || !slice_ends(word, ">")) {
		if (!link_name_parse(f->site->arts.path, word, &q->name,
			&q->link))
			return 0;
	} else if (f->by_id.count == 0 &&
	    history_each(f->site, r->round->from, r->round->to, note_id, r,
		err) == -1) {
		return -1;
	} else if ((by_id = table_get(&f->by_id, word)) == NULL) {
		return 0;
	} else {
		q->link = *by_id;
	}
	q->due = removal_find(&r->round->due, q->link);
	return 0;
}

/* Does its Path name no site but ours?  If we cannot read it, that may be. */
static bool
may_be_local(struct reading *r, struct link link)
{
	struct feeds *f = r->feeds;
	struct slice path, site;
	struct error err;
	const int result = store_read(f->store, link, SIZE_MAX, &r->text, &err);

	if (result == -1 && f->unread++ == 0)
		f->why_unread = err;
	if (result != 0)
		return result == -1;
	path = header_find(buf_slice(&r->text), "Path");
	(void)path_next(&path, &site);
	return !path_next(&path, &site);
}

/* To take one link from an article that stays would free no space. */
static bool
can_wait(struct reading *r, struct link link, const struct due_link *l)
{
	return l->spared || l->outlived || (!l->urgent && !l->on_full_disk) ||
	    may_be_local(r, link);
}

static int
spare_line(void *context, struct slice line, struct error *err)
{
	struct reading *r = context;
	struct queued q;

	if (look_up(r, line, &q, err) == -1)
		return -1;
	if (q.due != NULL && can_wait(r, q.link, q.due)) {
		q.due->spared = true;
		r->feeds->tallies[r->queue].spared++;
	} else if (q.due != NULL) {
		r->feeds->losing = true;
	}
	return 0;
}

static int
tell_loss(void *context, struct slice line, struct error *err)
{
	struct reading *r = context;
	const struct feeds *f = r->feeds;
	struct buf article = { 0 };
	struct queued q;

	if (look_up(r, line, &q, err) == -1)
		return -1;
	if (q.due == NULL || q.due->spared ||
	    (f->tallies[r->queue].lost++ >= MOST_LISTED && !f->verbose))
		return 0;
	scan_describe(&article, f->site, q.link.group, q.due);
	program_warn("%s %s %s: %s", f->queues.v[r->queue].feed,
	    f->dry_run ? "would lose" : "loses", buf_string(&article),
	    q.due->urgent ? "it has waited too long" :
			    "the disk is nearly full");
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
spare_all(struct reading *r)
{
	for (size_t i = 0; i < r->round->due.group_count; i++) {
		struct due_group *g = r->round->due.groups[i];

		for (struct due_link *l = g->links; l < g->links + g->count;
		     l++)
			l->spared =
			    can_wait(r, (struct link){ g->name, l->number }, l);
	}
}

/* In either store, a group's overview is on the disk that has its articles. */
static void
note_full_disks(struct reading *r)
{
	struct feeds *f = r->feeds;
	struct error err;

	for (size_t i = 0; i < r->round->due.group_count; i++) {
		struct due_group *g = r->round->due.groups[i];
		int full;

		r->text.len = 0;
		store_repairing(f->store)->overview_name(f->store, g->name,
		    &r->text);
		full = disk_nearly_full(f->site, buf_slice(&r->text), &err);
		if (full == -1)
			cannot_know(f, &err);
		for (size_t k = 0; k < g->count; k++)
			g->links[k].on_full_disk = full == 1;
	}
}

void
spare_queued(struct feeds *f, struct round *round)
{
	struct reading r = { .feeds = f, .round = round };
	struct error err;

	if (f->tallies == NULL) {
		if (queue_list(f->site, &f->queues, &err) == -1)
			cannot_know(f, &err);
		f->tallies = mem_alloc(f->queues.count, sizeof *f->tallies);
	}
	f->losing = false;
	note_full_disks(&r);
	read_queues(&r, spare_line);
	if (f->unknown)
		spare_all(&r);
	buf_free(&r.text);
}

void
spare_tell_losses(struct feeds *f, struct round *round)
{
	if (f->losing)
		read_queues(&(struct reading){ .feeds = f, .round = round },
		    tell_loss);
	table_free(&f->by_id);
	arena_free(&f->ids);
}

void
feeds_free(struct feeds *f)
{
	queue_list_free(&f->queues);
	free(f->tallies);
}
