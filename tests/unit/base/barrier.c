/* Barriers, compiled here with stand-ins that let us see what is synced. */
#define fsync spy_fsync
#define os_syncfs spy_syncfs
#define os_has_syncfs spy_has_syncfs
/* NOLINTNEXTLINE(bugprone-suspicious-include) */
#include "../../../src/libnews/base/barrier.c"

#include <errno.h>
#include <stdatomic.h>

#include "../../lib/unit.h"

#define MANY 40

static ino_t synced[200];
static atomic_size_t fsyncs, syncfses;
static bool failing;

static int
outcome(void)
{
	errno = EIO;
	return failing ? -1 : 0;
}

int
spy_fsync(int fd)
{
	struct stat st;

	if (fstat(fd, &st) == -1)
		return -1;
	synced[fsyncs++ % COUNT_OF(synced)] = st.st_ino;
	return outcome();
}

bool
spy_has_syncfs(void)
{
	return true;
}

int
spy_syncfs(int fd)
{
	(void)fd;
	syncfses++;
	return outcome();
}

static bool
was_synced(const char *name)
{
	struct stat st;

	assert_int_equal(stat(name, &st), 0);
	for (size_t i = 0; i < fsyncs; i++)
		if (synced[i] == st.st_ino)
			return true;
	return false;
}

static struct barrier *
note_new_files(const struct dir *d, bool portable, size_t count)
{
	struct barrier *b = barrier_new(portable);
	struct buf name = { 0 };

	fsyncs = syncfses = 0;
	failing = false;
	for (size_t i = 0; i < count; i++) {
		name.len = 0;
		buf_printf(&name, "a/b/%zu", i);
		put_file(buf_string(&name), "");
		barrier_note(b, d, name.p, CHANGE_NEW_FILE);
	}
	buf_free(&name);
	return b;
}

static void
few_changes_are_each_synced_once(void **state)
{
	struct barrier *b = note_new_files(*state, false, 1);
	struct error err;

	put_file("c/renamed", "");
	put_file("log", "");
	barrier_note(b, *state, "c/renamed", CHANGE_NAME);
	barrier_note(b, *state, "log", CHANGE_FILE);
	barrier_note(b, *state, "log", CHANGE_FILE);
	barrier_note(b, *state, "gone/file", CHANGE_FILE);
	assert_ok(barrier_wait(b, &err), &err);
	assert_true(was_synced("a/b/0") && was_synced("a/b") &&
	    was_synced("a"));
	assert_true(was_synced("c") && was_synced("log") && was_synced("."));
	assert_ok(barrier_wait(b, &err), &err);
	assert_int_equal(fsyncs, 6);
	assert_int_equal(syncfses, 0);
	barrier_free(b);
}

static void
many_changes_take_one_syncfs(void **state)
{
	struct barrier *b = note_new_files(*state, false, MANY);
	struct error err;

	assert_ok(barrier_wait(b, &err), &err);
	assert_int_equal(fsyncs, 0);
	assert_int_equal(syncfses, 1);
	barrier_free(b);
}

static void
portable_barrier_syncs_every_one(void **state)
{
	struct barrier *b = note_new_files(*state, true, MANY);
	struct error err;

	assert_ok(barrier_wait(b, &err), &err);
	assert_int_equal(fsyncs, MANY + 3);
	assert_int_equal(syncfses, 0);
	barrier_free(b);
}

static void
failed_sync_is_reported(void **state)
{
	for (int portable = 0; portable <= 1; portable++) {
		struct barrier *b = note_new_files(*state, portable, MANY);
		struct error err;

		failing = true;
		assert_fails(barrier_wait(b, &err), &err, ERROR_SYSTEM,
		    "sync ");
		assert_int_equal(err.cause, EIO);
		barrier_free(b);
	}
}

static void
head_start_is_no_substitute_for_the_wait(void **state)
{
	for (int portable = 0; portable <= 1; portable++) {
		struct barrier *b = note_new_files(*state, portable, MANY);
		struct error err;

		barrier_head_start(b, *state);
		assert_ok(barrier_wait(b, &err), &err);
		assert_int_equal(syncfses, portable ? 0 : 2);
		assert_int_equal(fsyncs, portable ? MANY + 3 : 0);
		barrier_free(b);
	}
}

/* The system tells of an error once, so the later syncs pass. */
static void
failed_head_start_fails_the_wait(void **state)
{
	struct barrier *b = note_new_files(*state, false, MANY);
	struct error err;

	failing = true;
	barrier_head_start(b, *state);
	join_head_start(&b->early);
	failing = false;
	barrier_head_start(b, *state);
	assert_fails(barrier_wait(b, &err), &err, ERROR_SYSTEM, "sync ");
	assert_int_equal(err.cause, EIO);
	barrier_free(b);
}

int
main(void)
{
	ADD_FILE_TEST(few_changes_are_each_synced_once);
	ADD_FILE_TEST(many_changes_take_one_syncfs);
	ADD_FILE_TEST(portable_barrier_syncs_every_one);
	ADD_FILE_TEST(failed_sync_is_reported);
	ADD_FILE_TEST(head_start_is_no_substitute_for_the_wait);
	ADD_FILE_TEST(failed_head_start_fails_the_wait);
	return run_added_tests();
}
