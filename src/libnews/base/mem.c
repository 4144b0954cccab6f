/* mem.c - allocation that cannot fail, and arenas. */
#include "news/base/mem.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "news/base/error.h"

#define BLOCK_SIZE (64 * KIB)

struct arena_block {
	struct arena_block *next;
	size_t used, size;
	max_align_t data[];
};

static void *
granted(void *p)
{
	if (p == NULL)
		error_fatal("out of memory");
	return p;
}

void *
mem_alloc(size_t count, size_t size)
{
	return granted(calloc(count > 0 ? count : 1, size));
}

void *
mem_resize(void *old, size_t count, size_t size)
{
	if (count > SIZE_MAX / size)
		error_fatal("out of memory");
	return granted(realloc(old, count > 0 ? count * size : 1));
}

static char *
copy_string(char *to, struct slice s)
{
	if (s.len > 0)
		memcpy(to, s.p, s.len);
	to[s.len] = '\0';
	return to;
}

char *
mem_string(struct slice s)
{
	return copy_string(mem_resize(NULL, s.len + 1, 1), s);
}

void *
mem_grow(void *array, size_t count, size_t *room, size_t size)
{
	if (array != NULL && count < *room)
		return array;
	*room = count + count / 2 + 8;
	return mem_resize(array, *room, size);
}

void
mem_sort(void *array, size_t count, size_t size,
    int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(array, count, size, compare);
}

void *
arena_alloc(struct arena *a, size_t size)
{
	struct arena_block *block = a->blocks;
	char *p;

	size += -size % alignof(max_align_t);
	if (block == NULL || block->size - block->used < size) {
		size_t room = size > BLOCK_SIZE / 4 ? size : BLOCK_SIZE;
		/* A block made to measure must not retire a half-empty one. */
		struct arena_block **place =
		    room == size && block != NULL ? &block->next : &a->blocks;

		block = mem_resize(NULL, sizeof *block + room, 1);
		*block = (struct arena_block){ .next = *place, .size = room };
		*place = block;
	}
	p = (char *)block->data + block->used;
	block->used += size;
	a->used += size;
	return p;
}

struct slice
arena_copy(struct arena *a, struct slice s)
{
	return (struct slice){ copy_string(arena_alloc(a, s.len + 1), s),
		s.len };
}

void
arena_free(struct arena *a)
{
	while (a->blocks != NULL) {
		struct arena_block *next = a->blocks->next;

		free(a->blocks);
		a->blocks = next;
	}
	a->used = 0;
}
