/* reader.c - reading one record of a pack, and little else. */
#include "reader.h"

#include <stdlib.h>

#include "news/format/bgzf.h"

/* Enough for most records in one read. */
#define WINDOW (8 * KIB)

/* A block starts with a record, unless it goes on with a very long one. */
struct block {
	struct slice packed;
	bool peeked, starts_record;
	uint32_t key; /* of that record */
};

void
pack_reader_close(struct pack_reader *p)
{
	file_drop(&p->file);
	buf_free(&p->text);
	buf_free(&p->packed);
	free(p->blocks);
	*p = (struct pack_reader){ 0 };
}

static int
list_blocks(struct pack_reader *p, struct error *err)
{
	struct slice block;

	if (file_read_all(&p->file, &p->packed, err) == -1)
		return -1;
	for (struct slice rest = buf_slice(&p->packed);
	     bgzf_next(&rest, &block);) {
		p->blocks =
		    mem_grow(p->blocks, p->count, &p->room, sizeof *p->blocks);
		p->blocks[p->count++] = (struct block){ .packed = block };
	}
	return 0;
}

/* Keep the open pack, unless it is another or has been replaced. */
static int
open_pack(struct pack_reader *p, const struct site *site, uint64_t id,
    struct error *err)
{
	struct pack_name n;
	struct stat now;
	int result = file_is_open(&p->file) && p->id == id ?
	    dir_stat(&site->arts, pack_name(&n, id, p->cold), &now, err) :
	    FILE_ABSENT;

	if (result == -1 || (result == 0 && file_unchanged(&p->seen, &now)))
		return result;
	file_drop(&p->file);
	p->id = id;
	p->last = (struct point){ 0, 0 };
	p->packed.len = p->count = p->end = 0;
	p->whole = false;
	if ((result = pack_open(&p->file, &p->cold, site, id, err)) == 0)
		result = file_stat(&p->file, &p->seen, err);
	if (result == 0 && p->cold)
		result = list_blocks(p, err);
	if (result != 0)
		file_drop(&p->file);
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
	const ssize_t got = file_read_at(&p->file, buf_reserve(&p->text, more),
	    more, from + p->text.len, err);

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
	size_t size = WINDOW / 2;
	struct slice rest;

	p->text.len = 0;
	do {
		if (read_up_to(p, from, size *= 2, err) == -1)
			return -1;
		rest = buf_slice(&p->text);
	} while (!record_seek(&rest, p->id, r) && p->text.len == size &&
	    from + size < s->high + RECORD_LINE_MAX);
	for (; record_seek(&rest, p->id, r) && r->place.key < s->key;
	     rest = slice_from(rest, record_whole(r).len))
		note_below(s, point_of(p, r, from), r->line.len + r->size);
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
	struct search s = { .key = key, .high = (uint64_t)p->seen.st_size };
	uint64_t from = 0;
	size_t start;
	int result = FILE_ABSENT;

	note_below(&s, p->last.key <= key ? p->last : s.below, 0);
	while (result == FILE_ABSENT && s.low < s.high)
		result = probe(p, &s, from = guess(&s), r, err);
	if (result != 0)
		return result;
	p->last = point_of(p, r, from);
	if (r->text.len == r->size)
		return 0;
	start = (size_t)(p->last.offset - from);
	if (p->last.offset + r->size > (uint64_t)p->seen.st_size)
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
			    r.place.pack == p->id;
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
	p->last = (struct point){ 0, 0 };
	p->text.len = 0;
	p->end = end;
	for (size_t i = start_of(p, low); i < end; i++)
		(void)bgzf_unpack(&p->text, p->blocks[i].packed, SIZE_MAX);
}

static bool
find_in_text(struct pack_reader *p, uint32_t key, struct record *r)
{
	struct slice rest = slice_from(buf_slice(&p->text),
	    p->last.key <= key ? (size_t)p->last.offset : 0);

	while (record_seek(&rest, p->id, r) && r->place.key < key)
		rest = slice_from(rest, record_whole(r).len);
	if (rest.len == 0 || r->place.key != key)
		return false;
	p->last = point_of(p, r, 0);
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
		p->last = (struct point){ 0, 0 };
		p->text.len = 0;
		p->whole = true;
		(void)bgzf_unpack_all(&p->text, &unread, buf_slice(&p->packed));
		buf_free(&unread);
	}
	return find_in_text(p, key, r);
}

int
pack_read(struct pack_reader *p, const struct site *site, struct place place,
    struct record *r, struct error *err)
{
	int result = open_pack(p, site, place.pack, err);

	if (result == 0 && p->cold)
		result = read_cold(p, place.key, r) ? 0 : FILE_ABSENT;
	else if (result == 0)
		result = read_warm(p, place.key, r, err);
	return result == 0 && !record_is_sound(r) ? FILE_ABSENT : result;
}
