/* reader.c - reading one record of a pack, and little else. */
#include "reader.h"

#include <stdlib.h>
#include <unistd.h>

#include "news/format/bgzf.h"

/* Enough for most records in one read. */
#define WINDOW (8 * KIB)
#define MOST_OPEN 256

/* A block starts with a record, unless it goes on with a very long one. */
struct block {
	struct slice packed;
	bool peeked, starts_record;
	uint32_t key; /* of that record */
};

void
pack_reader_close(struct pack_reader *p)
{
	for (size_t i = 0; i < p->slot_count; i++)
		file_drop(&p->slots[i].file);
	free(p->slots);
	buf_free(&p->text);
	buf_free(&p->packed);
	free(p->blocks);
	*p = (struct pack_reader){ 0 };
}

static int
list_blocks(struct pack_reader *p, struct error *err)
{
	struct slice block;

	if (file_read_all(&p->open->file, &p->packed, err) == -1)
		return -1;
	for (struct slice rest = buf_slice(&p->packed);
	     bgzf_next(&rest, &block);) {
		p->blocks =
		    mem_grow(p->blocks, p->count, &p->room, sizeof *p->blocks);
		p->blocks[p->count++] = (struct block){ .packed = block };
	}
	return 0;
}

/* Most descriptors are left for the rest of the program. */
static struct open_pack *
slot_for(struct pack_reader *p, const struct store *s, uint64_t id)
{
	if (p->slots == NULL) {
		const long spare =
		    s->requests > 0 ? sysconf(_SC_OPEN_MAX) / 4 : 0;

		p->slot_count =
		    spare < MOST_OPEN ? (size_t)spare + 1 : MOST_OPEN;
		p->slots = mem_alloc(p->slot_count, sizeof *p->slots);
	}
	return &p->slots[(id >> PACK_TAG_BITS) % p->slot_count];
}

/* Is this the pack, and not since replaced?  Returns 1, 0 or -1. */
static int
is_current(const struct open_pack *o, const struct store *s, uint64_t id,
    struct error *err)
{
	struct pack_name n;
	struct stat now;
	int result;

	if (!file_is_open(&o->file) || o->id != id)
		return 0;
	if (s->requests > 0 && o->requests == s->requests)
		return 1;
	result =
	    dir_stat(&s->site->arts, pack_name(&n, id, o->cold), &now, err);
	return result == -1 ? -1 :
			      result == 0 && file_unchanged(&o->seen, &now);
}

static int
open_pack(struct pack_reader *p, const struct store *s, uint64_t id,
    struct error *err)
{
	struct open_pack *o = slot_for(p, s, id);
	const int current = is_current(o, s, id, err);
	int result = 0;

	if (current == -1)
		return -1;
	o->requests = s->requests;
	if (current && o == p->open)
		return 0;
	p->open = o;
	p->packed.len = p->count = p->end = 0;
	p->whole = false;
	if (!current || o->cold)
		o->last = (struct point){ 0, 0 };
	if (!current) {
		file_drop(&o->file);
		o->id = id;
		if ((result = pack_open(&o->file, &o->cold, s->site, id,
			 err)) == 0)
			result = file_stat(&o->file, &o->seen, err);
	}
	if (result == 0 && o->cold)
		result = list_blocks(p, err);
	if (result != 0)
		file_drop(&o->file);
	return result;
}

static struct point
point_of(const struct pack_reader *p, const struct record *r, uint64_t start)
{
	return (struct point){ r->place.key,
		start + (uint64_t)(r->line.p - p->text.p) };
}

/* Have text hold `size' bytes from an offset; it has the first of them. */
static int
read_up_to(struct pack_reader *p, uint64_t from, size_t size, struct error *err)
{
	const size_t more = size - p->text.len;
	const ssize_t got = file_read_at(&p->open->file,
	    buf_reserve(&p->text, more), more, from + p->text.len, err);

	p->text.len += got > 0 ? (size_t)got : 0;
	return got == -1 ? -1 : 0;
}

/*
 * The search of a warm pack.  A record lies at its key until the pack is
 * rewritten, and from then on no two are further apart than their keys.
 */
struct search {
	uint64_t key;
	uint64_t low, high;	   /* it starts between these, if anywhere */
	struct point below, above; /* the nearest seen; above may be zeroed */
};

static void
note_below(struct search *s, struct point at, size_t size)
{
	s->below = at;
	s->low = at.offset + size;
	if (s->high > at.offset + (s->key - at.key))
		s->high = at.offset + (s->key - at.key) + 1;
}

static void
note_above(struct search *s, struct point at)
{
	s->above = at;
	if (at.offset > s->low + (at.key - s->key))
		s->low = at.offset - (at.key - s->key);
}

/* Where to read next, if the dead were spread evenly. */
static uint64_t
guess(const struct search *s)
{
	const struct point origin = { 0, 0 };
	const struct point *a = s->above.key > 0 ? &s->below : &origin;
	const struct point *b = s->above.key > 0 ? &s->above : &s->below;
	uint64_t at = s->key;

	if (b->key > a->key && b->offset >= a->offset)
		at = a->offset +
		    (s->key - a->key) * (b->offset - a->offset) /
			(b->key - a->key);
	if (at == s->key && at >= s->low && at < s->high && b->key == b->offset)
		return at;
	if (at > s->high)
		at = s->high;
	return at > s->low + WINDOW / 2 ? at - WINDOW / 2 : s->low;
}

