/* mem.h - allocation.  Exhausted memory ends the process, so nothing fails. */
#ifndef NEWS_MEM_H
#define NEWS_MEM_H

#include <stddef.h>

#include "news/base/slice.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

/* Zeroed room for count items. */
void *mem_alloc(size_t count, size_t size);
void *mem_resize(void *old, size_t count, size_t size);
/* A NUL-terminated copy. */
char *mem_string(struct slice s);

/* Return array, enlarged if need be so that array[count] exists. */
void *mem_grow(void *array, size_t count, size_t *room, size_t size);

/* qsort, except that an empty array may be NULL. */
void mem_sort(void *array, size_t count, size_t size,
    int (*compare)(const void *, const void *));
/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Many small allocations that die together.  Zeroed, it is empty. */
struct arena {
	struct arena_block *blocks;
	size_t used; /* bytes handed out */
};

/* Uninitialised room, aligned for any type. */
void *arena_alloc(struct arena *a, size_t size);
/* A copy, with a NUL after it that len does not count. */
struct slice arena_copy(struct arena *a, struct slice s);
/* Free everything; the arena may be used again. */
void arena_free(struct arena *a);

#endif
