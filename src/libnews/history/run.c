/* run.c - the keys of a range of history, in a file that is written once. */
#include "run.h"

#include <stdlib.h>
#include <string.h>

#include "news/base/mem.h"
#include "news/base/progress.h"
#include "news/base/stop.h"

#define RUN_FORMAT "tidings-index 2"
#define HEADER_FIELDS(h)                                                   \
	{                                                                  \
		&(h)->range.key.k0, &(h)->range.key.k1, &(h)->range.inode, \
		    &(h)->range.start, &(h)->range.end,                    \
		    &(h)->range.last_offset, &(h)->range.last_hash,        \
		    &(h)->count, &(h)->pieces, &(h)->homes, &(h)->buckets  \
	}

/* A bucket is a byte that counts its keys, and the keys. */
#define HASH_BYTES (HASH_BITS / 8)
#define OFFSET_BYTES 5
#define KEY_BYTES (HASH_BYTES + OFFSET_BYTES)
#define BUCKET_KEYS ((RECORD_BYTES - 1) / KEY_BYTES)
/* With this many on average, one bucket in ten or so overflows. */
#define BUCKET_USUAL 160

/* A key sets four bits in one block of the filter. */
#define BLOCK_BITS 128
#define PIECE_BLOCKS (RECORD_BYTES * 8 / BLOCK_BITS)
#define PROBES 4
/* This lets through about 1 new ID in 100. */
#define BITS_PER_KEY 12
/* With 20 million keys, a filter of this size lets through 1 in 7. */
#define FILTER_MOST (10 * MIB)
#define ALL_FILTERS_MOST (13 * MIB)

static inline uint64_t
get_number(const uint8_t *p, size_t len)
{
	uint64_t n = 0;

	for (size_t i = 0; i < len; i++)
		n = n << 8 | p[i];
	return n;
}

static inline void
put_number(uint8_t *p, size_t len, uint64_t n)
{
	for (; len > 0; n >>= 8)
		p[--len] = (uint8_t)n;
}

static size_t
slot_offset(size_t slot)
{
	return 1 + slot * KEY_BYTES;
}

static uint64_t
bucket_record(const struct run_header *h, uint64_t bucket)
{
	return 1 + h->pieces + bucket;
}

/* Where a hash's block starts, in bytes from the start of the filter. */
static size_t
block_offset(const struct run_header *h, uint64_t hash)
{
	return (size_t)hash_part(hash, h->pieces * PIECE_BLOCKS) *
	    (BLOCK_BITS / 8);
}

static void
block_add(uint8_t *block, uint64_t hash)
{
	for (int i = 0; i < PROBES; i++, hash /= BLOCK_BITS)
		block[hash % BLOCK_BITS / 8] |= (uint8_t)(1U << hash % 8);
}

static bool
block_has(const uint8_t *block, uint64_t hash)
{
	for (int i = 0; i < PROBES; i++, hash /= BLOCK_BITS)
		if ((block[hash % BLOCK_BITS / 8] & 1U << hash % 8) == 0)
			return false;
	return true;
}

static int
read_header(struct run *r, const char *name, struct error *err)
{
	struct run_header *h = &r->header;
	uint64_t *const fields[] = HEADER_FIELDS(h);

	if (records_get(r->records, 0, r->bucket, err) == -1)
		return -1;
	for (size_t i = 0; i < COUNT_OF(fields); i++)
		*fields[i] =
		    get_number(r->bucket + sizeof RUN_FORMAT + 8 * i, 8);
	if (memcmp(r->bucket, RUN_FORMAT, sizeof RUN_FORMAT) != 0 ||
	    h->pieces == 0 || h->pieces > FILTER_MOST / RECORD_BYTES + 1 ||
	    bucket_record(h, h->buckets) >
		(uint64_t)r->file.st_size / RECORD_BYTES)
		return error_set(err, ERROR_SYSTEM,
		    "read %s: it is cut short, or of another format", name);
	r->pieces = mem_alloc((size_t)h->pieces, sizeof *r->pieces);
	return 0;
}

