/* Taking articles off the site, on both stores. */
#include "news/removal/removal.h"

#include <unistd.h>

#include "../../lib/filing.h"

/* Remove an article, but for its link `spared' if that is not NULL. */
static void
remove_article(const struct site *site, const char *id, enum link_state state,
    const struct link *spared)
{
	struct expire_lock *lock = take_expire_lock(site);
	struct turn *turn = take_turn(site);
	struct index *index = index_new(site);
	struct removal r = { 0 };
	struct index_hit hit;
	struct error err;

	assert_ok(index_update(index, turn, &err), &err);
	assert_int_equal(index_find(index, turn, slice_of(id), &hit, &err), 1);
	removal_add_article(&r, &hit);
	index_free(index);
	turn_end(turn);
	if (spared != NULL)
		removal_find(&r, *spared)->spared = true;
	assert_ok(removal_run(&r, lock, state, &err), &err);
	removal_free(&r);
	expire_lock_release(lock);
}

static void
remove_link_by_link(const char *conf)
{
	struct site site;

	open_site_with(&site, conf);
	file_three(&site);
	remove_article(&site, "<both@test>", LINK_EXPIRED,
	    &(struct link){ S("a"), 2 });
	assert_holds(&site, "a", 2, "The text of both.\n");
	assert_holds(&site, "b", 1, NULL);
	assert_lists(&site, "a", "1 2 ");
	assert_lists(&site, "b", "2 ");
	assert_file("ctl/active", "a 00002 00001 y\nb 00002 00002 y\n");

	remove_article(&site, "<both@test>", LINK_EXPIRED, NULL);
	assert_holds(&site, "a", 2, NULL);
	assert_holds(&site, "a", 1, "The text of one.\n");
	assert_holds(&site, "b", 2, "The text of two.\n");
	assert_lists(&site, "a", "1 ");
	assert_int_equal(offer_article(&site, "both", "a"), VERDICT_DUPLICATE);
	site_close(&site);
}

static void
a_spared_link_outlives_the_others_on_files(void **state)
{
	(void)state;
	remove_link_by_link("");
}

static void
a_spared_link_outlives_the_others_on_packs(void **state)
{
	(void)state;
	remove_link_by_link("store packs\n");
}

/* As after a crash between the unlinking and the marking. */
static void
an_article_that_has_gone_is_still_unlisted_and_marked(void **state)
{
	struct site site;

	(void)state;
	open_site_with(&site, "");
	file_three(&site);
	assert_int_equal(unlink("arts/a/1"), 0);
	remove_article(&site, "<one@test>", LINK_CANCELLED, NULL);
	assert_lists(&site, "a", "2 ");
	assert_true(file_says("ctl/history", "\t!/1\n"));
	assert_true(file_says("ctl/history", "\ta/2 b/1\n"));
	site_close(&site);
}

static void
an_emptied_group_gives_no_number_twice(void **state)
{
	struct site site;

	(void)state;
	open_site_with(&site, "");
	assert_int_equal(offer_article(&site, "one", "a"), VERDICT_FILED);
	remove_article(&site, "<one@test>", LINK_EXPIRED, NULL);
	assert_file("ctl/active", "a 00001 00002 y\nb 00000 00001 y\n");
	assert_int_equal(offer_article(&site, "next", "a"), VERDICT_FILED);
	assert_lists(&site, "a", "2 ");
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(a_spared_link_outlives_the_others_on_files);
	ADD_FILE_TEST(a_spared_link_outlives_the_others_on_packs);
	ADD_FILE_TEST(an_article_that_has_gone_is_still_unlisted_and_marked);
	ADD_FILE_TEST(an_emptied_group_gives_no_number_twice);
	return run_added_tests();
}
