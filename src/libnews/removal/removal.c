/* removal.c - taking articles off the site. */
#include "news/removal/removal.h"

#include <errno.h>
#include <stdlib.h>

#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/base/progress.h"
#include "news/commit/journal.h"
#include "news/commit/turn.h"
#include "news/history/history.h"
#include "news/store/files/overview.h"
#include "news/store/files/spool.h"

/* A turn ends after this many milliseconds of work, and then its barrier. */
#define TURN_TIME 150
/* flock(2) is not fair: stand back this many microseconds for whoever waits. */
#define BETWEEN_TURNS 5000

/* The work for one group. */
struct job {
	struct victim_group *group;
	struct pruning pruning;
	uint32_t low;	     /* its new low mark; 0 if unknown */
	bool emptied, done;  /* its files have gone; and its overview lines */
	struct error *fault; /* the first thing that went wrong, or NULL */
};

struct work {
	struct site *site;
	struct job *jobs;
	size_t count;
	struct barrier *barrier;
};

struct victim *
removal_add(struct removal *r, struct link link, uint64_t offset)
{
	struct victim_group *g = table_get(&r->by_name, link.group);

	if (g == NULL) {
		g = arena_alloc(&r->arena, sizeof *g);
		*g = (struct victim_group){ .name = arena_copy(&r->arena,
						link.group),
			.sorted = true };
		(void)table_add(&r->by_name, g->name, g);
		r->groups = mem_grow(r->groups, r->group_count, &r->group_room,
		    sizeof(struct victim_group *));
		r->groups[r->group_count++] = g;
	}
	if (g->count > 0 && link.number < g->victims[g->count - 1].number)
		g->sorted = false;
	g->victims =
	    mem_grow(g->victims, g->count, &g->room, sizeof *g->victims);
	g->victims[g->count] =
	    (struct victim){ .offset = offset, .number = link.number };
	r->count++;
	return &g->victims[g->count++];
}

void
removal_add_article(struct removal *r, const struct index_hit *hit)
{
	struct slice rest = hit->entry.links;
	struct histlink l;

	while (histline_next(&rest, &l))
		if (l.state == LINK_LIVE)
			(void)removal_add(r, l.link,
			    hit->offset +
				(uint64_t)(l.link.group.p - hit->line.p));
}

static int
compare_victims(const void *a, const void *b)
{
	return COMPARE(((const struct victim *)a)->number,
	    ((const struct victim *)b)->number);
}

static void
sort_victims(struct victim_group *g)
{
	if (!g->sorted)
		mem_sort(g->victims, g->count, sizeof *g->victims,
		    compare_victims);
	g->sorted = true;
}

static struct victim *
find_victim(const struct victim_group *g, uint32_t number)
{
	const struct victim key = { .number = number };

	return bsearch(&key, g->victims, g->count, sizeof key, compare_victims);
}

struct victim *
removal_find(struct removal *r, struct link link)
{
	struct victim_group *g = table_get(&r->by_name, link.group);

	if (g == NULL)
		return NULL;
	sort_victims(g);
	return find_victim(g, link.number);
}

void
removal_free(struct removal *r)
{
	for (size_t i = 0; i < r->group_count; i++)
		free(r->groups[i]->victims);
	free(r->groups);
	table_free(&r->by_name);
	arena_free(&r->arena);
	*r = (struct removal){ 0 };
}

static bool
is_doomed(const void *context, uint32_t number)
{
	const struct victim *v = find_victim(context, number);

	return v != NULL && !v->spared;
}

static bool
has_doomed(const struct victim_group *g)
{
	for (size_t i = 0; i < g->count; i++)
		if (!g->victims[i].spared)
			return true;
	return false;
}

static void
spare_all(struct victim_group *g)
{
	for (size_t i = 0; i < g->count; i++)
		g->victims[i].spared = true;
}

static void
give_up(struct job *job, const struct error *err)
{
	if (job->fault != NULL)
		return;
	job->fault = mem_alloc(1, sizeof *job->fault);
	*job->fault = *err;
}

/* In a turn, see how far each group has come; commits may go on from there. */
static int
begin_jobs(struct work *w, struct error *err)
{
	const struct active *active = NULL;
	int result = -1;

	if (turn_begin(w->site, err) == 0 &&
	    (active = turn_active(w->site, err)) != NULL)
		result = 0;
	for (size_t i = 0; i < w->count && result == 0; i++) {
		struct job *job = &w->jobs[i];
		const struct group *g = active_find(active, job->group->name);

		job->low = g != NULL ? g->high + 1 : 1;
		if (pruning_begin(w->site, &job->pruning, err) == 0)
			continue;
		/* A group that can have no directory has nothing to remove. */
		if (err->cause == ENAMETOOLONG)
			job->done = true;
		else
			give_up(job, err);
	}
	turn_end(w->site);
	return result;
}

/*
 * With no lock: unlink a group's victims, and copy what stays of its overview.
 */
