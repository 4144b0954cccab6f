/* hide.c - removing the articles that a NoCeM notice lists. */
#include "news/removal/hide.h"

#include <time.h>

#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/commit/commit.h"
#include "news/commit/turn.h"
#include "news/format/pattern.h"
#include "news/history/history.h"
#include "news/history/index.h"
#include "news/removal/removal.h"

#define HIDDEN_FILE "nocem.hidden"
#define OLDER_FILE HIDDEN_FILE ".old"
/* Then each line is "<article> <notice>". */
#define FORMAT "#tidings-hidden 1\n"
#define HIDDEN_MAX (32 * MIB)
/* How many IDs are looked up in one turn. */
#define ROUND 10000

struct hiding {
	const struct site *site;
	struct slice notice, rest; /* its ID, and the entries still to do */
	struct slice spared;
	struct hidden_counts *counts;
	struct index *index;
	struct removal removal;
	struct table seen; /* a notice may list an article twice */
	struct arena arena;
	struct buf record;
};

static bool
is_spared(const struct hiding *h, struct slice links)
{
	struct histlink l;

	while (h->spared.len > 0 && histline_next(&links, &l))
		if (l.state == LINK_LIVE &&
		    pattern_match(h->spared, l.link.group))
			return true;
	return false;
}

static int
look_up(struct hiding *h, const struct turn *turn, struct commit *commit,
    struct slice id, struct error *err)
{
	struct index_hit hit;
	int known;

	if (table_add(&h->seen, msgid_fold(id, arena_alloc(&h->arena, id.len)),
		h) != NULL)
		return 0;
	if ((known = index_find(h->index, turn, id, &hit, err)) == -1)
		return -1;
	if (!known) {
		commit_remember(commit,
		    &(struct histline){ .id = id,
			.arrival = time(NULL),
			.note = slice_of(NOTE_CANCELLED) });
		h->counts->awaited++;
	} else if (is_spared(h, hit.entry.links)) {
		h->counts->spared++;
		return 0;
	} else if (histline_has(&hit.entry, LINK_LIVE)) {
		removal_add_article(&h->removal, &hit);
		h->counts->removed++;
	} else {
		h->counts->gone++;
		return 0;
	}
	if (h->notice.len > 0)
		buf_printf(&h->record, "%.*s %.*s\n", SLICE_ARGS(id),
		    SLICE_ARGS(h->notice));
	return 0;
}

/*
 * Before anything is done: a second attempt would find it done, and record
 * nothing.
 */
static int
write_record(struct hiding *h, struct error *err)
{
	const struct dir *ctl = &h->site->ctl;
	uint64_t size;

	if (h->record.len == 0)
		return 0;
	if (dir_size(ctl, HIDDEN_FILE, &size, err) == -1 ||
	    (size > HIDDEN_MAX &&
		dir_rename(ctl, HIDDEN_FILE, OLDER_FILE, err) == -1))
		return -1;
	if ((size == 0 || size > HIDDEN_MAX) &&
	    (file_append(ctl, HIDDEN_FILE, slice_of(FORMAT), "\n", err) == -1 ||
		dir_sync(ctl, err) == -1))
		return -1;
	if (file_append(ctl, HIDDEN_FILE, buf_slice(&h->record), "\n", err) ==
	    -1)
		return -1;
	h->record.len = 0;
	return site_sync(h->site, ctl, HIDDEN_FILE, CHANGE_FILE, err);
}

/* In one turn, so that no article can come between looking and remembering. */
static int
look_up_some(struct hiding *h, struct error *err)
{
	const size_t awaited = h->counts->awaited;
	struct turn *turn = turn_begin_filing(h->site, err);
	struct commit *commit = NULL;
	struct slice id;
	int result = 0;

	if (turn == NULL || index_update(h->index, turn, err) == -1 ||
	    (commit = commit_begin(turn, false, err)) == NULL)
		result = -1;
	for (size_t i = 0;
	     i < ROUND && result == 0 && notice_next(&h->rest, &id); i++)
		result = look_up(h, turn, commit, id, err);
	if (result == 0)
		result = write_record(h, err);
	if (result == 0 && h->counts->awaited > awaited)
		result = commit_finish(commit, err);
	commit_free(commit);
	turn_end(turn);
	return result;
}

int
hide_articles(const struct expire_lock *lock, struct slice id,
    const struct notice *n, struct slice spared, struct hidden_counts *counts,
    struct error *err)
{
	struct hiding h = { .site = lock->site,
		.notice = id,
		.rest = n->entries,
		.spared = spared,
		.counts = counts,
		.index = index_new(lock->site) };
	int result = 0;

	*counts = (struct hidden_counts){ 0 };
	while (h.rest.len > 0 && result == 0)
		result = stop_check(err) == -1 ? -1 : look_up_some(&h, err);
	if (result == 0)
		result = removal_run(&h.removal, lock, LINK_CANCELLED, err);
	/* What is gone may have been struck out by a run that was killed. */
	if (result == 0 && counts->gone > 0)
		result = history_sync(lock, err);
	index_free(h.index);
	removal_free(&h.removal);
	table_free(&h.seen);
	arena_free(&h.arena);
	buf_free(&h.record);
	return result;
}

struct visitor {
	hidden_visit *visit;
	void *context;
};

static int
read_line(void *context, struct slice line, struct error *err)
{
	const struct visitor *v = context;
	const struct slice article = slice_word(&line),
			   notice = slice_word(&line);

	if (msgid_valid(article) && msgid_valid(notice))
		v->visit(v->context, article, notice);
	return stop_check(err);
}

int
hidden_each(const struct site *site, hidden_visit *visit, void *context,
    struct error *err)
{
	struct visitor v = { visit, context };

	if (file_each_line(&site->ctl, OLDER_FILE, read_line, &v, err) == -1 ||
	    file_each_line(&site->ctl, HIDDEN_FILE, read_line, &v, err) == -1)
		return -1;
	return 0;
}
