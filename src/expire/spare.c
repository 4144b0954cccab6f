/* spare.c - letting off the links that a feed has not been sent yet. */
#include "expire.h"
#include "news/cli/program.h"
#include "news/store/store.h"

/* Without -v, a feed's losses are listed up to this many, and then counted. */
#define MOST_LISTED 20

struct look {
	struct expiry *e;
	size_t queue;
	bool losing;
};

static void
tell_loss(const struct look *look, struct link link, const struct due_link *v)
{
	const struct expiry *e = look->e;
	struct buf article = { 0 };

	describe(&article, e, &(struct due_group){ .name = link.group }, v);
	program_warn("%s %s %s: %s", e->queues.v[look->queue].feed,
	    e->dry_run ? "would lose" : "loses", buf_string(&article),
	    v->urgent ? "it has waited too long" : "the disk is nearly full");
	buf_free(&article);
}

/* The due link that a queue's line names, or NULL.  *link points to n. */
static struct due_link *
due_link_of(struct expiry *e, struct slice line, struct link_name *n,
    struct link *link)
{
	return link_name_parse(e->site.arts.path, slice_word(&line), n, link) ?
	    removal_find(&e->due, *link) :
	    NULL;
}

static bool
can_wait(const struct expiry *e, const struct due_link *v)
{
	return !v->urgent && !e->nearly_full;
}

static int
spare_line(void *context, struct slice line, struct error *err)
{
	struct look *look = context;
	struct link_name n;
	struct link link;
	struct due_link *v = due_link_of(look->e, line, &n, &link);

	(void)err;
	if (v != NULL && can_wait(look->e, v)) {
		v->spared = true;
		look->e->feeds[look->queue].spared++;
	} else if (v != NULL) {
		look->losing = true;
	}
	return 0;
}

static int
lose_line(void *context, struct slice line, struct error *err)
{
	const struct look *look = context;
	struct expiry *e = look->e;
	struct link_name n;
	struct link link;
	const struct due_link *v = due_link_of(e, line, &n, &link);

	(void)err;
	if (v != NULL && !v->spared &&
	    (e->feeds[look->queue].lost++ < MOST_LISTED || e->verbose))
		tell_loss(look, link, v);
	return 0;
}

/* A slip in sys must not keep us from freeing a full disk, so we go on. */
static void
cannot_know(struct expiry *e, struct error *err)
{
	if (e->queues_unknown)
		return;
	e->queues_unknown = true;
	error_wrap(err, "taking every article to be queued");
	e->status = program_report(e->dry_run ? NULL : &e->site, err);
}

static void
read_queues(struct look *look,
    int (*visit)(void *context, struct slice line, struct error *err))
{
	struct expiry *e = look->e;
	struct error err;

	for (look->queue = 0; look->queue < e->queues.count; look->queue++)
		if (queue_each(&e->site, e->queues.v[look->queue].name, visit,
			look, &err) == -1)
			cannot_know(e, &err);
}

static void
spare_all(struct expiry *e)
{
	for (size_t i = 0; i < e->due.group_count; i++) {
		struct due_group *g = e->due.groups[i];

		for (size_t k = 0; k < g->count; k++)
			if (can_wait(e, &g->links[k]))
				g->links[k].spared = true;
	}
}

bool
spare_queued(struct expiry *e)
{
	struct look look = { .e = e };
	struct error err;

	if (e->feeds == NULL) {
		if (queue_list(&e->site, &e->queues, &err) == -1)
			cannot_know(e, &err);
		e->feeds = mem_alloc(e->queues.count, sizeof *e->feeds);
	}
	if (store_nearly_full(e->store, &e->nearly_full, &err) == -1)
		e->status = program_report(e->dry_run ? NULL : &e->site, &err);
	read_queues(&look, spare_line);
	if (e->queues_unknown)
		spare_all(e);
	return look.losing;
}

void
tell_losses(struct expiry *e)
{
	read_queues(&(struct look){ .e = e }, lose_line);
}
