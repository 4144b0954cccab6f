/* tops.c - where the packs and each group's overview end. */
#include "tops.h"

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

static void
take_lines(struct tops *t, struct slice text)
{
	while (text.len > 0) {
		struct slice line = slice_line(&text), group;
		uint64_t number;

		t->moved |= slice_is(line, POOL_MOVED);
		group = slice_cut(&line, ' ');
		if (slice_number(slice_cut(&line, '\t'), NUMBER_MAX, &number))
			tops_raise(t, group, (uint32_t)number);
	}
}

int
tops_update(struct tops *t, const struct site *site, struct error *err)
{
	struct buf text = { 0 };
	uint64_t size;
	ssize_t got;
	int result = 0;

	if (!file_is_open(&t->pool))
		result = file_open_optional(&t->pool, &site->arts, POOL_FILE,
		    O_RDONLY, err);
	if (result != 0 || (result = file_size(&t->pool, &size, err)) != 0 ||
	    size <= t->pool_read)
		return result;
	size -= t->pool_read;
	got = file_read_at(&t->pool, buf_reserve(&text, (size_t)size),
	    (size_t)size, t->pool_read, err);
	if (got != -1) {
		take_lines(t, (struct slice){ text.p, (size_t)got });
		t->pool_length = t->pool_read += (size_t)got;
	}
	buf_free(&text);
	return got == -1 ? -1 : 0;
}

void
tops_free(struct tops *t)
{
	file_drop(&t->pool);
	table_free(&t->by_group);
	arena_free(&t->arena);
	*t = (struct tops){ 0 };
}