static int
empty_group(void *context, size_t index, struct error *err)
{
	const struct work *w = context;
	struct job *job = &w->jobs[index];
	struct victim_group *g = job->group;
	struct numbers left = { 0 };

	if (job->fault != NULL || job->done)
		return 0;
	for (size_t i = 0; i < g->count; i++) {
		struct victim *v = &g->victims[i];

		if (!v->spared &&
		    spool_remove(w->site, (struct link){ g->name, v->number },
			err) == -1) {
			v->spared = true;
			give_up(job, err);
		}
	}
	if (spool_numbers(w->site, g->name, &left, err) == -1) {
		give_up(job, err);
		job->low = 0;
	} else if (left.count > 0 && left.v[0] < job->low) {
		job->low = left.v[0];
	}
	free(left.v);
	pruning_copy(w->site, &job->pruning);
	job->emptied = true;
	return 0;
}

static void
finish_job(struct work *w, struct job *job, struct active *active)
{
	struct group *g = active_find(active, job->group->name);
	struct error err;

	if (!job->emptied)
		return;
	if (g != NULL && job->low != 0)
		active_set_low(active, g, job->low);
	job->done =
	    pruning_finish(w->site, &job->pruning, w->barrier, &err) == 0;
	if (!job->done ||
	    (g == NULL &&
		overview_retire(w->site, job->group->name, &err) == -1))
		give_up(job, &err);
}

/* In one turn, finish the jobs from *next on for which there is time. */
static int
finish_some(struct work *w, size_t *next, struct error *err)
{
	struct active *active = turn_active(w->site, err);
	const uint64_t since = os_millis();

	if (active == NULL || journal_set_renaming(w->site, true, err) == -1)
		return -1;
	do
		finish_job(w, &w->jobs[(*next)++], active);
	while (*next < w->count && os_millis() - since < TURN_TIME);
	if (active_save(active, w->barrier, err) == -1 ||
	    barrier_wait(w->barrier, err) == -1) {
		turn_forget_active(w->site);
		return -1;
	}
	return journal_set_renaming(w->site, false, err);
}

static int
mark_history(const struct work *w, size_t most, enum link_state state,
    struct error *err)
{
	uint64_t *offsets = mem_alloc(most, sizeof *offsets);
	size_t count = 0;
	int result;

	for (size_t j = 0; j < w->count; j++) {
		const struct victim_group *g = w->jobs[j].group;

		for (size_t i = 0; i < g->count && w->jobs[j].done; i++)
			if (!g->victims[i].spared)
				offsets[count++] = g->victims[i].offset;
	}
	result = history_mark(w->site, offsets, count, state, err);
	free(offsets);
	return result;
}

static int
do_jobs(struct work *w, size_t victims, enum link_state state,
    struct error *err)
{
	if (begin_jobs(w, err) == -1 ||
	    parallel_for_files(w->count, victims, empty_group, w, err) == -1)
		return -1;
	for (size_t i = 0; i < w->count; i++) {
		/*
		 * One that we could not enter would fail the barrier for all.
		 */
		if (!w->jobs[i].emptied)
			continue;
		spool_note(w->site, w->barrier,
		    (struct link){ w->jobs[i].group->name, 1 }, CHANGE_NAME);
		pruning_note(w->site, &w->jobs[i].pruning, w->barrier);
	}
	if (barrier_wait(w->barrier, err) == -1)
		return -1;
	for (size_t next = 0; next < w->count;) {
		int result = turn_begin(w->site, err);

		progress_show("updating overview", next, w->count);
		if (result == 0)
			result = finish_some(w, &next, err);
		turn_end(w->site);
		if (result == -1)
			return -1;
		if (next < w->count)
			os_pause(BETWEEN_TURNS);
	}
	return mark_history(w, victims, state, err);
}

int
removal_run(struct removal *r, struct site *site, enum link_state state,
    struct error *err)
{
	struct work w = { site, mem_alloc(r->group_count, sizeof *w.jobs), 0,
		site_barrier(site) };
	int result;

	for (size_t i = 0; i < r->group_count; i++) {
		struct victim_group *g = r->groups[i];

		sort_victims(g);
		if (has_doomed(g))
			w.jobs[w.count++] = (struct job){ .group = g,
				.pruning = { .group = g->name,
				    .doomed = is_doomed,
				    .context = g } };
	}
	/* The victims may be gone by marks that only the cache holds. */
	result = w.count > 0 ? do_jobs(&w, r->count, state, err) :
			       history_mark(site, NULL, 0, state, err);
	for (size_t i = 0; i < w.count; i++) {
		if (result == 0 && w.jobs[i].fault != NULL) {
			*err = *w.jobs[i].fault;
			result = -1;
		}
		if (!w.jobs[i].emptied && !w.jobs[i].done)
			spare_all(w.jobs[i].group);
		pruning_abandon(&w.jobs[i].pruning);
		free(w.jobs[i].fault);
	}
	barrier_free(w.barrier);
	free(w.jobs);
	return result;
}
