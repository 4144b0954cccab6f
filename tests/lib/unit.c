/* unit.c - what the cmocka programs share. */
#include "unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How much of a text a name or a failure shows. */
#define NAME_SHOWN 70
#define TEXT_SHOWN 400

static struct CMUnitTest *tests;
static size_t test_count, test_room;
static struct arena test_names;

static struct dir home, scratch;
static uint64_t chance;

static int
reseed(void **state)
{
	const char *seed = getenv("SEED");

	(void)state;
	chance = 1;
	if (seed != NULL && !slice_number(slice_of(seed), UINT64_MAX, &chance))
		return -1;
	return 0;
}

static int
enter_directory(void **state)
{
	const char *parent = getenv("TMPDIR");
	struct buf path = { 0 };
	struct error err;
	bool entered;

	buf_printf(&path, "%s/tidings.XXXXXX",
	    parent != NULL ? parent : "/tmp");
	entered = dir_open(&home, NULL, ".", &err) == 0 &&
	    mkdtemp(buf_string(&path)) != NULL &&
	    dir_open(&scratch, NULL, path.p, &err) == 0 &&
	    fchdir(scratch.fd) == 0;
	buf_free(&path);
	*state = &scratch;
	return entered ? reseed(state) : -1;
}

static int
remove_entry(const char *path, const struct stat *st, int type, struct FTW *at)
{
	(void)st;
	(void)type;
	(void)at;
	return remove(path);
}

static int
leave_directory(void **state)
{
	int result = fchdir(home.fd);

	(void)state;
	if (result == 0)
		result =
		    nftw(scratch.path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	dir_close(&scratch);
	dir_close(&home);
	return result;
}

void
add_test(const char *name, CMUnitTestFunction test, bool in_directory)
{
	tests = mem_grow(tests, test_count, &test_room, sizeof *tests);
	tests[test_count++] = (struct CMUnitTest){
		.name = arena_copy(&test_names, slice_of(name)).p,
		.test_func = test,
		.setup_func = in_directory ? enter_directory : reseed,
		.teardown_func = in_directory ? leave_directory : NULL,
	};
}

void
add_rows(const char *name, CMUnitTestFunction check, const void *rows,
    size_t count, size_t size)
{
	struct buf full = { 0 };

	for (size_t i = 0; i < count; i++) {
		const void *row = (const char *)rows + i * size;

		full.len = 0;
		buf_printf(&full, "%s %zu: ", name, i + 1);
		buf_add_printable(&full,
		    slice_head(slice_of(*(const char *const *)row),
			NAME_SHOWN));
		add_test(buf_string(&full), check, false);
		tests[test_count - 1].initial_state = (void *)row;
	}
	buf_free(&full);
}

int
run_added_tests(void)
{
	int failures =
	    _cmocka_run_group_tests("all", tests, test_count, NULL, NULL);

	free(tests);
	arena_free(&test_names);
	return failures != 0;
}

static void
show(const char *label, struct slice text)
{
	struct buf b = { 0 };

	buf_add_printable(&b, slice_head(text, TEXT_SHOWN));
	print_error("# %s (%zu bytes): %s\n", label, text.len, buf_string(&b));
	buf_free(&b);
}

void
check_slices(struct slice got, struct slice want, const char *file, int line)
{
	if (slice_equal(got, want))
		return;
	show("got", got);
	show("wanted", want);
	_fail(file, line);
}

void
check_ok(long result, const struct error *err, const char *file, int line)
{
	if (result != -1)
		return;
	show("failed", slice_of(err->text));
	_fail(file, line);
}

void
check_fails(long result, const struct error *err, enum error_kind kind,
    const char *words, const char *file, int line)
{
	if (result == -1 && err->kind == kind &&
	    strstr(err->text, words) != NULL)
		return;
	show("got", slice_of(result == -1 ? err->text : "no error"));
	show("wanted", slice_of(words));
	_fail(file, line);
}

void
check_file(const char *name, const char *want, const char *file, int line)
{
	struct buf text = { 0 };
	struct error err;

	check_ok(exists(name) ? file_load(NULL, name, &text, &err) :
				error_sys(&err, "%s", name),
	    &err, file, line);
	check_slices(buf_slice(&text), slice_of(want), file, line);
	buf_free(&text);
}

void
put_file(const char *name, const char *text)
{
	struct file f;
	struct error err;

	assert_ok(file_create(&f, NULL, name, O_WRONLY | O_TRUNC, &err), &err);
	assert_ok(file_close(&f, file_write(&f, slice_of(text), &err), &err),
	    &err);
}

bool
exists(const char *name)
{
	struct stat st;

	return lstat(name, &st) == 0;
}

void
add_repeated(struct buf *b, const char *text, size_t times)
{
	while (times-- > 0)
		buf_add_string(b, text);
}

/* SplitMix64, since rand() differs between systems. */
uint64_t
random_wide(uint64_t limit)
{
	uint64_t z = chance += UINT64_C(0x9e3779b97f4a7c15);

	z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
	return (z ^ z >> 31) % limit;
}

size_t
random_below(size_t limit)
{
	return (size_t)random_wide(limit);
}

void
add_random(struct buf *b, struct slice alphabet, size_t len)
{
	while (len-- > 0)
		if (alphabet.len > 0)
			buf_add_char(b, alphabet.p[random_below(alphabet.len)]);
		else
			buf_add_char(b, (char)random_below(256));
}