/* Look from an offset on.  FILE_ABSENT has narrowed the search. */
static int
probe(struct pack_reader *p, struct search *s, uint64_t from, struct record *r,
    struct error *err)
{
	/* At its key, it is most likely the first, and so less will do. */
	size_t size = from == s->key ? WINDOW / 4 : WINDOW / 2;
	struct slice rest;

	p->text.len = 0;
	do {
		if (read_up_to(p, from, size *= 2, err) == -1)
			return -1;
		rest = buf_slice(&p->text);
	} while (!record_seek(&rest, p->open->id, r) && p->text.len == size &&
	    from + size < s->high + RECORD_LINE_MAX);
	while (rest.len > 0 && r->place.key < s->key) {
		note_below(s, point_of(p, r, from), r->line.len + r->size);
		rest = slice_from(rest, record_whole(r).len);
		(void)record_seek(&rest, p->open->id, r);
	}
	if (rest.len > 0 && r->place.key == s->key)
		return 0;
	if (rest.len > 0)
		note_above(s, point_of(p, r, from));
	if (rest.len > 0 || s->low <= from)
		s->high = from;
	return FILE_ABSENT;
}

static int
read_warm(struct pack_reader *p, uint32_t key, struct record *r,
    struct error *err)
{
	struct search s = { .key = key,
		.high = (uint64_t)p->open->seen.st_size };
	uint64_t from = 0;
	size_t start;
	int result = FILE_ABSENT;

	note_below(&s, p->open->last.key <= key ? p->open->last : s.below, 0);
	while (result == FILE_ABSENT && s.low < s.high)
		result = probe(p, &s, from = guess(&s), r, err);
	if (result != 0)
		return result;
	p->open->last = point_of(p, r, from);
	if (r->text.len == r->size)
		return 0;
	start = (size_t)(p->open->last.offset - from);
	if (p->open->last.offset + r->size > (uint64_t)p->open->seen.st_size)
		return FILE_ABSENT;
	if (read_up_to(p, from, start + r->line.len + r->size, err) == -1)
		return -1;
	return record_parse(slice_from(buf_slice(&p->text), start), r) ?
	    0 :
	    FILE_ABSENT;
}

/* The block with the start of the record that block i begins within. */
static size_t
start_of(struct pack_reader *p, size_t i)
{
	struct buf line = { 0 };

	for (; i > 0; i--) {
		struct block *b = &p->blocks[i];
		struct record r;

		if (!b->peeked) {
			line.len = 0;
			(void)bgzf_unpack(&line, b->packed, RECORD_LINE_MAX);
			b->starts_record = record_parse(buf_slice(&line), &r) &&
			    r.place.pack == p->open->id;
			b->key = b->starts_record ? r.place.key : 0;
			b->peeked = true;
		}
		if (b->starts_record)
			break;
	}
	buf_free(&line);
	return i;
}

/* Have text hold the blocks that would have a key. */
static void
unpack_for(struct pack_reader *p, uint32_t key)
{
	size_t low = 0, end = p->count;

	while (end - low > 1) {
		const size_t middle = low + (end - low) / 2;

		if (p->blocks[start_of(p, middle)].key <= key)
			low = middle;
		else
			end = middle;
	}
	if (end == p->end)
		return;
	p->open->last = (struct point){ 0, 0 };
	p->text.len = 0;
	p->end = end;
	for (size_t i = start_of(p, low); i < end; i++)
		(void)bgzf_unpack(&p->text, p->blocks[i].packed, SIZE_MAX);
}

static bool
find_in_text(struct pack_reader *p, uint32_t key, struct record *r)
{
	struct slice rest = slice_from(buf_slice(&p->text),
	    p->open->last.key <= key ? (size_t)p->open->last.offset : 0);

	while (record_seek(&rest, p->open->id, r) && r->place.key < key)
		rest = slice_from(rest, record_whole(r).len);
	if (rest.len == 0 || r->place.key != key)
		return false;
	p->open->last = point_of(p, r, 0);
	return true;
}

static bool
read_cold(struct pack_reader *p, uint32_t key, struct record *r)
{
	struct buf unread = { 0 };

	if (!p->whole && p->count > 0) {
		unpack_for(p, key);
		if (find_in_text(p, key, r))
			return true;
	}
	/* It may be gzip of another make, which can only be read whole. */
	if (!p->whole) {
		p->open->last = (struct point){ 0, 0 };
		p->text.len = 0;
		p->whole = true;
		(void)bgzf_unpack_all(&p->text, &unread, buf_slice(&p->packed));
		buf_free(&unread);
	}
	return find_in_text(p, key, r);
}

int
pack_read(struct pack_reader *p, const struct store *s, struct place place,
    struct record *r, struct error *err)
{
	int result = open_pack(p, s, place.pack, err);

	if (result == 0 && p->open->cold)
		result = read_cold(p, place.key, r) ? 0 : FILE_ABSENT;
	else if (result == 0)
		result = read_warm(p, place.key, r, err);
	return result == 0 && !record_is_sound(r) ? FILE_ABSENT : result;
}
