/* survey.c - looking at the site as it stands: queues, input, server, groups.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/feed/queue.h"
#include "news/groups/active.h"
#include "news/incoming/bad.h"
#include "news/incoming/incoming.h"
#include "news/nntp/access.h"
#include "news/post/dropdir.h"
#include "news/post/submissions.h"
#include "news/rules/held.h"
#include "news/site/log.h"
#include "news/store/store.h"
#include "newsstat.h"

void
complain(struct report *r, const struct error *err)
{
	r->status = program_report(NULL, err);
}

static void
pile_add(struct pile *p, uint64_t size, int64_t when)
{
	if (p->count == 0 || when < p->oldest)
		p->oldest = when;
	if (p->count == 0 || when > p->newest)
		p->newest = when;
	p->count++;
	p->bytes += size;
}

struct piling {
	const struct site *site;
	struct store *store;
	struct dir dir;
	struct pile *pile;
	uint64_t fileless; /* lines of a queue */
	bool any_name;	   /* and not only those that input is given */
};

static int
add_input(void *context, const char *entry, struct error *err)
{
	struct piling *p = context;
	struct stat st;

	if (!p->any_name &&
	    (!is_digit(entry[0]) || slice_ends(slice_of(entry), WHY_SUFFIX)))
		return 0;
	/* Others may write here, so a link is not followed. */
	if (fstatat(p->dir.fd, entry, &st, AT_SYMLINK_NOFOLLOW) == -1)
		return errno == ENOENT ?
		    0 :
		    dir_error(err, "examine", &p->dir, entry);
	pile_add(p->pile, (uint64_t)st.st_size, st.st_mtime);
	return 0;
}

static int
survey_directory(const struct site *site, const char *name, struct pile *pile,
    struct error *err)
{
	struct piling p = { .pile = pile,
		.any_name = strcmp(name, HELD_DIR) == 0 };
	int result = dir_open(&p.dir, &site->arts, name, err);

	if (result == 0)
		result = dir_each(&p.dir, ".", add_input, &p, err);
	dir_close(&p.dir);
	pile->hidden = result == -1 && err->cause != ENOENT;
	return pile->hidden ? -1 : 0;
}

/* An article was queued when it came. */
static int
add_queued(void *context, struct slice line, struct error *err)
{
	struct piling *p = context;
	struct link_name n;
	struct link link;
	struct stored stored;

	progress_show("reading queues", p->pile->count + p->fileless, 0);
	if (link_name_parse(p->site->arts.path, slice_word(&line), &n, &link) &&
	    store_stat(p->store, link, &stored, err) == 0)
		pile_add(p->pile, stored.size, stored.arrival);
	else
		p->fileless++;
	return stop_check(err);
}

static int
survey_queue(const struct report *r, const char *name, struct pile *pile,
    struct error *err)
{
	struct piling p = { .site = &r->site, .store = r->store, .pile = pile };
	struct stat st;
	int result = queue_each(&r->site, name, add_queued, &p, err);

	/* With no file to go by, the lines are as old as the queue at least. */
	if (result != -1 && pile->count == 0 && p.fileless > 0) {
		result = dir_stat(&r->site.arts, name, &st, err);
		pile->oldest = pile->newest =
		    result == 0 ? st.st_mtime : r->now;
	}
	pile->count += result != -1 ? p.fileless : 0;
	pile->hidden = result == -1;
	return result;
}

static void
add_submission(void *pile, const struct waiting_post *post)
{
	pile_add(pile, post->size, post->since);
}

static int
compare_backlogs(const void *a, const void *b)
{
	const struct backlog *x = a, *y = b;
	const int order =
	    COMPARE(x->pile.count > 0 ? x->pile.oldest : INT64_MAX,
		y->pile.count > 0 ? y->pile.oldest : INT64_MAX);

	return order != 0 ? order : strcmp(x->feed, y->feed);
}

static void
survey_queues(struct report *r)
{
	struct queue_list queues;
	struct error err;

	if (queue_list(&r->site, &queues, &err) == -1)
		complain(r, &err);
	r->backlogs = mem_alloc(queues.count, sizeof *r->backlogs);
	for (size_t i = 0; i < queues.count && !stop_requested(); i++) {
		const struct queue_entry *q = &queues.v[i];
		struct backlog b = {
			.feed = arena_copy(&r->arena, slice_of(q->feed)).p
		};

		if (survey_queue(r, q->name, &b.pile, &err) == -1 ||
		    submissions_each(&r->site, q->feed, add_submission, &b.pile,
			&err) == -1)
			complain(r, &err);
		if (b.pile.count > 0 || strcmp(q->name, QUEUE_CONTROL) != 0)
			r->backlogs[r->backlog_count++] = b;
	}
	mem_sort(r->backlogs, r->backlog_count, sizeof *r->backlogs,
	    compare_backlogs);
	queue_list_free(&queues);
}