struct run *
run_open(const struct dir *d, const char *name, struct error *err)
{
	struct run *r = mem_alloc(1, sizeof *r);

	if (dir_stat(d, name, &r->file, err) != -1 &&
	    (r->records = records_open(d, name, err)) != NULL &&
	    read_header(r, name, err) == 0)
		return r;
	run_close(r);
	return NULL;
}

void
run_close(struct run *r)
{
	struct error ignored; /* it was only read */

	(void)records_close(r->records, -1, &ignored);
	for (size_t i = 0; r->filter_bytes > 0 && i < r->header.pieces; i++)
		free(r->pieces[i]);
	free(r->pieces);
	free(r);
}

/* Might a key have this hash?  Returns 1, 0 or -1. */
static int
ask_filter(struct run *r, uint64_t hash, size_t *filter_bytes,
    struct error *err)
{
	const size_t offset = block_offset(&r->header, hash);
	const size_t n = offset / RECORD_BYTES;

	if (r->pieces[n] == NULL) {
		uint8_t *piece;

		if (*filter_bytes >= ALL_FILTERS_MOST)
			return 1;
		piece = mem_resize(NULL, RECORD_BYTES, 1);
		if (records_get(r->records, 1 + n, piece, err) == -1) {
			free(piece);
			return -1;
		}
		r->pieces[n] = piece;
		r->filter_bytes += RECORD_BYTES;
		*filter_bytes += RECORD_BYTES;
	}
	return block_has(r->pieces[n] + offset % RECORD_BYTES, hash);
}

/* Have the cursor's bucket in core, and return how many keys it has, or -1. */
static int
hold_bucket(const struct run_cursor *c, struct error *err)
{
	struct run *r = c->run;
	const uint64_t record = bucket_record(&r->header, c->bucket);

	if (r->held != record) {
		r->held = 0;
		if (records_get(r->records, record, r->bucket, err) == -1)
			return -1;
		r->held = record;
	}
	return r->bucket[0] < BUCKET_KEYS ? r->bucket[0] : BUCKET_KEYS;
}

int
run_seek(struct run *r, uint64_t hash, size_t *filter_bytes,
    struct run_cursor *c, struct error *err)
{
	const int result = ask_filter(r, hash, filter_bytes, err);

	if (result != 1)
		return result;
	*c = (struct run_cursor){ r, hash_part(hash, r->header.homes), 0 };
	for (; c->bucket < r->header.buckets; c->bucket++, c->slot = 0) {
		const int count = hold_bucket(c, err);

		if (count == -1)
			return -1;
		for (size_t end = (size_t)count; c->slot < end;) {
			const size_t middle = (c->slot + end) / 2;

			if (get_number(r->bucket + slot_offset(middle),
				HASH_BYTES) < hash)
				c->slot = middle + 1;
			else
				end = middle;
		}
		if (c->slot < BUCKET_KEYS)
			break;
	}
	return 1;
}

int
run_next(struct run_cursor *c, struct key *key, struct error *err)
{
	for (; c->bucket < c->run->header.buckets; c->bucket++, c->slot = 0) {
		const int count = hold_bucket(c, err);

		if (count == -1)
			return -1;
		if (c->slot < (size_t)count) {
			const uint8_t *p =
			    c->run->bucket + slot_offset(c->slot++);

			key->hash = get_number(p, HASH_BYTES);
			key->offset = get_number(p + HASH_BYTES, OFFSET_BYTES);
			return 1;
		}
	}
	return 0;
}

struct writer {
	struct run_header header; /* `buckets' counts those written */
	struct records *records;
	uint8_t *filter;
	uint8_t bucket[RECORD_BYTES];
};

static int
end_bucket(struct writer *w, struct error *err)
{
	struct run_header *h = &w->header;

	progress_show("writing the index", h->buckets, h->homes);
	if (records_put(w->records, bucket_record(h, h->buckets++), w->bucket,
		err) == -1)
		return -1;
	memset(w->bucket, 0, sizeof w->bucket);
	return h->buckets % 1024 == 0 ? stop_check(err) : 0;
}

