/*
 * index.c - finding a Message-ID's line in history.
 *
 * The file covers all of history but a short tail, which is searched as text.
 * So most commits leave the file alone, and need none of its syncs.
 */
#include "news/history/index.h"

#include <stdlib.h>
#include <string.h>

#include "indexfile.h"
#include "news/base/os.h"
#include "news/base/progress.h"
#include "news/history/history.h"

/* Reading this much takes about as long as one sync. */
#define TAIL_USUAL (256 * KIB)
/* In a flood, the tail may hold this many commits like the last. */
#define TAIL_COMMITS 16
/* Putting the tail in a table costs as much as this many readings of it. */
#define TAIL_READINGS 4
/* Enough for nearly any line in one read, and for the few dozen after it. */
#define LINE_GUESS (4 * KIB)

/* A writer is soon done with the index: wait in steps of these microseconds. */
#define WAIT_STEP 5000
/* In one step we could have read through this much of history instead. */
#define BYTES_PER_STEP (4 * MIB)

struct index {
	const struct site *site;
	struct stamp stamp;
	struct file history;
	struct btree *tree; /* NULL if nothing is open */

	uint64_t length; /* of history, as far as it is to be searched */

	unsigned readings;
	struct table tail; /* folded ID to offset, from stamp.covered on */
	struct arena arena;
	uint64_t tail_end; /* of what the table has */

	struct buf line;
	struct slice ahead; /* what was read beyond the last line found */
	uint64_t ahead_offset;
};

struct index *
index_new(const struct site *site)
{
	struct index *x = mem_alloc(1, sizeof *x);

	x->site = site;
	return x;
}

