/*
 * index.c - finding a Message-ID's line in history.
 *
 * The runs (chain.h) cover all of history but a short tail, whose keys each
 * process keeps in core.  So most commits write nothing to the index.
 */
#include "news/history/index.h"

#include <stdlib.h>

#include "chain.h"
#include "news/base/os.h"
#include "news/history/history.h"

/* Reading this much takes about as long as one sync. */
#define TAIL_USUAL (128 * KIB)
/* In a flood, the tail may hold this many commits like the last, */
#define TAIL_COMMITS 16
/* up to this size. */
#define TAIL_FLOOD (2 * MIB)
/* A reader keeps no keys for a longer tail than this, but reads through it. */
#define TAIL_MOST (16 * MIB)
/* How soon we notice that another has rebuilt the index. */
#define RECHECK_MILLIS 1000
/* Enough for nearly any line in one read, and for the few dozen after it. */
#define LINE_GUESS (4 * KIB)

struct index {
	const struct site *site;
	struct file history;
	struct stat seen; /* history, when we last looked */
	uint64_t length;  /* of history, as far as it is to be searched */

	struct chain chain;
	uint64_t loaded_length; /* of history, when the chain was loaded */
	uint64_t checked_at;	/* when its first run was last seen in place */
	bool no_room;		/* the last run could not be written */

	struct keys tail;
	bool tail_current; /* history has not changed since it was read */

	struct buf line;
	struct slice ahead; /* what was read beyond the last line found */
	uint64_t ahead_offset;
};

struct index *
index_new(const struct site *site)
{
	struct index *x = mem_alloc(1, sizeof *x);

	x->site = site;
	x->chain.ctl = &site->ctl;
	return x;
}

static void
close_files(struct index *x)
{
	chain_cut(&x->chain, 0);
	keys_free(&x->tail);
	file_drop(&x->history);
	x->no_room = false;
}

void
index_free(struct index *x)
{
	if (x == NULL)
		return;
	close_files(x);
	buf_free(&x->line);
	free(x);
}

/* Start the tail anew, where the runs end. */
static void
reset_tail(struct index *x)
{
	keys_free(&x->tail);
	keys_begin(&x->tail, chain_last(&x->chain));
	x->tail.range.inode = x->seen.st_ino;
	x->tail_current = false;
}

/* Take up the runs that are on disk now. */
static void
load_chain(struct index *x)
{
	const struct range *last;

	chain_load(&x->chain, &x->history, x->seen.st_ino);
	x->loaded_length = x->length;
	x->checked_at = os_millis();
	last = chain_last(&x->chain);
	if (last != NULL ? !range_follows(&x->tail.range, last) :
			   x->tail.range.start > 0)
		reset_tail(x);
}

static int
open_history(struct index *x, int flags, struct error *err)
{
	close_files(x);
	if (file_open(&x->history, &x->site->ctl, HISTORY_FILE, flags, err) ==
		-1 ||
	    file_stat(&x->history, &x->seen, err) == -1) {
		file_drop(&x->history);
		return -1;
	}
	reset_tail(x);
	return 0;
}

static bool
was_rebuilt(struct index *x)
{
	const uint64_t now = os_millis();

	if (now - x->checked_at < RECHECK_MILLIS)
		return false;
	x->checked_at = now;
	return !chain_is_in_place(&x->chain);
}

/*
 * Look at history, which is to be searched up to `length' at most.  May return
 * FILE_ABSENT.
 */
static int
follow_history(struct index *x, uint64_t length, struct error *err)
{
	struct stat now;
	const int result = dir_stat(&x->site->ctl, HISTORY_FILE, &now, err);
	bool same;

	x->ahead.len = 0;
	if (result != 0) {
		close_files(x);
		x->length = 0;
		return result;
	}
	if (length > (uint64_t)now.st_size)
		length = (uint64_t)now.st_size;
	if (length > x->length || !file_unchanged(&x->seen, &now))
		x->tail_current = false;
	x->length = length;
	same = file_is_open(&x->history) && now.st_ino == x->seen.st_ino &&
	    now.st_dev == x->seen.st_dev && now.st_size >= x->seen.st_size;
	x->seen = now;
	if (!same && open_history(x, O_RDONLY, err) == -1)
		return -1;
	if (!same || was_rebuilt(x))
		load_chain(x);
	return 0;
}

