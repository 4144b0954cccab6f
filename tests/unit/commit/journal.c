/* The journal, and the undoing of what it notes. */
#include "news/commit/journal.h"

#include "../../lib/site.h"

static struct turn *turn;

/* Note and half do a commit, in two records.  j is left open. */
static void
half_commit(struct site *site, struct journal *j)
{
	struct error err;

	open_new_site(site, "a.b 00001 00001 y\n");
	turn = take_turn(site);
	journal_note_links(j, S("a.b"), 2, 4);
	assert_ok(journal_sync(j, turn, &err), &err);
	journal_note_length(j, "a queue", 4);
	journal_note_history(j, 4);
	assert_ok(journal_sync(j, turn, &err), &err);
	put_file("arts/a/b/1", "old\n");
	put_file("arts/a/b/3", "new\n");
	put_file("arts/a queue", "old\nnew\n");
	put_file("ctl/history", "old\nne");
}

static enum journal_state
state_of(const struct site *site)
{
	enum journal_state state;
	struct error err;

	assert_ok(journal_state(site, &state, &err), &err);
	return state;
}

static void
recover(const struct site *site)
{
	struct error err;

	assert_ok(journal_recover(turn, &err), &err);
	assert_int_not_equal(state_of(site), JOURNAL_UNDO);
}

static void
undoes_once_and_keeps_the_numbers_spent(void **state)
{
	struct journal j = { 0 };
	struct site site;

	(void)state;
	half_commit(&site, &j);
	journal_free(&j);
	assert_int_equal(state_of(&site), JOURNAL_UNDO);
	recover(&site);
	assert_true(exists("arts/a/b/1"));
	assert_false(exists("arts/a/b/3"));
	assert_file("arts/a queue", "old\n");
	assert_file("ctl/history", "old\n");
	assert_file("ctl/active", "a.b 00004 00001 y\n");

	append_file("ctl/history", "later\n");
	recover(&site);
	assert_file("ctl/history", "old\nlater\n");
	turn_end(turn);
	site_close(&site);
}

static void
a_retired_commit_stands_and_so_do_its_stale_records(void **state)
{
	struct journal first = { 0 }, second = { 0 };
	struct error err;
	struct site site;

	(void)state;
	half_commit(&site, &first);
	assert_ok(journal_retire(&first, &err), &err);
	journal_free(&first);
	recover(&site);
	journal_note_links(&second, S("a.b"), 5, 6);
	assert_ok(journal_sync(&second, turn, &err), &err);
	journal_free(&second);
	recover(&site);
	assert_true(exists("arts/a/b/3"));
	assert_file("arts/a queue", "old\nnew\n");
	assert_file("ctl/active", "a.b 00006 00001 y\n");
	turn_end(turn);
	site_close(&site);
}

static void
a_torn_record_is_not_acted_on(void **state)
{
	struct journal j = { 0 };
	struct error err;
	struct site site;

	(void)state;
	half_commit(&site, &j);
	assert_ok(file_write_at(&j.file, S("0"), j.length - 2, &err), &err);
	journal_free(&j);
	recover(&site);
	assert_false(exists("arts/a/b/3"));
	assert_file("ctl/history", "old\nne");
	turn_end(turn);
	site_close(&site);
}

static void
a_later_version_is_left_alone(void **state)
{
	struct error err;
	struct site site;

	(void)state;
	open_new_site(&site, "");
	turn = take_turn(&site);
	recover(&site);
	put_file("ctl/journal", "tidings-journal 3 L 00000000000000000001\n");
	assert_fails(journal_recover(turn, &err), &err, ERROR_SETTINGS,
	    "later Tidings");
	turn_end(turn);
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(undoes_once_and_keeps_the_numbers_spent);
	ADD_FILE_TEST(a_retired_commit_stands_and_so_do_its_stale_records);
	ADD_FILE_TEST(a_torn_record_is_not_acted_on);
	ADD_FILE_TEST(a_later_version_is_left_alone);
	return run_added_tests();
}
