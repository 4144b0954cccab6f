/* Finding each kind of damage, and repairing it. */
#include "news/audit/audit.h"

#include <unistd.h>

#include "../../lib/filing.h"

/* Audit, and repair if asked to.  Returns what was found and done. */
static struct audit_tally
audit(const struct site *site, bool repair)
{
	struct expire_lock *lock = take_expire_lock(site);
	struct turn *turn = take_turn(site);
	struct error err;
	struct audit *a =
	    audit_run(site, turn_active(turn, &err), NULL, NULL, &err);
	struct audit_tally tally;

	assert_ok(a != NULL ? 0 : -1, &err);
	if (repair)
		assert_ok(audit_repair(a, lock, turn, false, &err), &err);
	tally = *audit_tally(a);
	audit_free(a);
	turn_end(turn);
	expire_lock_release(lock);
	return tally;
}

static void
assert_sound(const struct site *site, uint64_t lines, uint64_t files)
{
	const struct audit_tally tally = audit(site, false);

	for (size_t kind = 0; kind < DAMAGE_COUNT; kind++)
		assert_int_equal(tally.damage[kind], 0);
	assert_int_equal(tally.lines, lines);
	assert_int_equal(tally.files, files);
}

/* Looking changes nothing, so the repair finds the same damage. */
static struct audit_tally
find_and_repair(const struct site *site, enum damage kind, uint64_t count)
{
	struct audit_tally tally;

	assert_int_equal(audit(site, false).damage[kind], count);
	tally = audit(site, true);
	assert_int_equal(tally.damage[kind], count);
	return tally;
}

static void
open_filled(struct site *site, const char *conf)
{
	open_site_with(site, conf);
	file_three(site);
	assert_sound(site, 3, 4);
}

static void
a_garbled_line_is_moved_out_of_history(void **state)
{
	struct site site;

	(void)state;
	open_filled(&site, "");
	append_file("ctl/history", "no history line\n");
	(void)find_and_repair(&site, DAMAGE_GARBLED_LINE, 1);
	assert_true(file_says("ctl/" AUDIT_REJECTS, "no history line\n"));
	assert_sound(&site, 3, 4);
	site_close(&site);
}

static void
a_lost_article_stays_refused(void **state)
{
	struct site site;

	(void)state;
	open_filled(&site, "");
	assert_int_equal(unlink("arts/a/1"), 0);
	(void)find_and_repair(&site, DAMAGE_MISSING_FILE, 1);
	assert_sound(&site, 3, 3);
	assert_lists(&site, "a", "2 ");
	assert_int_equal(offer_article(&site, "one", "a"), VERDICT_DUPLICATE);
	site_close(&site);
}

static void
a_broken_article_is_set_aside_and_may_come_again(void **state)
{
	struct site site;

	(void)state;
	open_filled(&site, "");
	put_file("arts/b/2", "no article");
	assert_int_equal(
	    find_and_repair(&site, DAMAGE_BROKEN_FILE, 1).set_aside, 1);
	assert_false(exists("arts/b/2"));
	assert_sound(&site, 2, 3);
	assert_int_equal(offer_article(&site, "two", "b"), VERDICT_FILED);
	site_close(&site);
}

static void
lost_overview_is_made_again(void **state)
{
	struct site site;

	(void)state;
	open_filled(&site, "");
	assert_int_equal(unlink("arts/b/.overview"), 0);
	assert_int_equal(find_and_repair(&site, DAMAGE_OVERVIEW, 2).overviews,
	    1);
	assert_lists(&site, "b", "1 2 ");
	assert_sound(&site, 3, 4);
	site_close(&site);
}

static void
a_high_mark_is_raised(void **state)
{
	struct site site;

	(void)state;
	open_filled(&site, "");
	put_file("ctl/active", "a 00001 00001 y\nb 00002 00001 y\n");
	(void)find_and_repair(&site, DAMAGE_HIGH_MARK, 1);
	assert_file("ctl/active", "a 00002 00001 y\nb 00002 00001 y\n");
	site_close(&site);
}

static void
lose_history(const char *conf)
{
	struct site site;

	open_filled(&site, conf);
	put_file("ctl/history", "");
	(void)find_and_repair(&site, DAMAGE_STRAY_FILE, 4);
	assert_sound(&site, 3, 4);
	assert_true(file_says("ctl/history", "\ta/2 b/1\n"));
	assert_int_equal(offer_article(&site, "two", "b"), VERDICT_DUPLICATE);
	site_close(&site);
}

static void
history_is_made_again_from_files(void **state)
{
	(void)state;
	lose_history("");
}

static void
history_is_made_again_from_packs(void **state)
{
	(void)state;
	lose_history("store packs\n");
}

int
main(void)
{
	ADD_FILE_TEST(a_garbled_line_is_moved_out_of_history);
	ADD_FILE_TEST(a_lost_article_stays_refused);
	ADD_FILE_TEST(a_broken_article_is_set_aside_and_may_come_again);
	ADD_FILE_TEST(lost_overview_is_made_again);
	ADD_FILE_TEST(a_high_mark_is_raised);
	ADD_FILE_TEST(history_is_made_again_from_files);
	ADD_FILE_TEST(history_is_made_again_from_packs);
	return run_added_tests();
}