/* Add to the tail's keys what history has gained. */
static int
read_tail(struct index *x, struct error *err)
{
	int result;

	if (x->tail_current)
		return 0;
	result = keys_read(&x->tail, &x->history, x->length, err);
	if (result == KEYS_STALE) {
		/* History has been edited where it lies. */
		chain_cut(&x->chain, 0);
		reset_tail(x);
		load_chain(x);
		result = keys_read(&x->tail, &x->history, x->length, err);
	}
	if (result == KEYS_STALE)
		return error_set(err, ERROR_SYSTEM,
		    "read %s: it is being rewritten", x->history.path);
	x->tail_current = result == 0;
	return result;
}

static uint64_t
tail_length(const struct index *x)
{
	const uint64_t start = x->tail.range.start;

	return x->length > start ? x->length - start : 0;
}

/* Make a run of the tail. */
static int
save_tail(struct index *x, struct error *err)
{
	x->loaded_length = x->length;
	if (read_tail(x, err) == -1 ||
	    chain_add(&x->chain, &x->tail, err) == -1)
		return -1;
	load_chain(x);
	return 0;
}

static int
rebuild(struct index *x, struct error *err)
{
	/* A run names history by its inode, so it must have one. */
	if (open_history(x, O_RDONLY | O_CREAT, err) == -1)
		return -1;
	x->ahead.len = 0;
	x->length = (uint64_t)x->seen.st_size;
	return save_tail(x, err);
}

int
index_rebuild(struct index *x, const struct turn *turn, struct error *err)
{
	/* The runs that it replaces may be wrong, and must not come back. */
	return rebuild(x, err) == -1 ? -1 : site_sync_names(turn->site, err);
}

/* Whatever was wrong, a new index cures it or fails for the same reason. */
static int
mend(struct index *x, struct error *err)
{
	if (rebuild(x, err) == 0)
		return 0;
	x->no_room = chain_lacks_room(err) && file_is_open(&x->history);
	return x->no_room ? 0 : -1;
}

/* Can the tail stay as it is, now that history has grown by so much? */
static bool
tail_can_wait(const struct index *x, uint64_t growth)
{
	const uint64_t tail = tail_length(x);

	if (x->no_room)
		return x->length <= x->loaded_length + TAIL_USUAL;
	if (x->chain.count == 0 || x->chain.stale)
		return false;
	if (tail <= TAIL_USUAL)
		return true;
	return tail <= TAIL_FLOOD && x->length > x->loaded_length &&
	    (growth == 0 || tail <= growth * TAIL_COMMITS);
}

int
index_update(struct index *x, const struct turn *turn, struct error *err)
{
	const uint64_t before = x->length;
	const int result = follow_history(x, UINT64_MAX, err);

	(void)turn;
	if (result != 0)
		return result == -1 ? -1 : mend(x, err);
	if (tail_can_wait(x, x->length - before))
		return 0;
	/* Another process may have done the work. */
	x->no_room = false;
	load_chain(x);
	if (tail_can_wait(x, 0))
		return 0;
	if (x->chain.count == 0 || x->chain.stale)
		return mend(x, err);
	if (save_tail(x, err) == 0)
		return 0;
	x->no_room = chain_lacks_room(err);
	return x->no_room ? 0 : mend(x, err);
}

/*
 * Take the line that starts x->ahead.  False if it is garbled or not all there.
 */
static bool
take_line(struct index *x, struct index_hit *hit)
{
	hit->line = slice_line(&x->ahead);
	hit->offset = x->ahead_offset;
	x->ahead_offset += hit->line.len;
	return histline_parse(hit->line, &hit->entry);
}

/* Read the line at an offset.  Returns 1, 0 if it is garbled, or -1. */
static int
read_line(struct index *x, uint64_t offset, struct index_hit *hit,
    struct error *err)
{
	for (size_t want = LINE_GUESS;; want *= 8) {
		char *text = buf_reserve(&x->line, want);
		ssize_t got =
		    file_read_at(&x->history, text, want, offset, err);

		x->ahead = (struct slice){ text, got > 0 ? (size_t)got : 0 };
		x->ahead_offset = offset;
		if (got == -1)
			return -1;
		if (slice_has(x->ahead, '\n') || x->ahead.len < want ||
		    want > 8 * MIB)
			return take_line(x, hit);
	}
}

