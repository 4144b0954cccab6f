/* Files and directories. */
#include "news/base/file.h"

#include <sys/resource.h>

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "../../lib/unit.h"
#include "news/base/os.h"

static void
absence_is_not_failure(void **state)
{
	const struct dir *d = *state;
	static const char *const missing[] = { "none", "plain/below" };
	struct buf text = { 0 };
	struct names names;
	struct file f;
	struct stat st;
	struct error err;

	put_file("plain", "");
	for (size_t i = 0; i < COUNT_OF(missing); i++) {
		const char *name = missing[i];

		assert_int_equal(file_open_optional(&f, d, name, O_RDONLY,
				     &err),
		    FILE_ABSENT);
		assert_false(file_is_open(&f));
		assert_int_equal(file_load(d, name, &text, &err), FILE_ABSENT);
		assert_int_equal(dir_stat(d, name, &st, &err), FILE_ABSENT);
		assert_int_equal(dir_remove(d, name, &err), FILE_ABSENT);
		assert_ok(dir_list(d, name, &names, &err), &err);
		assert_int_equal(names.count, 0);
	}
	assert_int_equal(symlink("loop", "loop"), 0);
	assert_fails(file_load(d, "loop", &text, &err), &err, ERROR_SYSTEM,
	    "/loop: ");
	assert_fails(dir_stat(d, "loop", &st, &err), &err, ERROR_SYSTEM,
	    "examine ");
	assert_fails(dir_list(d, "loop", &names, &err), &err, ERROR_SYSTEM,
	    "open directory ");
}

static void
a_link_that_leads_nowhere_is_a_disk_away(void **state)
{
	const struct dir *d = *state;
	struct buf text = { 0 };
	struct names names;
	struct stat st;
	struct error err;

	put_file("disk/kept", "");
	assert_int_equal(symlink("disk", "here"), 0);
	assert_int_equal(symlink("nowhere", "away"), 0);
	assert_int_equal(symlink("expired", "disk/7"), 0);
	assert_int_equal(file_load(d, "here/a/1", &text, &err), FILE_ABSENT);
	assert_int_equal(file_load(d, "here/7", &text, &err), FILE_ABSENT);
	assert_int_equal(file_load(d, "away/a/1", &text, &err), -1);
	assert_int_equal(file_load(d, "away", &text, &err), -1);
	assert_int_equal(dir_stat(d, "away/1", &st, &err), -1);
	assert_int_equal(dir_remove(d, "away/a/1", &err), -1);
	assert_fails(dir_list(d, "away", &names, &err), &err, ERROR_SYSTEM,
	    "/away leads nowhere");
	assert_int_equal(err.cause, DISK_AWAY);
}

static void
errors_name_operation_and_file(void **state)
{
	struct dir sub;
	struct file f;
	struct error err;
	char byte;

	(void)state;
	put_file("sub/f", "text");
	assert_fails(dir_open(&sub, NULL, "sub/f", &err), &err, ERROR_SYSTEM,
	    "open directory sub/f: ");
	assert_ok(dir_open(&sub, NULL, "sub", &err), &err);
	assert_fails(file_open(&f, &sub, "g", O_RDONLY, &err), &err,
	    ERROR_SYSTEM, "open sub/g: ");
	assert_int_equal(err.cause, ENOENT);
	assert_fails(file_create(&f, &sub, "f", O_WRONLY | O_EXCL, &err), &err,
	    ERROR_SYSTEM, "create sub/f: ");
	assert_int_equal(err.cause, EEXIST);
	assert_fails(dir_make_parents(&sub, "f/a/b", &err), &err, ERROR_SYSTEM,
	    "make directory sub/f/a: ");
	assert_fails(dir_rename(&sub, "g", "h", &err), &err, ERROR_SYSTEM,
	    "rename sub/g: ");
	assert_fails(dir_remove(NULL, "sub", &err), &err, ERROR_SYSTEM,
	    "remove sub: ");

	assert_ok(file_open(&f, &sub, "f", O_WRONLY, &err), &err);
	assert_fails(file_read_at(&f, &byte, 1, 0, &err), &err, ERROR_SYSTEM,
	    "read sub/f: ");
	file_drop(&f);
	assert_ok(file_open(&f, &sub, "f", O_RDONLY, &err), &err);
	assert_fails(file_truncate(&f, 0, &err), &err, ERROR_SYSTEM,
	    "truncate sub/f: ");
	assert_fails(file_close(&f, file_write(&f, S("x"), &err), &err), &err,
	    ERROR_SYSTEM, "write sub/f: ");
	dir_close(&sub);
}

