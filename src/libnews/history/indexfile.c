/* indexfile.c - the index on disk. */
#include "indexfile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/history/history.h"

#define STAMP_FILE "history.stamp"
#define STAMP_FORMAT "tidings-index 1"
/* Overwritten in place, so it is padded to one length, within one sector. */
#define STAMP_SIZE 256

/* A key's parts, most significant byte first. */
#define HASH_BYTES 6
#define OFFSET_BYTES 5

#define STAMP_FIELDS(s)                                                       \
	{                                                                     \
		&(s)->key.k0, &(s)->key.k1, &(s)->covered, &(s)->last_offset, \
		    &(s)->last_hash, &(s)->history_inode, &(s)->index_size,   \
		    &(s)->index_mtime                                         \
	}

uint64_t
stamp_hash(const struct stamp *s, struct slice id)
{
	char folded[MSGID_MAX];

	return hash_slice(s->key, msgid_fold(id, folded));
}

/* The part of a line that marking never changes. */
static struct slice
line_start(struct slice line)
{
	line = slice_head(line, MSGID_MAX);
	return slice_cut(&line, '\t');
}

static void
format_stamp(struct buf *text, struct stamp *s)
{
	uint64_t *const fields[] = STAMP_FIELDS(s);

	buf_add_string(text, STAMP_FORMAT);
	for (size_t i = 0; i < COUNT_OF(fields); i++)
		buf_printf(text, " %" PRIu64, *fields[i]);
	buf_printf(text, " %" PRIu64, hash_slice(s->key, buf_slice(text)));
}

/* It is sound if we would write the same again, check sum and all. */
static bool
parse_stamp(struct slice text, struct stamp *s)
{
	uint64_t *const fields[] = STAMP_FIELDS(s);
	struct slice rest = slice_from(text, sizeof STAMP_FORMAT);
	struct buf again = { 0 };
	bool sound;

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		if (!slice_number(slice_word(&rest), UINT64_MAX, fields[i]))
			return false;
	format_stamp(&again, s);
	sound = slice_equal(buf_slice(&again), slice_trim(text));
	buf_free(&again);
	return sound;
}

/* Does the last line covered still stand where it stood?  1, 0 or -1. */
static int
check_last_line(const struct site *site, const struct stamp *s,
    struct error *err)
{
	char start[MSGID_MAX], end = '\0';
	const uint64_t len = s->covered - s->last_offset;
	struct file f;
	ssize_t got;

	if (s->covered == 0)
		return 1;
	if (file_open(&f, &site->ctl, HISTORY_FILE, O_RDONLY, err) == -1)
		return -1;
	got = file_read_at(&f, start,
	    len < sizeof start ? (size_t)len : sizeof start, s->last_offset,
	    err);
	if (got != -1 && file_read_at(&f, &end, 1, s->covered - 1, err) == -1)
		got = -1;
	file_drop(&f);
	if (got == -1)
		return -1;
	return end == '\n' &&
	    stamp_hash(s, line_start((struct slice){ start, (size_t)got })) ==
	    s->last_hash;
}

/* Record in s which files are there now. */
static int
identify(const struct site *site, struct stamp *s, struct error *err)
{
	struct stat history, index;

	if (dir_stat(&site->ctl, HISTORY_FILE, &history, err) == -1 ||
	    dir_stat(&site->ctl, INDEX_FILE, &index, err) == -1)
		return -1;
	s->history_inode = history.st_ino;
	s->index_size = (uint64_t)index.st_size;
	s->index_mtime = os_mtime(&index);
	return 0;
}

int
stamp_fits(const struct site *site, const struct stamp *s, struct error *err)
{
	struct stamp now = *s;

	if (identify(site, &now, err) == -1)
		return -1;
	return memcmp(&now, s, sizeof now) == 0;
}

int
stamp_read(const struct site *site, struct stamp *s, struct error *err)
{
	struct buf text = { 0 };
	int result = file_load(&site->ctl, STAMP_FILE, &text, err);
	bool sound = result == 0 && parse_stamp(buf_slice(&text), s);

	buf_free(&text);
	if (!sound)
		return result == -1 ? -1 : 0;
	result = stamp_fits(site, s, err);
	return result == 1 ? check_last_line(site, s, err) : result;
}

static int
overwrite_stamp(const struct site *site, struct buf *text, bool durably,
    struct error *err)
{
	struct file f;
	int result =
	    file_open(&f, &site->ctl, STAMP_FILE, O_WRONLY | O_CREAT, err);