static int
check_line(struct index *x, uint64_t offset, struct slice id,
    struct index_hit *hit, struct error *err)
{
	const int result =
	    offset < x->length ? read_line(x, offset, hit, err) : 0;

	return result == 1 ? msgid_equal(hit->entry.id, id) : result;
}

struct wanted {
	struct slice id;
	struct buf *line;
	struct index_hit *hit;
};

static int
compare_line(void *context, struct slice line, uint64_t offset,
    struct error *err)
{
	const struct wanted *w = context;

	(void)err;
	if (w->line->len > 0 ||
	    !msgid_equal(slice_head(line, slice_find(line, '\t')), w->id))
		return 0;
	buf_add(w->line, line);
	*w->hit =
	    (struct index_hit){ .line = buf_slice(w->line), .offset = offset };
	if (!histline_parse(w->hit->line, &w->hit->entry))
		w->line->len = 0;
	return 0;
}

/* Read through part of history for an ID.  Returns 1, 0 or -1. */
static int
read_through(struct index *x, uint64_t from, uint64_t to, struct slice id,
    struct index_hit *hit, struct error *err)
{
	x->line.len = x->ahead.len = 0;
	if (history_each(x->site, from, to, compare_line,
		&(struct wanted){ id, &x->line, hit }, err) == -1)
		return -1;
	return x->line.len > 0;
}

static int
search_tail(struct index *x, uint64_t hash, struct slice id,
    struct index_hit *hit, struct error *err)
{
	struct keys_cursor cursor = keys_seek(&x->tail, hash);
	struct key key;
	int result = 0;

	while (result == 0 && keys_next(&cursor, &key) && key.hash == hash)
		result = check_line(x, key.offset, id, hit, err);
	return result;
}

static int
search_run(struct index *x, struct run *run, uint64_t hash, struct slice id,
    struct index_hit *hit, struct error *err)
{
	struct run_cursor cursor;
	struct key key;
	int result = run_seek(run, hash, &x->chain.filter_bytes, &cursor, err);

	if (result != 1)
		return result;
	while ((result = run_next(&cursor, &key, err)) == 1) {
		if (key.hash != hash)
			return 0;
		if ((result = check_line(x, key.offset, id, hit, err)) != 0)
			break;
	}
	return result;
}

/* Search the runs, and as much of the tail as has been read. */
static int
search_keys(struct index *x, struct slice id, struct index_hit *hit,
    struct error *err)
{
	const uint64_t hash = range_hash(&x->tail.range, id);
	int result = search_tail(x, hash, id, hit, err);

	for (size_t i = x->chain.count; i > 0 && result == 0; i--)
		result =
		    search_run(x, x->chain.runs[i - 1], hash, id, hit, err);
	return result;
}

static int
search(struct index *x, struct slice id, struct index_hit *hit,
    struct error *err)
{
	return read_tail(x, err) == -1 ? -1 : search_keys(x, id, hit, err);
}

int
index_find(struct index *x, const struct turn *turn, struct slice id,
    struct index_hit *hit, struct error *err)
{
	int result;

	(void)turn;
	/*
	 * Duplicates come in runs, mostly in the order in which we first had
	 * them.
	 */
	if (slice_equal(slice_head(x->ahead, id.len), id) &&
	    take_line(x, hit) && hit->entry.id.len == id.len)
		return 1;
	result = search(x, id, hit, err);
	if (result == -1 && mend(x, err) == 0)
		result = search(x, id, hit, err);
	return result;
}

int
index_look(struct index *x, uint64_t length, struct slice id,
    struct index_hit *hit, struct error *err)
{
	int result = follow_history(x, length, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	if (x->length > x->loaded_length + TAIL_FLOOD)
		load_chain(x);
	if (tail_length(x) <= TAIL_MOST) {
		result = search(x, id, hit, err);
	} else {
		/* No writer has checked the runs lately, so do it each time. */
		chain_cut(&x->chain, 0);
		load_chain(x);
		if ((result = search_keys(x, id, hit, err)) == 0)
			return read_through(x, x->tail.range.start, x->length,
			    id, hit, err);
	}
	if (result != -1)
		return result;
	/* The text will give the answer, or the error. */
	close_files(x);
	return read_through(x, 0, x->length, id, hit, err);
}