static int
look_for_stop(struct report *r, struct error *err)
{
	const int result = incoming_paused(&r->site, err);

	r->paused = result == 1;
	return result;
}

void
survey_waiting(struct report *r)
{
	const struct site *site = &r->site;
	struct error err;
	struct stat st;

	survey_queues(r);
	if (peers_load(&r->peers, site, &err) == -1)
		complain(r, &err);
	if (survey_directory(site, INCOMING_DIR, &r->input, &err) == -1 ||
	    look_for_stop(r, &err) == -1)
		complain(r, &err);
	if (survey_directory(site, BAD_DIR, &r->bad, &err) == -1)
		complain(r, &err);
	if (survey_directory(site, POSTS_DIR, &r->posts, &err) == -1)
		complain(r, &err);
	if (survey_directory(site, HELD_DIR, &r->held, &err) == -1 &&
	    (site->ours || err.cause != EACCES))
		complain(r, &err);
	if (dir_stat(&site->ctl, LOG_ERRORS, &st, &err) == -1)
		complain(r, &err);
	else if (st.st_size > 0)
		pile_add(&r->errlog, (uint64_t)st.st_size, st.st_mtime);
	if (store_nearly_full(r->store, &r->nearly_full, &err) == -1 ||
	    disks_space(site, &r->space, &err) == -1)
		complain(r, &err);
}

bool
is_feeder(const struct report *r, const char *name)
{
	for (size_t i = 0; i < r->feeders.count; i++)
		if (strcmp(r->feeders.v[i], name) == 0)
			return true;
	return false;
}

void
survey_server(struct report *r)
{
	struct access access;
	struct error err;

	if (!r->site.ours)
		return;
	if (roster_list(&r->roster, &r->site.ctl, &err) == -1)
		complain(r, &err);
	if (access_load(&access, &r->site.ctl, &err) == -1)
		complain(r, &err);
	for (size_t i = 0; i < access.count; i++) {
		const struct slice peer = access.rules[i].rights[RIGHT_PEER];

		if (peer.len > 0 && !is_feeder(r, peer.p))
			names_add(&r->feeders, mem_string(peer));
	}
	access_free(&access);
}

static int
compare_sizes(const void *a, const void *b)
{
	const struct group_size *x = a, *y = b;
	const int order = COMPARE(y->articles, x->articles);

	return order != 0 ? order : strcmp(x->name, y->name);
}

/* Set r->largest to each group that may have articles, by the most it may. */
static size_t
list_bounds(struct report *r, const struct active *active)
{
	const struct group *g;
	size_t cursor = 0, count = 0, room = 0;

	while ((g = active_next(active, &cursor)) != NULL) {
		if (g->high == 0 || g->high < g->low)
			continue;
		r->largest =
		    mem_grow(r->largest, count, &room, sizeof *r->largest);
		r->largest[count++] =
		    (struct group_size){ arena_copy(&r->arena, g->name).p,
			    (uint64_t)g->high - g->low + 1 };
	}
	mem_sort(r->largest, count, sizeof *r->largest, compare_sizes);
	return count;
}

/*
 * Gaps make active's marks only a bound, so count articles; but stop at the
 * first group whose bound is too low to earn it a place.  The winners are
 * gathered at the front of the same array.
 */
static int
count_largest(struct report *r, size_t candidates, struct error *err)
{
	struct numbers numbers = { 0 };
	struct group_size *v = r->largest;
	size_t kept = 0;
	int result = 0;

	for (size_t i = 0; i < candidates && result == 0; i++) {
		if (kept == r->rows && v[i].articles <= v[kept - 1].articles)
			break;
		if ((result = stop_check(err)) == 0)
			result = store_numbers(r->store, slice_of(v[i].name),
			    &numbers, err);
		if (result == -1 || numbers.count == 0)
			continue;
		v[kept] = (struct group_size){ v[i].name, numbers.count };
		mem_sort(v, kept + 1, sizeof *v, compare_sizes);
		kept += kept < r->rows;
	}
	r->largest_count = kept;
	free(numbers.v);
	return result;
}

void
survey_groups(struct report *r)
{
	struct error err;
	struct active *active = active_load(&r->site.ctl, &err);

	if (active == NULL ||
	    count_largest(r, list_bounds(r, active), &err) == -1)
		complain(r, &err);
	active_free(active);
}
