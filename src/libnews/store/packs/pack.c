/* pack.c - finding packs, and reading them. */
#include "pack.h"

#include <stdlib.h>
#include <string.h>

#include "news/base/os.h"
#include "news/format/bgzf.h"

/* Enough for most records in one read. */
#define RECORD_GUESS (8 * KIB)

const char *
pack_name(struct pack_name *n, uint64_t id, bool cold)
{
	const char *suffix = cold ? ".batch.gz" : ".batch";

	memcpy(n->text, PACKS_DIR "/", sizeof PACKS_DIR);
	pack_id_format(n->text + sizeof PACKS_DIR, id);
	memcpy(n->text + sizeof PACKS_DIR + PACK_DIGITS, suffix,
	    strlen(suffix) + 1);
	return n->text;
}

void
pack_ids_add(struct pack_ids *ids, uint64_t id)
{
	if (ids->count > 0 && ids->v[ids->count - 1] == id)
		return;
	ids->v = mem_grow(ids->v, ids->count, &ids->room, sizeof *ids->v);
	ids->v[ids->count++] = id;
}

static int
compare_ids(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void
pack_ids_sort(struct pack_ids *ids)
{
	const size_t count = ids->count;

	mem_sort(ids->v, count, sizeof *ids->v, compare_ids);
	ids->count = 0;
	for (size_t i = 0; i < count; i++)
		pack_ids_add(ids, ids->v[i]);
}

static int
list_one(void *context, const char *entry, struct error *err)
{
	struct slice rest = slice_of(entry);
	uint64_t id;

	(void)err;
	if (pack_id_parse(slice_cut(&rest, '.'), &id) &&
	    (slice_is(rest, "batch") || slice_is(rest, "batch.gz")))
		pack_ids_add(context, id);
	return 0;
}

int
pack_list(const struct site *site, struct pack_ids *ids, struct error *err)
{
	*ids = (struct pack_ids){ 0 };
	if (dir_each(&site->arts, PACKS_DIR, list_one, ids, err) == -1)
		return -1;
	pack_ids_sort(ids);
	return 0;
}

/* The warm one goes only once the cold is there, and until then it counts. */
static int
open_pack(struct pack *p, struct file *f, const struct site *site, uint64_t id,
    struct error *err)
{
	struct pack_name n;
	int result = file_open_optional(f, &site->arts,
	    pack_name(&n, id, false), O_RDONLY, err);

	p->id = id;
	p->text.len = p->count = 0;
	p->badly_packed = false;
	p->cold = result == FILE_ABSENT;
	if (p->cold)
		result = file_open_optional(f, &site->arts,
		    pack_name(&n, id, true), O_RDONLY, err);
	return result;
}

static void
find_records(struct pack *p)
{
	struct slice rest = buf_slice(&p->text);
	struct record r;

	while (record_next(&rest, p->id, &r)) {
		p->records = mem_grow(p->records, p->count, &p->room, sizeof r);
		p->records[p->count++] = r;
	}
}

/*
 * The blocks that hold a key.  A block starts with a record, unless it goes on
 * with one that is longer than a block.
 */
static struct slice
blocks_for(struct pack *p, struct slice packed, uint32_t key)
{
	struct slice rest = packed, block;
	struct record r;

	while (bgzf_next(&rest, &block)) {
		p->text.len = 0;
		(void)bgzf_unpack(&p->text, block, RECORD_LINE_MAX);
		if (!record_parse(buf_slice(&p->text), &r) ||
		    r.place.pack != p->id)
			continue;
		if (r.place.key > key)
			return slice_head(packed, (size_t)(block.p - packed.p));
		packed = slice_from(packed, (size_t)(block.p - packed.p));
	}
	return packed;
}

/* With a key, unpack only the blocks that hold it. */
static int
read_cold(struct pack *p, const struct file *f, const uint32_t *key,
    struct error *err)
{
	struct buf packed = { 0 };
	const int result = file_read_all(f, &packed, err);
	struct slice rest = buf_slice(&packed);

	if (key != NULL)
		rest = blocks_for(p, rest, *key);
	p->text.len = 0;
	p->badly_packed = !bgzf_unpack_all(&p->text, rest) && key == NULL;
	buf_free(&packed);
	return result;
}

static int
read_more(struct pack *p, const struct file *f, uint64_t from, size_t len,
    struct error *err)
{
	const ssize_t got = file_read_at(f, buf_reserve(&p->text, len), len,
	    from + p->text.len, err);

	p->text.len += got > 0 ? (size_t)got : 0;
	return got == -1 ? -1 : 0;
}

/* A record lies at its key, until the pack is rewritten. */
static int
read_warm(struct pack *p, const struct file *f, const uint32_t *key,
    struct error *err)
{
	struct record r;

	if (key != NULL && read_more(p, f, *key, RECORD_GUESS, err) == -1)
		return -1;
	if (key == NULL || !record_parse(buf_slice(&p->text), &r) ||
	    r.place.pack != p->id || r.place.key != *key) {
		p->text.len = 0;
		return file_read_all(f, &p->text, err);
	}
	p->text.len = record_whole(&r).len;
	return r.text.len < r.size ?
	    read_more(p, f, *key, r.size - r.text.len, err) :
	    0;
}

/* Checking each record on the way to one would cost more than the reading. */
static void
keep_only(struct pack *p, uint32_t key)
{
	struct slice rest = buf_slice(&p->text);
	struct record r;

	while (record_parse(rest, &r) && r.place.pack == p->id &&
	    r.place.key < key)
		rest = slice_from(rest, record_whole(&r).len);
	if (!record_parse(rest, &r) || r.place.pack != p->id ||
	    r.place.key != key)
		return;
	p->text.len = record_whole(&r).len;
	memmove(p->text.p, rest.p, p->text.len);
}

static int
load(struct pack *p, const struct site *site, uint64_t id, const uint32_t *key,
    struct error *err)
{
	struct file f;
	int result = open_pack(p, &f, site, id, err);

	if (result == 0)
		result = p->cold ? read_cold(p, &f, key, err) :
				   read_warm(p, &f, key, err);
	file_drop(&f);
	if (result != 0)
		return result;
	if (key != NULL)
		keep_only(p, *key);
	find_records(p);
	return 0;
}

int
pack_load(struct pack *p, const struct site *site, uint64_t id,
    struct error *err)
{
	return load(p, site, id, NULL, err);
}

int
pack_load_part(struct pack *p, const struct site *site, struct place place,
    struct error *err)
{
	return load(p, site, place.pack, &place.key, err);
}

static int
compare_keys(const void *key, const void *record)
{
	return COMPARE(*(const uint32_t *)key,
	    ((const struct record *)record)->place.key);
}

const struct record *
pack_record(const struct pack *p, uint32_t key)
{
	return p->count == 0 ? NULL :
			       bsearch(&key, p->records, p->count,
				   sizeof *p->records, compare_keys);
}

struct slice
pack_damage(const struct pack *p, size_t i)
{
	struct slice gap = buf_slice(&p->text);

	if (i < p->count)
		gap.len = (size_t)(p->records[i].line.p - gap.p);
	if (i == 0)
		return gap;
	return slice_from(gap,
	    (size_t)(p->records[i - 1].line.p - gap.p) +
		record_whole(&p->records[i - 1]).len);
}

bool
pack_is_damaged(const struct pack *p)
{
	for (size_t i = 0; i <= p->count; i++)
		if (pack_damage(p, i).len > 0)
			return true;
	return p->badly_packed;
}

void
pack_free(struct pack *p)
{
	buf_free(&p->text);
	free(p->records);
	*p = (struct pack){ 0 };
}

bool
record_is_live(const struct record *r)
{
	return slice_has(r->marks, MARK_LIVE);
}