static void
closing_what_is_closed_is_harmless(void **state)
{
	struct file f = { 0 };
	struct dir d = { 0 };
	const int before = fcntl(STDIN_FILENO, F_GETFD);

	(void)state;
	file_drop(&f);
	file_drop(&f);
	dir_close(&d);
	dir_close(&d);
	assert_int_equal(fcntl(STDIN_FILENO, F_GETFD), before);
}

static void
writes_land_where_they_should(void **state)
{
	struct buf b = { 0 };
	struct file f;
	struct error err;
	char got[8];
	uint64_t size = 0;

	assert_ok(file_create(&f, *state, "a/b/c/7", O_RDWR, &err), &err);
	assert_true(fcntl(f.fd, F_GETFD) & FD_CLOEXEC);
	assert_ok(file_write_pair(&f, S("ab"), S("cd"), &err), &err);
	assert_ok(file_write_pair(&f, S(""), S("e"), &err), &err);
	assert_ok(file_write_at(&f, S("B"), 1, &err), &err);
	buf_add_string(&b, "fg");
	assert_ok(file_drain(&f, &b, 3, &err), &err);
	assert_file("a/b/c/7", "aBcde");
	assert_ok(file_drain(&f, &b, 2, &err), &err);
	assert_int_equal(b.len, 0);
	assert_int_equal(file_read_at(&f, got, sizeof got, 5, &err), 2);
	assert_memory_equal(got, "fg", 2);
	assert_ok(file_truncate(&f, 3, &err), &err);
	assert_ok(file_seek(&f, 2, &err), &err);
	assert_ok(file_write(&f, S("CD"), &err), &err);
	assert_ok(file_size(&f, &size, &err), &err);
	assert_int_equal(size, 4);
	assert_ok(file_close(&f, file_sync(&f, &err), &err), &err);
	assert_file("a/b/c/7", "aBCD");
	buf_free(&b);
}

/*
 * A size limit cuts the first write short and fails the next, as a full disk
 * does.
 */
static void
short_write_is_an_error(void **state)
{
	struct rlimit before, small;
	struct file f;
	struct error err;
	int results[3];

	assert_ok(file_create(&f, *state, "f", O_WRONLY, &err), &err);
	assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
	assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
	small = (struct rlimit){ 4, before.rlim_max };
	assert_int_equal(setrlimit(RLIMIT_FSIZE, &small), 0);
	results[0] = file_write(&f, S("123456"), &err);
	results[1] = file_write_at(&f, S("345"), 2, &err);
	results[2] = file_seek(&f, 0, &err) == 0 ?
	    file_write_pair(&f, S("abc"), S("def"), &err) :
	    0;
	assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
	for (size_t i = 0; i < COUNT_OF(results); i++)
		assert_fails(results[i], &err, ERROR_SYSTEM, "write ");
	assert_int_equal(err.cause, EFBIG);
	assert_file("f", "abcd");
	file_drop(&f);
}

static void
append_mends_an_unfinished_line(void **state)
{
	struct error err;

	assert_ok(file_append(*state, "d/log", S("1\n"), "?\n", &err), &err);
	assert_ok(file_append(*state, "d/log", S("2"), "?\n", &err), &err);
	assert_ok(file_append(*state, "d/log", S("3\n"), "?\n", &err), &err);
	assert_file("d/log", "1\n2?\n3\n");
}

static void
shortening_never_lengthens(void **state)
{
	struct stat before, now;
	struct error err;

	put_file("f", "1234");
	assert_ok(dir_stat(*state, "f", &before, &err), &err);
	assert_ok(dir_shorten(*state, "f", 9, &err), &err);
	assert_ok(dir_stat(*state, "f", &now, &err), &err);
	assert_true(file_unchanged(&before, &now));
	assert_ok(dir_shorten(*state, "f", 2, &err), &err);
	assert_file("f", "12");
	assert_ok(dir_stat(*state, "f", &now, &err), &err);
	assert_false(file_unchanged(&before, &now));
	assert_ok(dir_shorten(*state, "none", 0, &err), &err);
	assert_false(exists("none"));
}