	buf_printf(text, "%*s\n", (int)(STAMP_SIZE - 1 - text->len), "");
	if (result == 0)
		result = file_write_at(&f, buf_slice(text), 0, err);
	if (result == 0)
		result = dir_shorten(&site->ctl, STAMP_FILE, STAMP_SIZE, err);
	if (result == 0 && durably)
		result = file_sync(&f, err);
	buf_free(text);
	return file_close(&f, result, err);
}

int
stamp_withdraw(const struct site *site, struct error *err)
{
	struct buf text = { 0 };

	buf_add_string(&text, STAMP_FORMAT " dirty");
	return overwrite_stamp(site, &text, true, err);
}

int
stamp_write(const struct site *site, struct stamp *s, struct error *err)
{
	struct buf text = { 0 };

	if (identify(site, s, err) == -1)
		return -1;
	format_stamp(&text, s);
	/* Lost to a power cut, it costs only a rebuild. */
	return overwrite_stamp(site, &text, false, err);
}

struct btree_key
key_make(enum generation generation, uint64_t hash, uint64_t offset)
{
	struct btree_key key = { { (uint8_t)generation } };

	for (size_t i = HASH_BYTES; i > 0; i--, hash >>= 8)
		key.bytes[i] = (uint8_t)hash;
	for (size_t i = OFFSET_BYTES; i > 0; i--, offset >>= 8)
		key.bytes[HASH_BYTES + i] = (uint8_t)offset;
	return key;
}

bool
key_same_id(const struct btree_key *a, const struct btree_key *b)
{
	return memcmp(a->bytes, b->bytes, 1 + HASH_BYTES) == 0;
}

uint64_t
key_offset(const struct btree_key *key)
{
	uint64_t offset = 0;

	for (size_t i = 1; i <= OFFSET_BYTES; i++)
		offset = offset << 8 | key->bytes[HASH_BYTES + i];
	return offset;
}

void
gathering_begin(struct gathering *g, const struct stamp *from)
{
	*g = (struct gathering){ .generation = GENERATION_REBUILT };
	if (from == NULL) {
		os_random(&g->stamp.key, sizeof g->stamp.key);
		return;
	}
	g->stamp = *from;
	g->generation = GENERATION_ADDED;
}

void
gathering_add(struct gathering *g, struct slice line, uint64_t offset)
{
	struct btree_key key;
	struct bin *bin;

	if (!slice_ends(line, "\n"))
		return;
	g->stamp.last_offset = offset;
	g->stamp.last_hash = stamp_hash(&g->stamp, line_start(line));
	g->stamp.covered = offset + line.len;

	/* A garbled line gets a key too: it is found out when it is read. */
	key = key_make(g->generation, g->stamp.last_hash, offset);
	bin = &g->bins[key.bytes[1]];
	bin->keys =
	    mem_grow(bin->keys, bin->count, &bin->room, sizeof *bin->keys);
	bin->keys[bin->count++] = key;
}

static int
compare_keys(const void *a, const void *b)
{
	return memcmp(a, b, BTREE_KEY_SIZE);
}

static int
sort_bin(void *context, size_t i, struct error *err)
{
	struct bin *bin = (struct bin *)context + i;

	mem_sort(bin->keys, bin->count, sizeof *bin->keys, compare_keys);
	return stop_check(err);
}

int
gathering_load(struct gathering *g, const struct site *site, const char *name,
    struct error *err)
{
	struct btree *t;
	int result = parallel_for(BINS, sort_bin, g->bins, err);

	if (result == -1)
		return -1;
	t = btree_open(&site->ctl, name,
	    g->generation == GENERATION_REBUILT ? BTREE_CREATE : BTREE_UPDATE,
	    err);
	if (t == NULL)
		return -1;
	for (size_t i = 0; i < BINS && result == 0; i++) {
		const struct bin *bin = &g->bins[i];

		progress_show("loading the index", i, BINS);
		result = stop_check(err);
		for (size_t k = 0; k < bin->count && result == 0; k++)
			result = btree_put(t, &bin->keys[k], err);
	}
	return btree_close(t, result, err);
}

void
gathering_free(struct gathering *g)
{
	for (size_t i = 0; i < BINS; i++) {
		free(g->bins[i].keys);
		g->bins[i] = (struct bin){ 0 };
	}
}
