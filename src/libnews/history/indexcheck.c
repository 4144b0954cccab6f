/*
 * indexcheck.c - checking the index against history.
 *
 * The keys are sought in their own order, so that each page is read once.
 */
#include <string.h>

#include "indexfile.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/history/history.h"
#include "news/history/index.h"

struct wanted {
	struct gathering keys;
	uint64_t covered;
};

static int
gather(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct wanted *w = context;
	struct histline h;

	(void)err;
	progress_show("reading history", offset, w->covered);
	if (histline_parse(line, &h))
		gathering_add(&w->keys, line, offset);
	return 0;
}

static int
compare_keys(const void *a, const void *b)
{
	return memcmp(a, b, BTREE_KEY_SIZE);
}

/* A key on a page that cannot be read is not there. */
static bool
has_key(struct btree *t, struct btree_key key, enum generation generation)
{
	struct btree_key found;
	struct error ignored;

	key.bytes[0] = (uint8_t)generation;
	found = key;
	return btree_seek(t, &found, &ignored) == 1 &&
	    compare_keys(&found, &key) == 0;
}

static void
seek_bin(struct btree *t, struct bin *bin, struct index_verdict *v)
{
	mem_sort(bin->keys, bin->count, sizeof *bin->keys, compare_keys);
	for (size_t i = 0; i < bin->count; i++) {
		const uint64_t offset = key_offset(&bin->keys[i]);

		if (has_key(t, bin->keys[i], GENERATION_REBUILT) ||
		    has_key(t, bin->keys[i], GENERATION_ADDED))
			continue;
		if (v->missed++ == 0 || offset < v->first_missed)
			v->first_missed = offset;
	}
}

int
index_verify(const struct site *site, struct index_verdict *v,
    struct error *err)
{
	struct stamp stamp;
	struct wanted w;
	struct btree *t;
	int result = stamp_read(site, &stamp, err);

	*v = (struct index_verdict){ 0 };
	if (result != 1)
		return result;
	/* One that will not open is rebuilt on first use, as a dirty one is. */
	if ((t = btree_open(&site->ctl, INDEX_FILE, BTREE_READ, err)) == NULL)
		return 0;
	v->trusted = true;
	w.covered = stamp.covered;
	gathering_begin(&w.keys, &stamp);
	result = history_each(site, 0, w.covered, gather, &w, err);
	for (size_t i = 0; i < BINS && result == 0; i++) {
		progress_show("checking the index", i, BINS);
		seek_bin(t, &w.keys.bins[i], v);
		result = stop_check(err);
	}
	gathering_free(&w.keys);
	return btree_close(t, result, err);
}
