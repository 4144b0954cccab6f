/*
 * demand.c - after the heading, "pulled expired" and then a line "group read
 * visited" for each group.
 */
#include "news/nntp/demand.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "news/format/date.h"
#include "news/site/lock.h"
#include "news/site/statefile.h"

#define DEMAND_FILE "nntp.demand"
#define LOCK_DEMAND "LOCKdemand"
/* Times are kept to within this part of `demand-days'. */
#define PRECISION 300

static const struct state_format format = { "tidings-demand", 1, STATE_CURSOR,
	NULL };

static bool
read_time(struct slice word, int64_t *when)
{
	const int64_t now = time(NULL);
	uint64_t n;

	if (!slice_number(word, INT64_MAX, &n))
		return false;
	*when = (int64_t)n < now ? (int64_t)n : now;
	return true;
}

/* The time by which groups age.  It stops a day after the last pull. */
static int64_t
running_time(const struct demand *d)
{
	const int64_t now = time(NULL);

	return now - d->pulled > DAY ? d->pulled + DAY : now;
}

static bool
is_recent(const struct demand *d, int64_t when)
{
	return when != 0 &&
	    running_time(d) - when <= d->site->conf.demand_days.seconds;
}

static struct demanded *
append(struct demand *d, struct demanded entry)
{
	struct demanded *g = arena_alloc(&d->arena, sizeof *g);

	*g = entry;
	g->group = arena_copy(&d->arena, entry.group);
	(void)table_add(&d->by_group, g->group, g);
	d->v = mem_grow(d->v, d->count, &d->room, sizeof(struct demanded *));
	d->v[d->count++] = g;
	return g;
}

/* A damaged line costs its own group alone, until that is read again. */
static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct demand *d = context;
	struct demanded g = { .group = slice_word(&line) };
	const struct slice second = slice_word(&line);

	(void)err;
	if (number == 1) {
		(void)read_time(g.group, &d->pulled);
		(void)read_time(second, &d->expired);
	} else if (read_time(second, &g.read) &&
	    read_time(slice_word(&line), &g.visited) &&
	    (is_recent(d, g.read) || is_recent(d, g.visited)) &&
	    demand_find(d, g.group) == NULL) {
		(void)append(d, g);
	}
	return 0;
}

int
demand_load(struct demand *d, const struct site *site, struct error *err)
{
	/* The first reading starts the clock as a pull would. */
	*d = (struct demand){ .site = site, .pulled = time(NULL) };
	return state_each_line(&format, &site->ctl, DEMAND_FILE, read_line, d,
		   err) == -1 ?
	    -1 :
	    0;
}

int
demand_edit(struct demand *d, const struct site *site, struct error *err)
{
	struct file lock;
	int result;

	*d = (struct demand){ 0 };
	if (lock_take(&lock, &site->ctl, LOCK_DEMAND, true, err) == -1)
		return -1;
	result = demand_load(d, site, err);
	d->lock = lock;
	return result;
}

int
demand_save(const struct demand *d, struct error *err)
{
	struct buf text = { 0 };
	int result;

	for (size_t i = 0; i < d->count; i++)
		buf_printf(&text, "%s %" PRId64 " %" PRId64 "\n",
		    d->v[i]->group.p, d->v[i]->read, d->v[i]->visited);
	result = state_replace(&format, &d->site->ctl, DEMAND_FILE, err,
	    " %" PRId64 " %" PRId64 "\n%s", d->pulled, d->expired,
	    buf_string(&text));
	buf_free(&text);
	return result;
}

void
demand_free(struct demand *d)
{
	lock_release(&d->lock);
	free(d->v);
	table_free(&d->by_group);
	arena_free(&d->arena);
	*d = (struct demand){ 0 };
}

struct demanded *
demand_find(const struct demand *d, struct slice group)
{
	return table_get(&d->by_group, group);
}

struct demanded *
demand_add(struct demand *d, struct slice group)
{
	struct demanded *g = demand_find(d, group);

	if (g != NULL || d->count >= d->site->conf.demand_groups)
		return g;
	return append(d, (struct demanded){ .group = group });
}

bool
demand_wants(const struct demand *d, const struct demanded *g)
{
	return g != NULL && is_recent(d, g->read);
}

bool
demand_is_stale(const struct demand *d, int64_t when)
{
	return time(NULL) - when >
	    d->site->conf.demand_days.seconds / PRECISION;
}

void
demand_pulled(struct demand *d)
{
	const int64_t now = time(NULL), stopped = running_time(d);

	for (size_t i = 0; i < d->count; i++) {
		int64_t *read = &d->v[i]->read;

		if (*read != 0)
			*read = *read < stopped ? *read + now - stopped : now;
	}
	d->pulled = now;
}
