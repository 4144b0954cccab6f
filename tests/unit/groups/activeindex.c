/* A large active file, and its index. */
#include <sys/stat.h>

#include <stdio.h>
#include <unistd.h>

#include "../../lib/unit.h"
#include "news/base/os.h"
#include "news/groups/active.h"

#define GROUPS 3000
#define LINE_SIZE 31

static void
add_groups(struct buf *b, const char *end)
{
	for (unsigned i = 0; i < GROUPS; i++)
		buf_printf(b, "group.n%04u %010u 00001 y%s", i, i, end);
}

static struct active *
load(void **state)
{
	struct error err;
	struct active *a = active_load(*state, &err);

	assert_ok(a == NULL ? -1 : 0, &err);
	return a;
}

static void
save(struct active *a)
{
	struct barrier *barrier = barrier_new(false);
	struct error err;

	assert_ok(active_save(a, barrier, &err), &err);
	barrier_free(barrier);
	active_free(a);
}

static void
make_indexed(void **state, const char *first, const char *end, const char *last)
{
	struct buf text = { 0 };

	buf_add_string(&text, first);
	add_groups(&text, end);
	buf_add_string(&text, last);
	put_file("active", buf_string(&text));
	buf_free(&text);
	save(load(state));
	assert_true(exists(ACTIVE_INDEX_FILE));
}

static void
overwrite(const char *name, uint64_t offset, struct slice text)
{
	struct error err;
	struct file f;

	assert_ok(file_open(&f, NULL, name, O_WRONLY, &err), &err);
	assert_ok(file_close(&f, file_write_at(&f, text, offset, &err), &err),
	    &err);
}

/* Returns what active_verify() does. */
static int
verify(void **state)
{
	struct active *a = load(state);
	struct error err;
	const int result = active_verify(a, &err);

	active_free(a);
	return result;
}

static struct group *
find(const struct active *a, unsigned number)
{
	char name[32];

	(void)snprintf(name, sizeof name, "group.n%04u", number);
	return active_find(a, slice_of(name));
}

static void
assert_all_found(const struct active *a)
{
	for (unsigned i = 0; i < GROUPS; i++) {
		assert_non_null(find(a, i));
		assert_int_equal(find(a, i)->high, i);
		assert_null(find(a, GROUPS + i));
	}
}

static void
only_the_lines_asked_for_are_read(void **state)
{
	struct active *a;

	make_indexed(state, "", "\n", "");
	a = load(state);
	overwrite("active", 7 * LINE_SIZE, S("group.n0007 0000000099"));
	assert_int_equal(find(a, 7)->high, 99);
	active_free(a);
}

static void
the_index_follows_our_own_saves(void **state)
{
	struct stat before, after;
	struct active *a;

	make_indexed(state, "", "\n", "");
	assert_int_equal(stat(ACTIVE_INDEX_FILE, &before), 0);
	a = load(state);
	active_raise_high(a, find(a, 2999), 5000);
	save(a);
	assert_int_equal(stat(ACTIVE_INDEX_FILE, &after), 0);
	assert_int_equal(before.st_ino, after.st_ino);
	assert_int_equal(verify(state), 0);

	a = load(state);
	active_remove(a, find(a, 0));
	(void)active_add(a, S("new"), S("=group.n2999"), 0);
	save(a);
	assert_int_equal(verify(state), 0);
	a = load(state);
	assert_null(find(a, 0));
	assert_int_equal(active_resolve(a, S("new"))->high, 5000);
	active_free(a);
}

/* Each edit keeps the size, and comes within a tick of the save. */
static void
an_edit_is_seen_at_once(void **state)
{
	struct error err;
	struct active *a;

	make_indexed(state, "", "\n", "");
	a = load(state);
	active_raise_high(a, find(a, 1), 2);
	save(a);
	overwrite("active", 9 * LINE_SIZE, S("other"));
	a = load(state);
	assert_non_null(active_find(a, S("other.n0009")));
	save(a);
	overwrite("active", 9 * LINE_SIZE, S("o/"));
	assert_fails(active_load(*state, &err) == NULL ? -1 : 0, &err,
	    ERROR_SETTINGS, "active:10: `o/her.n0009' cannot be");
}