static void
close_files(struct index *x)
{
	struct error ignored;

	(void)btree_close(x->tree, -1, &ignored);
	x->tree = NULL;
	x->ahead.len = 0;
	file_drop(&x->history);
	table_free(&x->tail);
	arena_free(&x->arena);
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

static int
add_to_tail(void *context, struct slice line, uint64_t offset,
    struct error *err)
{
	struct index *x = context;
	char folded[MSGID_MAX];
	struct histline entry;
	uint64_t *place, *earlier;

	(void)err;
	if (!slice_ends(line, "\n"))
		return 0;
	x->tail_end = offset + line.len;
	if (!histline_parse(line, &entry))
		return 0;
	place = arena_alloc(&x->arena, sizeof *place);
	*place = offset;
	earlier = table_add(&x->tail,
	    arena_copy(&x->arena, msgid_fold(entry.id, folded)), place);
	/* That line has been replaced since we read it. */
	if (earlier != NULL)
		*earlier = offset;
	return 0;
}

static bool
is_open(const struct index *x, const struct stamp *stamp, uint64_t length)
{
	return x->tree != NULL && length >= x->length &&
	    memcmp(stamp, &x->stamp, sizeof *stamp) == 0;
}

/* Open what the stamp vouches for, unless we have it open. */
static int
open_files(struct index *x, const struct stamp *stamp, uint64_t length,
    struct error *err)
{
	const struct dir *ctl = &x->site->ctl;

	x->ahead.len = 0;
	if (!is_open(x, stamp, length)) {
		close_files(x);
		x->stamp = *stamp;
		x->tail_end = stamp->covered;
		if (file_open(&x->history, ctl, HISTORY_FILE, O_RDONLY, err) ==
		    -1)
			return -1;
		x->tree = btree_open(ctl, INDEX_FILE, BTREE_READ, err);
		if (x->tree == NULL)
			return -1;
	}
	x->length = length;
	return 0;
}

struct scan {
	struct gathering keys;
	uint64_t length;
};

static int
gather(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct scan *scan = context;

	(void)err;
	progress_show("reading history", offset, scan->length);
	gathering_add(&scan->keys, line, offset);
	return 0;
}

/*
 * Extend the file from a stamp to the end of history, or with NULL make it
 * anew.
 */
static int
cover(struct index *x, const struct stamp *from, struct error *err)
{
	const struct site *site = x->site;
	struct scan scan;
	int result = 0;

	close_files(x);
	gathering_begin(&scan.keys, from);
	if (history_length(site, &scan.length, err) == -1 ||
	    history_each(site, scan.keys.stamp.covered, scan.length, gather,
		&scan, err) == -1 ||
	    stamp_withdraw(site, err) == -1 ||
	    gathering_load(&scan.keys, site, INDEX_FILE, err) == -1 ||
	    (from == NULL && site_sync_names(site, err) == -1) ||
	    stamp_write(site, &scan.keys.stamp, err) == -1 ||
	    open_files(x, &scan.keys.stamp, scan.length, err) == -1)
		result = -1;
	gathering_free(&scan.keys);
	return result;
}

int
index_rebuild(struct index *x, const struct turn *turn, struct error *err)
{
	struct file history;

	/* The stamp names history by its inode, so it must have one. */
	if (file_open(&history, &turn->site->ctl, HISTORY_FILE,
		O_RDONLY | O_CREAT, err) == -1)
		return -1;
	file_drop(&history);
	return cover(x, NULL, err);
}

/* Is the tail short enough to leave, for one who has seen so much of it? */
static bool
tail_can_wait(const struct index *x, const struct stamp *stamp, uint64_t length)
{
	const uint64_t tail = length - stamp->covered;
	const uint64_t growth =
	    is_open(x, stamp, length) ? length - x->length : tail;

	return tail <= TAIL_USUAL || growth == 0 ||
	    (growth <= TAIL_USUAL && tail <= growth * TAIL_COMMITS);
}

int
index_update(struct index *x, const struct turn *turn, struct error *err)
{
	struct stamp stamp;
	uint64_t length;
	int sound = stamp_read(x->site, &stamp, err);

	if (sound == -1 || history_length(x->site, &length, err) == -1)
		return -1;
	if (sound &&
	    (tail_can_wait(x, &stamp, length) ?
		    open_files(x, &stamp, length, err) :
		    cover(x, &stamp, err)) == 0)
		return 0;
	/*
	 * Whatever was wrong, a new one cures it or fails for the same reason.
	 */
	return index_rebuild(x, turn, err);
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
	int result = read_line(x, offset, hit, err);

	return result == 1 ? msgid_equal(hit->entry.id, id) : result;
}

static int
search_generation(struct index *x, enum generation generation, uint64_t hash,
    struct slice id, struct index_hit *hit, struct error *err)
{
	for (uint64_t offset = 0;; offset++) {
		const struct btree_key from =
		    key_make(generation, hash, offset);
		struct btree_key key = from;
		int result = btree_seek(x->tree, &key, err);

		if (result != 1 || !key_same_id(&key, &from))
			return result == -1 ? -1 : 0;
		offset = key_offset(&key);
		if ((result = check_line(x, offset, id, hit, err)) != 0)
			return result;
	}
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
search_tail(struct index *x, struct slice id, struct index_hit *hit,
    struct error *err)
{
	char folded[MSGID_MAX];
	const uint64_t *place;

	if (x->readings < TAIL_READINGS) {
		x->readings++;
		return read_through(x, x->stamp.covered, x->length, id, hit,
		    err);
	}
	if (history_each(x->site, x->tail_end, x->length, add_to_tail, x,
		err) == -1)
		return -1;
	place = table_get(&x->tail, msgid_fold(id, folded));
	return place != NULL ? check_line(x, *place, id, hit, err) : 0;
}

static int
search(struct index *x, struct slice id, struct index_hit *hit,
    struct error *err)
{
	const uint64_t hash = stamp_hash(&x->stamp, id);
	int result = search_tail(x, id, hit, err);

	if (result == 0)
		result =
		    search_generation(x, GENERATION_ADDED, hash, id, hit, err);
	if (result == 0)
		result = search_generation(x, GENERATION_REBUILT, hash, id, hit,
		    err);
	return result;
}

int
index_find(struct index *x, const struct turn *turn, struct slice id,
    struct index_hit *hit, struct error *err)
{
	int result;

	/*
	 * Duplicates come in runs, mostly in the order in which we first had
	 * them.
	 */
	if (slice_equal(slice_head(x->ahead, id.len), id) &&
	    take_line(x, hit) && hit->entry.id.len == id.len)
		return 1;
	result = search(x, id, hit, err);
	if (result == -1 && index_rebuild(x, turn, err) == 0)
		result = search(x, id, hit, err);
	return result;
}

#define IN_DOUBT 2

/* As index_look(), but IN_DOUBT unless the file was sound throughout. */
static int
look_in_file(struct index *x, uint64_t length, struct slice id,
    struct index_hit *hit)
{
	struct error ignored; /* the text will give the answer, or the error */
	struct stamp before = x->stamp, after;
	int result = -1;

	if ((x->tree == NULL || stamp_fits(x->site, &before, &ignored) != 1) &&
	    stamp_read(x->site, &before, &ignored) != 1)
		return IN_DOUBT;
	if (open_files(x, &before,
		length > before.covered ? length : before.covered,
		&ignored) == 0)
		result = search(x, id, hit, &ignored);
	/* A hit has been checked against the text; a miss cannot be. */
	if (result == 1 ||
	    (result == 0 && stamp_read(x->site, &after, &ignored) == 1 &&
		memcmp(&before, &after, sizeof after) == 0))
		return result;
	close_files(x);
	return IN_DOUBT;
}

int
index_look(struct index *x, uint64_t length, struct slice id,
    struct index_hit *hit, struct error *err)
{
	int result = look_in_file(x, length, id, hit);

	for (uint64_t steps = length / BYTES_PER_STEP;
	     result == IN_DOUBT && steps > 0; steps--) {
		os_pause(WAIT_STEP);
		result = look_in_file(x, length, id, hit);
	}
	return result != IN_DOUBT ? result :
				    read_through(x, 0, length, id, hit, err);
}
