/* inventory.c - every link that the store holds. */
#include "inventory.h"

#include <stdlib.h>

#include "news/base/os.h"
#include "news/base/progress.h"
#include "news/base/stop.h"

/* Enough for nearly any header in one read. */
#define HEAD_GUESS (4 * KIB)
/* A file may be far longer than any article; its header is sought this far. */
#define HEAD_SLACK (4 * MIB)

uint32_t
inventory_hash(const struct inventory *inv, struct slice id)
{
	char folded[MSGID_MAX];

	return (uint32_t)hash_slice(inv->key, msgid_fold(id, folded)) &
	    ID_HASH_MASK;
}

struct held_group *
inventory_group(struct inventory *inv, struct slice group)
{
	struct held_group *s = table_get(&inv->by_name, group);

	if (s != NULL)
		return s;
	s = arena_alloc(&inv->arena, sizeof *s);
	*s = (struct held_group){ .name = arena_copy(&inv->arena, group),
		.index = (uint32_t)inv->group_count };
	(void)table_add(&inv->by_name, s->name, s);
	inv->groups = mem_grow(inv->groups, inv->group_count, &inv->group_room,
	    sizeof(struct held_group *));
	inv->groups[inv->group_count++] = s;
	return s;
}

bool
inventory_passes_over(const struct inventory *inv, struct held_group *s,
    uint32_t number)
{
	const struct group *g =
	    inv->settled != NULL ? active_find(inv->settled, s->name) : NULL;

	if (g == NULL || number <= g->high)
		return false;
	if (number > s->too_new) {
		s->too_new = number;
		s->unexplained = number - g->high;
	}
	return true;
}

void
inventory_note_filed(struct inventory *inv, struct link link)
{
	struct held_group *s = inventory_group(inv, link.group);

	s->filed_since = true;
	if (link.number <= s->too_new && s->unexplained > 0 &&
	    link.number > active_find(inv->settled, s->name)->high)
		s->unexplained--;
}

static int
compare_held(const void *a, const void *b)
{
	return COMPARE(((const struct held *)a)->number,
	    ((const struct held *)b)->number);
}

struct held *
held_find(const struct held_group *s, uint32_t number)
{
	const struct held key = { .number = number };

	if (s->count == 0)
		return NULL;
	return bsearch(&key, s->held, s->count, sizeof key, compare_held);
}

bool
held_stays(const struct held *h)
{
	return h->state != HELD_ABSENT && h->state != HELD_BROKEN;
}

uint32_t
held_low(const struct held_group *s, uint32_t high)
{
	for (size_t i = 0; s != NULL && i < s->count; i++)
		if (held_stays(&s->held[i]))
			return s->held[i].number;
	return high + 1;
}

/*
 * Does this text start another link of an article that we have in core?  Its
 * Xref comes first, and no two articles share one.
 */
static bool
is_same_article(struct slice start, uint64_t size, struct slice other,
    uint64_t other_size)
{
	return slice_starts(start, "Xref: ") && size == other_size &&
	    slice_equal(start, slice_head(other, HEAD_GUESS));
}

static void
parse_header(struct header_read *s, const struct buf *text,
    const struct stored *stored)
{
	struct error ignored; /* malformed or not, it counts */

	(void)article_parse(&s->article, buf_slice(text), SIZE_MAX, &ignored);
	s->id = s->article.value[HEADER_MESSAGE_ID];
	s->size = stored->size;
	s->arrival = stored->arrival;
}

int
inventory_read(struct inventory *inv, struct link link, struct header_read *s,
    struct error *err)
{
	const uint64_t most = inv->site->conf.max_header + HEAD_SLACK;
	struct stored stored;
	size_t want = HEAD_GUESS;
	int result =
	    store_examine(inv->store, link, want, &inv->text, &stored, err);

