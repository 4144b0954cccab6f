/* keys.c - the keys of a range of history, in core. */
#include "keys.h"

#include <stdlib.h>

#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/format/names.h"

/* The first byte is left out, since a line that is replaced has it overwritten.
 */
uint64_t
range_hash(const struct range *r, struct slice id)
{
	char folded[MSGID_MAX];

	return hash_slice(r->key, slice_from(msgid_fold(id, folded), 1)) >>
	    (64 - HASH_BITS);
}

static struct slice
first_field(struct slice line)
{
	return slice_head(line, slice_find(line, '\t'));
}

bool
range_follows(const struct range *r, const struct range *before)
{
	return r->start == before->end && r->key.k0 == before->key.k0 &&
	    r->key.k1 == before->key.k1;
}

/* Read what should be the range's last line.  Returns 0, KEYS_STALE or -1. */
static int
check_last_line(const struct range *r, struct stream *s, struct error *err)
{
	struct slice line;
	int result;

	if (r->end == 0)
		return 0;
	if ((result = stream_line(s, &line, err)) != 1)
		return result == -1 ? -1 : KEYS_STALE;
	if (s->offset != r->end || !slice_ends(line, "\n") ||
	    range_hash(r, first_field(line)) != r->last_hash)
		return KEYS_STALE;
	return 0;
}

bool
range_stands(const struct range *r, const struct file *history)
{
	struct error ignored; /* whoever reads history instead will meet it */
	struct stream s;
	int result;

	stream_from_range(&s, history, r->last_offset, r->end);
	result = check_last_line(r, &s, &ignored);
	stream_free(&s);
	return result == 0;
}

void
keys_begin(struct keys *k, const struct range *before)
{
	*k = (struct keys){ 0 };
	if (before == NULL) {
		os_random(&k->range.key, sizeof k->range.key);
		return;
	}
	k->range = *before;
	k->range.start = before->end;
}

void
keys_add(struct keys *k, struct slice line, uint64_t offset)
{
	const struct slice id = first_field(line);

	if (line.len == 0 || line.p[line.len - 1] != '\n')
		return;
	k->range.last_offset = offset;
	k->range.last_hash = range_hash(&k->range, id);
	k->range.end = offset + line.len;

	/* Other garbled lines get keys, and are found out when they are read.
	 */
	if (id.len == 0 || id.p[id.len - 1] != '>')
		return;
	k->v = mem_grow(k->v, k->count, &k->room, sizeof *k->v);
	k->v[k->count++] = (struct key){ k->range.last_hash, offset };
}

int
keys_read(struct keys *k, const struct file *history, uint64_t to,
    struct error *err)
{
	struct slice line;
	struct stream s;
	int result;

	stream_from_range(&s, history, k->range.last_offset,
	    to > k->range.end ? to : k->range.end);
	result = check_last_line(&k->range, &s, err);
	while (result == 0 && (result = stream_line(&s, &line, err)) == 1) {
		keys_add(k, line, s.offset - line.len);
		result = 0;
		/* Only a long read is worth showing, or stopping. */
		if (k->count - k->linked > 100000) {
			progress_show("reading history", s.offset, to);
			result = stop_check(err);
		}
	}
	stream_free(&s);
	return result;
}

void
keys_free(struct keys *k)
{
	free(k->v);
	free(k->heads);
	free(k->next);
	*k = (struct keys){ 0 };
}

/* The link to the first key in its list whose hash is not below this. */
static uint32_t *
find_link(const struct keys *k, uint64_t hash)
{
	uint32_t *link = &k->heads[hash_part(hash, k->head_count)];

	while (*link != 0 && k->v[*link - 1].hash < hash)
		link = &k->next[*link - 1];
	return link;
}

static void
link_keys(struct keys *k)
{
	if (k->heads == NULL || k->count > 2 * k->head_count) {
		k->head_count = k->count + 1;
		free(k->heads);
		k->heads = mem_alloc(k->head_count, sizeof *k->heads);
		k->next =
		    mem_resize(k->next, 2 * k->head_count, sizeof *k->next);
		k->linked = 0;
	}
	/* Backwards, so that of two lines for one ID the first is found. */
	for (size_t place = k->count; place > k->linked; place--) {
		uint32_t *link = find_link(k, k->v[place - 1].hash);

		k->next[place - 1] = *link;
		*link = (uint32_t)place;
	}
	k->linked = k->count;
}

struct keys_cursor
keys_seek(struct keys *k, uint64_t hash)
{
	link_keys(k);
	return (struct keys_cursor){ k, (size_t)hash_part(hash, k->head_count),
		*find_link(k, hash) };
}

bool
keys_next(struct keys_cursor *c, struct key *key)
{
	const struct keys *k = c->keys;

	while (c->place == 0) {
		if (c->head + 1 == k->head_count)
			return false;
		c->place = k->heads[++c->head];
	}
	*key = k->v[c->place - 1];
	c->place = k->next[c->place - 1];
	return true;
}
