/* Allocation and arenas. */
#include "news/base/mem.h"

#include <sys/wait.h>

#include <stdalign.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "../../lib/unit.h"

static int
compare_ints(const void *a, const void *b)
{
	return COMPARE(*(const int *)a, *(const int *)b);
}

static void
arrays_grow_and_sort(void **state)
{
	int *v = NULL;
	size_t room = 0;

	(void)state;
	mem_sort(v, 0, sizeof *v, compare_ints);
	for (size_t i = 0; i < 1000; i++) {
		v = mem_grow(v, i, &room, sizeof *v);
		v[i] = (int)(i * 7 % 1000);
	}
	mem_sort(v, 1000, sizeof *v, compare_ints);
	for (int i = 0; i < 1000; i++)
		assert_int_equal(v[i], i);
	free(v);
}

static void
arena_pieces_are_aligned_and_apart(void **state)
{
	static const size_t sizes[] = { 0, 1, 17, 1000, 16 * KIB, 16 * KIB + 1,
		64 * KIB, 100 * KIB };
	struct slice pieces[250];
	struct arena a = { 0 };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(pieces); i++) {
		const size_t size = RANDOM_OF(sizes);
		char *p = arena_alloc(&a, size);

		assert_int_equal((uintptr_t)p % alignof(max_align_t), 0);
		memset(p, (int)i, size);
		pieces[i] = (struct slice){ p, size };
	}
	for (size_t i = 0; i < COUNT_OF(pieces); i++)
		assert_int_equal(slice_count(pieces[i], (char)i),
		    pieces[i].len);
	arena_free(&a);
	assert_int_equal(a.used, 0);
	assert_string_equal(arena_copy(&a, slice_head(S("abc"), 2)).p, "ab");
	assert_string_equal(arena_copy(&a, (struct slice){ 0 }).p, "");
	arena_free(&a);
}

static void
overflow_ends_the_process(void **state)
{
	const pid_t pid = fork();
	int status = 0;

	(void)state;
	if (pid == 0) {
		(void)close(STDERR_FILENO);
		free(mem_resize(NULL, SIZE_MAX / 8 + 2, 8));
		_exit(0);
	}
	assert_true(pid > 0 && waitpid(pid, &status, 0) == pid);
	assert_int_equal(WEXITSTATUS(status), EX_TEMPFAIL);
}

int
main(void)
{
	ADD_TEST(arrays_grow_and_sort);
	ADD_TEST(arena_pieces_are_aligned_and_apart);
	ADD_TEST(overflow_ends_the_process);
	return run_added_tests();
}
