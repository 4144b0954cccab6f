/* spare.c - letting off the links that a feed has not been sent yet. */
#include "expire.h"
#include "news/program.h"
#include "news/spool.h"

/* Without -v, a feed's losses are listed up to this many, and then counted. */
#define MOST_LISTED 20

struct look {
	struct expiry *e;
	size_t queue;
};

static void
tell_loss(const struct look *look, struct link link, const struct victim *v)
{
	const struct expiry *e = look->e;
	struct buf article = { 0 };

	describe(&article, e, &(struct victim_group){ .name = link.group }, v);
	program_warn("%s %s %s: %s", e->queues.v[look->queue].feed,
	    e->dry_run ? "would lose" : "loses", buf_string(&article),
	    v->urgent ? "it has waited too long" : "the disk is nearly full");
	buf_free(&article);
}

static int
look_at_line(void *context, struct slice line, struct error *err)
{
	const struct look *look = context;
	struct expiry *e = look->e;
	struct feed_tally *tally = &e->feeds[look->queue];
	struct spool_name n;
	struct link link;
	struct victim *v;

	(void)err;
	if (!spool_parse_name(&e->site, slice_word(&line), &n, &link) ||
	    (v = removal_find(&e->due, link)) == NULL)
		return 0;
	if (!v->urgent && !e->nearly_full) {
		v->spared = true;
		tally->spared++;
	} else if (tally->lost++ < MOST_LISTED || e->verbose) {
		tell_loss(look, link, v);
	}
	return 0;
}

int
spare_queued(struct expiry *e, struct error *err)
{
	if (e->feeds == NULL) {
		if (queue_list(&e->site, &e->queues, err) == -1)
			return -1;
		e->feeds = mem_alloc(e->queues.count, sizeof *e->feeds);
	}
	if (spool_nearly_full(&e->site, &e->nearly_full, err) == -1)
		return -1;
	for (size_t i = 0; i < e->queues.count; i++)
		if (queue_each(&e->site, e->queues.v[i].name, look_at_line,
			&(struct look){ e, i }, err) == -1)
			return -1;
	return 0;
}