	if (result != 0)
		return result;
	if (is_same_article(buf_slice(&inv->text), stored.size,
		buf_slice(&inv->long_text), inv->long_header.size)) {
		*s = inv->long_header;
		s->arrival = stored.arrival;
		return 0;
	}
	parse_header(s, &inv->text, &stored);
	while (s->article.body.len == 0 && want < s->size && want < most) {
		want *= 4;
		result = store_examine(inv->store, link, want, &inv->long_text,
		    &stored, err);
		if (result != 0) {
			inv->long_text.len = 0;
			return result;
		}
		parse_header(s, &inv->long_text, &stored);
		inv->long_header = *s;
	}
	return 0;
}

uint32_t
inventory_hash_fields(const struct inventory *inv, struct slice fields)
{
	return (uint32_t)hash_slice(inv->key, fields) | 1;
}

int
inventory_describe(struct inventory *inv, struct link link,
    const struct header_read *s, struct held *h, struct error *err)
{
	const struct slice start = buf_slice(&inv->text);

	if (s->size > inv->site->conf.max_article + HEAD_SLACK)
		return 0;
	if (!is_same_article(start, s->size, buf_slice(&inv->whole),
		inv->whole.len)) {
		inv->whole.len = inv->fields.len = 0;
		if (s->size == start.len)
			buf_add(&inv->whole, start);
		else if (store_read(inv->store, link, SIZE_MAX, &inv->whole,
			     err) == -1)
			return -1;
		(void)store_describe(&inv->fields, inv->site, link,
		    buf_slice(&inv->whole));
	}
	h->fields_hash = inventory_hash_fields(inv, buf_slice(&inv->fields));
	return 0;
}

const char *
why_broken(const struct header_read *s, uint64_t size)
{
	if (s->size == 0)
		return "is empty";
	if (s->size < size)
		return "is cut off";
	return msgid_valid(s->id) ? NULL : "has no Message-ID";
}

void
inventory_add_broken(struct inventory *inv, struct held_group *s,
    struct held *h, uint64_t size, const char *reason)
{
	h->state = HELD_BROKEN;
	s->stale = true;
	inv->broken = mem_grow(inv->broken, inv->broken_count,
	    &inv->broken_room, sizeof *inv->broken);
	inv->broken[inv->broken_count++] = (struct broken){
		.link = { s->name, h->number }, .size = size, .reason = reason
	};
}

static int
list_group(void *context, struct slice group, struct error *err)
{
	struct inventory *inv = context;
	struct held_group *s = inventory_group(inv, group);
	struct numbers numbers = { 0 };
	int result = store_numbers(inv->store, group, &numbers, err);

	progress_show("listing groups", inv->group_count, 0);
	while (result == 0 && numbers.count > 0 &&
	    inventory_passes_over(inv, s, numbers.v[numbers.count - 1]))
		numbers.count--;
	if (result == 0 && numbers.count > 0) {
		s->count = numbers.count;
		s->held = mem_alloc(s->count, sizeof *s->held);
		for (size_t i = 0; i < s->count; i++)
			s->held[i].number = numbers.v[i];
	}
	free(numbers.v);
	return result == -1 ? -1 : stop_check(err);
}

int
inventory_take(struct inventory *inv, const struct site *site,
    const struct active *settled, struct error *err)
{
	*inv = (struct inventory){ .site = site,
		.settled = settled,
		.store = store_open(site, STORE_CHECKING, err) };
	os_random(&inv->key, sizeof inv->key);
	if (inv->store == NULL)
		return -1;
	inv->repairing = store_repairing(inv->store);
	return store_each_group(inv->store, list_group, inv, err);
}

void
inventory_free(struct inventory *inv)
{
	for (size_t i = 0; i < inv->group_count; i++)
		free(inv->groups[i]->held);
	free(inv->groups);
	table_free(&inv->by_name);
	arena_free(&inv->arena);
	free(inv->strays);
	free(inv->broken);
	buf_free(&inv->text);
	buf_free(&inv->long_text);
	buf_free(&inv->whole);
	buf_free(&inv->fields);
	store_close(inv->store);
}