static void
an_edit_that_restores_the_time_is_seen(void **state)
{
	const struct timespec old[2] = { { 1000, 0 }, { 1000, 0 } };
	struct active *a;

	make_indexed(state, "", "\n", "");
	assert_int_equal(utimensat(AT_FDCWD, "active", old, 0), 0);
	save(load(state));
	os_pause(20000); /* for the clock to tick */
	overwrite("active", 0, S("other"));
	assert_int_equal(utimensat(AT_FDCWD, "active", old, 0), 0);
	a = load(state);
	assert_non_null(active_find(a, S("other.n0000")));
	active_free(a);
}

static void
a_damaged_index_gives_right_answers_and_is_made_again(void **state)
{
	for (unsigned round = 0; round < 12; round++) {
		struct buf rubbish = { 0 };
		struct active *a;
		struct stat st;
		uint64_t at;

		make_indexed(state, "", "\n", "");
		assert_int_equal(stat(ACTIVE_INDEX_FILE, &st), 0);
		at = round < 3 ? 30 :
				 128 + random_below((size_t)st.st_size - 400);
		add_random(&rubbish, round % 3 == 0 ? S("\0") : S(""), 256);
		if (round % 3 == 2)
			assert_int_equal(truncate(ACTIVE_INDEX_FILE, (off_t)at),
			    0);
		else
			overwrite(ACTIVE_INDEX_FILE, at, buf_slice(&rubbish));
		buf_free(&rubbish);
		assert_int_equal(verify(state), 1);
		a = load(state);
		assert_all_found(a);
		save(a);
		assert_int_equal(verify(state), 0);
	}
}

static void
lines_that_move_after_the_load_are_still_found(void **state)
{
	struct buf text = { 0 };
	struct active *a;

	make_indexed(state, "", "\n", "");
	a = load(state);
	buf_add_string(&text, "x.group.n0001 000000077 0001 y\n");
	add_groups(&text, "\n");
	put_file("active", buf_string(&text));
	buf_free(&text);
	assert_all_found(a);
	active_free(a);
}

static int
list(void *context, const struct group *g, struct error *err)
{
	(void)err;
	active_format(context, g);
	return 0;
}

static void
any_layout_reads_as_a_clean_one(void **state)
{
	static const char *const ends[] = { "\n", "\r\n", "\r",
		" # remark\n\n  " };
	struct buf first = { 0 }, want = { 0 }, got = { 0 };

	buf_add_string(&first,
	    "\xef\xbb\xbf"
	    "first 1 1 m\nwide");
	add_repeated(&first, " ", 40000);
	buf_add_string(&first, "2 1 =first\n");
	buf_add_string(&want,
	    "first 0000000001 00001 m\nwide 0000000002 00001 =first\n");
	add_groups(&want, "\n");
	buf_add_string(&want, "last 0000000009 00001 n\n");
	for (size_t i = 0; i < COUNT_OF(ends); i++) {
		struct error err;
		struct active *a;

		make_indexed(state, buf_string(&first), ends[i], "last 3 1 n");
		a = load(state);
		assert_all_found(a);
		active_raise_high(a, active_find(a, S("last")), 9);
		got.len = 0;
		assert_ok(active_each(a, list, &got, &err), &err);
		assert_slices(buf_slice(&got), buf_slice(&want));
		assert_int_equal(active_resolve(a, S("wide"))->high, 1);
		save(a);
		a = load(state);
		assert_int_equal(active_find(a, S("last"))->high, 9);
		active_free(a);
	}
	buf_free(&first);
	buf_free(&want);
	buf_free(&got);
}

static void
saving_needs_no_index(void **state)
{
	struct active *a;

	make_indexed(state, "", "\n", "");
	assert_int_equal(unlink(ACTIVE_INDEX_FILE), 0);
	assert_int_equal(mkdir(ACTIVE_INDEX_FILE ".new", 0777), 0);
	a = load(state);
	active_raise_high(a, find(a, 1), 70);
	save(a);
	assert_false(exists(ACTIVE_INDEX_FILE));
	a = load(state);
	assert_int_equal(find(a, 1)->high, 70);
	active_free(a);
}

int
main(void)
{
	ADD_FILE_TEST(only_the_lines_asked_for_are_read);
	ADD_FILE_TEST(the_index_follows_our_own_saves);
	ADD_FILE_TEST(an_edit_is_seen_at_once);
	ADD_FILE_TEST(an_edit_that_restores_the_time_is_seen);
	ADD_FILE_TEST(a_damaged_index_gives_right_answers_and_is_made_again);
	ADD_FILE_TEST(lines_that_move_after_the_load_are_still_found);
	ADD_FILE_TEST(any_layout_reads_as_a_clean_one);
	ADD_FILE_TEST(saving_needs_no_index);
	return run_added_tests();
}
