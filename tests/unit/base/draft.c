/* Replacing files. */
#include "news/base/draft.h"

#include "../../lib/unit.h"

static void
old_stays_until_the_draft_is_finished(void **state)
{
	struct draft d;
	struct stat st;
	struct error err;

	put_file("sub/f", "old");
	put_file("sub/f.new", "left by a crash");
	assert_int_equal(chmod("sub/f", 0640), 0);
	assert_ok(draft_begin(&d, *state, "sub/f", &err), &err);
	assert_ok(file_write(&d.file, S("new"), &err), &err);
	assert_file("sub/f", "old");
	assert_ok(draft_finish(&d, 0, &err), &err);
	assert_file("sub/f", "new");
	assert_false(exists("sub/f.new"));
	assert_ok(dir_stat(NULL, "sub/f", &st, &err), &err);
	assert_int_equal(st.st_mode & 0777, 0640);
}

static void
failed_draft_leaves_no_trace(void **state)
{
	struct draft d;
	struct error err;

	put_file("f", "old");
	assert_ok(draft_begin(&d, *state, "f", &err), &err);
	assert_fails(draft_finish(&d, error_set(&err, ERROR_DATA, "mine"),
			 &err),
	    &err, ERROR_DATA, "mine");
	draft_discard(&d);
	assert_file("f", "old");
	assert_false(exists("f.new"));
}

static void
obstacles_are_reported(void **state)
{
	struct error err;

	put_file("d/kept", "");
	assert_fails(file_replace(*state, "d", S("x"), &err), &err,
	    ERROR_SYSTEM, "rename ");
	assert_false(exists("d.new"));
	put_file("f.new/kept", "");
	assert_fails(file_replace(*state, "f", S("x"), &err), &err,
	    ERROR_SYSTEM, "create ");
	assert_false(exists("f"));
}

static void
makes_a_file_that_is_missing(void **state)
{
	struct error err;

	(void)state;
	assert_ok(file_replace(NULL, "a/b/f", S("deep"), &err), &err);
	assert_ok(file_replace(NULL, "f", S(""), &err), &err);
	assert_file("a/b/f", "deep");
	assert_file("f", "");
}

int
main(void)
{
	ADD_FILE_TEST(old_stays_until_the_draft_is_finished);
	ADD_FILE_TEST(failed_draft_leaves_no_trace);
	ADD_FILE_TEST(obstacles_are_reported);
	ADD_FILE_TEST(makes_a_file_that_is_missing);
	return run_added_tests();
}