static int
write_key(struct writer *w, struct key key, struct error *err)
{
	const uint64_t home = hash_part(key.hash, w->header.homes);
	uint8_t *p;

	while (w->header.buckets < home || w->bucket[0] == BUCKET_KEYS)
		if (end_bucket(w, err) == -1)
			return -1;
	p = w->bucket + slot_offset(w->bucket[0]++);
	put_number(p, HASH_BYTES, key.hash);
	put_number(p + HASH_BYTES, OFFSET_BYTES, key.offset);
	block_add(w->filter + block_offset(&w->header, key.hash), key.hash);
	return 0;
}

/* One of the things that are merged: a run, or else the keys in core. */
struct source {
	struct run_cursor run;
	struct keys_cursor keys;
	struct key key; /* its next */
};

#define NO_MORE UINT64_MAX

static int
advance(struct source *s, struct error *err)
{
	const int result = s->run.run != NULL ?
	    run_next(&s->run, &s->key, err) :
	    keys_next(&s->keys, &s->key);

	if (result == 0)
		s->key.hash = NO_MORE;
	return result == -1 ? -1 : 0;
}

static int
write_buckets(struct writer *w, struct source *sources, size_t count,
    struct error *err)
{
	for (size_t i = 0; i < count; i++)
		if (advance(&sources[i], err) == -1)
			return -1;
	for (;;) {
		struct source *least = sources;

		for (size_t i = 1; i < count; i++)
			if (sources[i].key.hash < least->key.hash)
				least = &sources[i];
		if (least->key.hash == NO_MORE)
			return end_bucket(w, err);
		if (write_key(w, least->key, err) == -1 ||
		    advance(least, err) == -1)
			return -1;
	}
}

static int
write_header_and_filter(struct writer *w, struct error *err)
{
	const uint64_t *const fields[] = HEADER_FIELDS(&w->header);
	uint8_t record[RECORD_BYTES] = RUN_FORMAT;
	int result;

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		put_number(record + sizeof RUN_FORMAT + 8 * i, 8, *fields[i]);
	result = records_put(w->records, 0, record, err);
	for (size_t i = 0; i < w->header.pieces && result == 0; i++)
		result = records_put(w->records, 1 + i,
		    w->filter + i * RECORD_BYTES, err);
	return result;
}

static struct run_header
plan(struct run *const *runs, size_t count, const struct keys *keys)
{
	struct run_header h = { .range = keys->range, .count = keys->count };
	uint64_t bytes;

	if (count > 0)
		h.range.start = runs[0]->header.range.start;
	for (size_t i = 0; i < count; i++)
		h.count += runs[i]->header.count;
	bytes = h.count * BITS_PER_KEY / 8;
	h.pieces =
	    (bytes < FILTER_MOST ? bytes : FILTER_MOST) / RECORD_BYTES + 1;
	h.homes = h.count / BUCKET_USUAL + 1;
	return h;
}

int
run_write(const struct dir *d, const char *name, struct run *const *runs,
    size_t count, struct keys *keys, struct error *err)
{
	struct writer w = { .header = plan(runs, count, keys) };
	struct source *sources = mem_alloc(count + 1, sizeof *sources);
	struct error ignored; /* the next draft overwrites what is left */
	int result = -1;

	for (size_t i = 0; i < count; i++)
		sources[i].run.run = runs[i];
	sources[count].keys = keys_seek(keys, 0);
	w.filter = mem_alloc((size_t)w.header.pieces, RECORD_BYTES);
	if ((w.records = records_create(d, name, err)) != NULL &&
	    write_buckets(&w, sources, count + 1, err) == 0)
		result = write_header_and_filter(&w, err);
	if ((result = records_close(w.records, result, err)) == -1)
		(void)dir_remove(d, name, &ignored);
	free(w.filter);
	free(sources);
	return result;
}
