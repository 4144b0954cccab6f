/* chain.c - the index on disk: which runs there are, and when they merge. */
#include "chain.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "news/base/mem.h"
#include "news/base/stop.h"
#include "news/history/history.h"
#include "news/history/index.h"

/* Each run has this many times the keys of the next, so there are few. */
#define RATIO 4
/* A merge of more keys would hold LOCK too long, and is left to expire, */
#define MERGE_MOST 1000000
/* unless expire is never run, and there come to be this many runs. */
#define RUNS_MOST 12

/* What vouched for the index when it was one file that changed. */
#define OLD_STAMP "history.stamp"

struct name {
	char text[sizeof INDEX_FILE + 21];
};

static struct name
run_name(uint64_t start)
{
	struct name name = { INDEX_FILE };

	if (start > 0)
		(void)snprintf(name.text, sizeof name.text, "%s.%" PRIu64,
		    INDEX_FILE, start);
	return name;
}

bool
index_owns_name(struct slice name)
{
	return slice_starts(name, INDEX_FILE);
}

const struct range *
chain_last(const struct chain *c)
{
	return c->count > 0 ? &c->runs[c->count - 1]->header.range : NULL;
}

void
chain_cut(struct chain *c, size_t count)
{
	while (c->count > count) {
		struct run *r = c->runs[--c->count];

		c->filter_bytes -= r->filter_bytes;
		run_close(r);
	}
	c->stale = false;
	if (count == 0) {
		free(c->runs);
		*c = (struct chain){ .ctl = c->ctl };
	}
}

static bool
is_in_place(const struct chain *c, const struct run *r)
{
	struct error ignored; /* it is then opened again */
	struct stat now;

	return dir_stat(c->ctl, run_name(r->header.range.start).text, &now,
		   &ignored) == 0 &&
	    file_unchanged(&r->file, &now);
}

bool
chain_is_in_place(const struct chain *c)
{
	return c->count > 0 && is_in_place(c, c->runs[0]);
}

/* Add the run that comes next, and say whether there may be another. */
static bool
load_next(struct chain *c, const struct file *history, uint64_t inode)
{
	const struct range *last = chain_last(c), *range;
	const struct name name = run_name(last != NULL ? last->end : 0);
	struct error ignored; /* history has all that the run had */
	struct stat st;
	struct run *r;
	bool follows;

	if ((last != NULL && last->end == last->start) ||
	    dir_stat(c->ctl, name.text, &st, &ignored) != 0 ||
	    (r = run_open(c->ctl, name.text, &ignored)) == NULL)
		return false;
	range = &r->header.range;
	/* One that does not follow was left over from an earlier index. */
	follows = last != NULL ? range_follows(range, last) : range->start == 0;
	c->stale =
	    follows && (range->inode != inode || !range_stands(range, history));
	if (!follows || c->stale) {
		run_close(r);
		return false;
	}
	c->runs = mem_grow(c->runs, c->count, &c->room, sizeof(struct run *));
	c->runs[c->count++] = r;
	return true;
}

void
chain_load(struct chain *c, const struct file *history, uint64_t inode)
{
	size_t kept = 0;

	while (kept < c->count && is_in_place(c, c->runs[kept]))
		kept++;
	chain_cut(c, kept);
	while (load_next(c, history, inode))
		continue;
}

int
chain_open(struct chain *c, struct error *err)
{
	struct file history;
	struct stat st;
	int result =
	    file_open_optional(&history, c->ctl, HISTORY_FILE, O_RDONLY, err);

	if (result == 0 && (result = file_stat(&history, &st, err)) == 0)
		chain_load(c, &history, st.st_ino);
	file_drop(&history);
	return result == -1 ? -1 : 0;
}

static int
sweep_name(void *context, const char *entry, struct error *err)
{
	const struct chain *c = context;
	struct slice rest = slice_of(entry);
	uint64_t start;

	if (slice_take(&rest, INDEX_FILE ".") &&
	    slice_number(rest, UINT64_MAX, &start)) {
		for (size_t i = 0; i < c->count; i++)
			if (c->runs[i]->header.range.start == start)
				return 0;
	} else if (!slice_is(slice_of(entry), OLD_STAMP)) {
		return 0;
	}
	(void)dir_remove(c->ctl, entry, err);
	return 0;
}

void
chain_sweep(const struct chain *c)
{
	struct error
	    ignored; /* what is left only takes room, until next time */
	struct chain copy = *c;

	(void)dir_each(c->ctl, ".", sweep_name, &copy, &ignored);
}

/* The first of the runs that are to be merged with this many new keys. */
static size_t
first_to_merge(const struct chain *c, uint64_t keys)
{
	size_t first = c->count;

	for (; first > 0; first--) {
		const uint64_t more = c->runs[first - 1]->header.count;

		if (more > RATIO * keys ||
		    (keys + more > MERGE_MOST && c->count < RUNS_MOST))
			break;
		keys += more;
	}
	return first;
}

/* Put one run in place of those from `first' on, and of the keys. */
static int
replace_runs(const struct chain *c, size_t first, struct keys *keys,
    const char *draft, struct error *err)
{
	const size_t count = c->count - first;
	struct run *const *runs = count > 0 ? c->runs + first : NULL;
	const struct name name =
	    run_name(count > 0 ? runs[0]->header.range.start :
				 keys->range.start);
	struct error ignored; /* the next sweep removes what is left */

	if (run_write(c->ctl, draft, runs, count, keys, err) == -1 ||
	    dir_rename(c->ctl, draft, name.text, err) == -1)
		return -1;
	for (size_t i = 1; i < count; i++)
		(void)dir_remove(c->ctl,
		    run_name(runs[i]->header.range.start).text, &ignored);
	return 0;
}

int
chain_add(struct chain *c, struct keys *keys, struct error *err)
{
	/* A tail that is one torn line gives nothing to write. */
	if (c->count > 0 && keys->range.end == keys->range.start)
		return 0;
	chain_sweep(c);
	return replace_runs(c, first_to_merge(c, keys->count), keys, TURN_DRAFT,
	    err);
}

bool
chain_lacks_room(const struct error *err)
{
	return error_lacks_room(err) || err->cause == EROFS;
}

/*
 * No turn is needed.  If a filer changes the chain meanwhile, it may end early,
 * and the next turn then makes the rest again.
 */
int
index_merge(const struct expire_lock *lock, struct error *err)
{
	struct chain c = { .ctl = &lock->site->ctl };
	struct error ignored;
	struct keys none;
	size_t large = 0;
	int result = chain_open(&c, err);

	/* The last of the large runs is left, since filers may still add to it.
	 */
	for (size_t i = 0; i < c.count; i++)
		if (c.runs[i]->header.count > MERGE_MOST / RATIO)
			large = i;
	if (large > 1) {
		chain_cut(&c, large);
		keys_begin(&none, chain_last(&c));
		if (replace_runs(&c, 0, &none, EXPIRE_DRAFT, err) == -1 &&
		    !chain_lacks_room(err))
			result = -1;
		keys_free(&none);
	}
	/* A run may be damaged, so have the next turn make them all again. */
	if (result == -1 && large > 1 && !stop_requested())
		(void)dir_remove(c.ctl, INDEX_FILE, &ignored);
	chain_cut(&c, 0);
	return result;
}