static void
unique_names_sort_by_time(void **state)
{
	char first[UNIQUE_NAME_SIZE], second[UNIQUE_NAME_SIZE];

	(void)state;
	file_unique_name(first);
	os_pause(1000);
	file_unique_name(second);
	assert_true(strcmp(first, second) < 0);
}

static void
scratch_files_have_no_name(void **state)
{
	struct buf data = { 0 }, got = { 0 };
	struct file small, large;
	struct names names;
	struct error err;

	add_random(&data, S(""), 300 * KIB);
	assert_ok(file_scratch(&small, *state, true, &err), &err);
	assert_ok(file_scratch(&large, *state, false, &err), &err);
	assert_ok(dir_list(*state, ".", &names, &err), &err);
	assert_int_equal(names.count, 0);
	assert_ok(file_write(&small, buf_slice(&data), &err), &err);
	assert_ok(file_copy(&large, &small, &err), &err);
	assert_ok(file_read_all(&large, &got, &err), &err);
	assert_slices(buf_slice(&got), buf_slice(&data));
	file_drop(&small);
	file_drop(&large);
	buf_free(&data);
	buf_free(&got);
}

static void
provides_a_directory_but_follows_no_link(void **state)
{
	struct dir d;
	struct stat st;
	struct error err;

	assert_ok(dir_provide(&d, NULL, "made", 0700, &err), &err);
	dir_close(&d);
	assert_ok(dir_provide(&d, *state, "made", 0755, &err), &err);
	assert_ok(dir_stat(&d, ".", &st, &err), &err);
	assert_int_equal(st.st_mode & 0777, 0700);
	dir_close(&d);
	assert_int_equal(symlink("made", "link"), 0);
	assert_fails(dir_provide(&d, *state, "link", 0755, &err), &err,
	    ERROR_SYSTEM, "/link: ");
}

static int
refuse_entry(void *context, const char *entry, struct error *err)
{
	++*(int *)context;
	return error_set(err, ERROR_DATA, "not %s", entry);
}

static void
lists_names_in_order(void **state)
{
	struct names names;
	struct buf all = { 0 };
	struct error err;
	int visits = 0;

	put_file("d/b", "");
	put_file("d/.hidden", "");
	put_file("d/a/deep", "");
	assert_ok(dir_list(*state, "d", &names, &err), &err);
	for (size_t i = 0; i < names.count; i++)
		buf_printf(&all, "%s ", names.v[i]);
	assert_buf(&all, ".hidden a b ");
	assert_fails(dir_each(*state, "d", refuse_entry, &visits, &err), &err,
	    ERROR_DATA, "not ");
	assert_int_equal(visits, 1);
	names_free(&names);
	buf_free(&all);
}

static void
paths_are_joined(void **state)
{
	static const char *const cases[][2] = { { "f", "top/f" },
		{ ".", "top" }, { "/abs", "/abs" } };
	char top[] = "top";
	const struct dir d = { .fd = -1, .path = top };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		char *path = dir_path(&d, cases[i][0]);

		assert_string_equal(path, cases[i][1]);
		free(path);
	}
}

int
main(void)
{
	ADD_FILE_TEST(absence_is_not_failure);
	ADD_FILE_TEST(a_link_that_leads_nowhere_is_a_disk_away);
	ADD_FILE_TEST(errors_name_operation_and_file);
	ADD_TEST(closing_what_is_closed_is_harmless);
	ADD_FILE_TEST(writes_land_where_they_should);
	ADD_FILE_TEST(short_write_is_an_error);
	ADD_FILE_TEST(append_mends_an_unfinished_line);
	ADD_FILE_TEST(shortening_never_lengthens);
	ADD_TEST(unique_names_sort_by_time);
	ADD_FILE_TEST(scratch_files_have_no_name);
	ADD_FILE_TEST(provides_a_directory_but_follows_no_link);
	ADD_FILE_TEST(lists_names_in_order);
	ADD_TEST(paths_are_joined);
	return run_added_tests();
}
