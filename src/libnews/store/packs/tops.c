/* tops.c - where the packs and each group's overview end. */
#include "tops.h"

#include "news/base/stream.h"

const uint32_t *
tops_find(const struct tops *t, struct slice group)
{
	return table_get(&t->by_group, group);
}

void
tops_raise(struct tops *t, struct slice group, uint32_t number)
{
	uint32_t *top = table_get(&t->by_group, group);

	if (top == NULL) {
		top = arena_alloc(&t->arena, sizeof *top);
		(void)table_add(&t->by_group, arena_copy(&t->arena, group),
		    top);
	} else if (*top > number) {
		return;
	}
	*top = number;
}

static int
read_pool(struct tops *t, const struct file *pool, struct error *err)
{
	struct slice line;
	struct stream s;
	int result;

	stream_from_range(&s, pool, t->pool_read, STREAM_NO_END);
	while ((result = stream_line(&s, &line, err)) == 1) {
		struct slice group;
		uint64_t number;

		t->moved |= slice_is(line, POOL_MOVED);
		group = slice_cut(&line, ' ');
		if (slice_number(slice_cut(&line, '\t'), NUMBER_MAX, &number))
			tops_raise(t, group, (uint32_t)number);
	}
	t->pool_length = t->pool_read = s.offset;
	stream_free(&s);
	return result;
}

int
tops_update(struct tops *t, const struct site *site, struct error *err)
{
	struct file pool;
	int result;

	if (t->current)
		return 0;
	result =
	    file_open_optional(&pool, &site->arts, POOL_FILE, O_RDONLY, err);
	if (result == 0)
		result = read_pool(t, &pool, err);
	file_drop(&pool);
	return result == -1 || last_pack_read(site, &t->last, err) == -1 ?
	    -1 :
	    result;
}

void
tops_free(struct tops *t)
{
	table_free(&t->by_group);
	arena_free(&t->arena);
	*t = (struct tops){ 0 };
}
