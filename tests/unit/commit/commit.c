/* Filing many articles, all or none. */
#include "news/commit/commit.h"

#include "../../lib/site.h"
#include "news/commit/turn.h"

#define ACTIVE "a 00000 00001 y\nb 00007 00003 y\n"

static struct turn *turn;

static struct commit *
begin(struct site *site, bool out_of_order)
{
	struct error err;
	struct commit *c;

	open_new_site(site, ACTIVE);
	turn = take_turn(site);
	assert_non_null(c = commit_begin(turn, out_of_order, &err));
	return c;
}

/* Cross-post to a and b, asking for a number in b.  Returns the one given. */
static uint32_t
add(struct commit *c, const char *id, uint32_t asked)
{
	struct placing places[] = { { active_find(turn->active, S("a")), 0 },
		{ active_find(turn->active, S("b")), asked } };
	struct error err;

	for (size_t i = 0; i < COUNT_OF(places); i++)
		assert_ok(commit_choose(c, &places[i], &err), &err);
	commit_article(c, places, COUNT_OF(places),
	    (struct new_article){ .head = S("head "),
		.body = slice_of(id),
		.overview = S("\to\n") });
	commit_enqueue(c, "out.going/oak/togo", S("q\n"));
	commit_remember(c,
	    &(struct histline){ .id = slice_of(id), .arrival = 1 });
	return places[1].number;
}

static void
finishing_writes_everything(void **state)
{
	struct error err;
	struct site site;
	struct commit *c = begin(&site, false);

	(void)state;
	put_file("arts/b/9", "in the way");
	assert_int_equal(add(c, "<1@Host>", 0), 8);
	assert_ok(commit_write(c, &err), &err);
	assert_int_equal(add(c, "<2@host>", 0), 10);
	assert_true(commit_remembers(c, S("<1@hOST>")));
	assert_false(commit_remembers(c, S("<3@host>")));
	assert_ok(commit_finish(c, &err), &err);
	commit_free(c);
	assert_file("arts/a/1", "head <1@Host>");
	assert_file("arts/b/10", "head <2@host>");
	assert_file("arts/b/9", "in the way");
	assert_file("arts/b/.overview", "8\to\n10\to\n");
	assert_file("arts/out.going/oak/togo", "q\nq\n");
	assert_file("ctl/history", "<1@Host>\t1~-~\n<2@host>\t1~-~\n");
	assert_file("ctl/active", "a 00002 00001 y\nb 00010 00003 y\n");
	turn_end(turn);
	site_close(&site);
}

static void
a_failure_undoes_all_that_is_ours_and_nothing_else(void **state)
{
	struct error err;
	struct site site;
	struct commit *c = begin(&site, false);

	(void)state;
	put_file("arts/b/9", "in the way");
	put_file("arts/b/.overview", "7\told\n");
	put_file("arts/out.going/oak/togo/obstacle", "");
	(void)add(c, "<1@host>", 0);
	assert_ok(commit_write(c, &err), &err);
	(void)add(c, "<2@host>", 0);
	assert_fails(commit_finish(c, &err), &err, ERROR_SYSTEM, "oak/togo");
	commit_free(c);
	assert_false(exists("arts/a/1") || exists("arts/b/10"));
	assert_file("arts/b/9", "in the way");
	assert_file("arts/b/.overview", "7\told\n");
	assert_file("ctl/active", "a 00002 00001 y\nb 00010 00003 y\n");
	turn_end(turn);
	site_close(&site);
}

static void
a_number_asked_for_is_given_once(void **state)
{
	struct error err;
	struct site site;
	struct commit *c = begin(&site, true);

	(void)state;
	assert_int_equal(add(c, "<1@host>", 2), 2);
	assert_int_equal(add(c, "<2@host>", 2), 8);
	assert_ok(commit_write(c, &err), &err);
	assert_int_equal(add(c, "<3@host>", 8), 9);
	assert_int_equal(add(c, "<4@host>", 50), 50);
	assert_ok(commit_finish(c, &err), &err);
	commit_free(c);
	assert_file("ctl/active", "a 00004 00001 y\nb 00050 00002 y\n");
	turn_end(turn);
	site_close(&site);
}

static void
articles_and_groups_do_not_share_a_name(void **state)
{
	struct error err;
	struct site site;
	struct commit *c = begin(&site, false);

	(void)state;
	assert_ok(commit_prepare_group(c, S("b.8.c"), &err), &err);
	assert_int_equal(add(c, "<1@host>", 0), 9);
	assert_fails(commit_prepare_group(c, S("b.9"), &err), &err, ERROR_DATA,
	    "no directory");
	commit_free(c);
	turn_end(turn);
	site_close(&site);
}

/* Long enough that probes give way to a listing, and again after b.70. */
static void
a_long_run_passes_over_every_name_that_is_taken(void **state)
{
	struct error err;
	struct site site;
	struct commit *c = begin(&site, false);

	(void)state;
	put_file("arts/b/30", "in the way");
	put_file("arts/b/40/1", "of group b.40");
	for (uint32_t number = 8; number <= 90; number++) {
		if (number == 30 || number == 40 || number == 70)
			continue;
		if (number == 50)
			assert_ok(commit_prepare_group(c, S("b.70"), &err),
			    &err);
		assert_int_equal(add(c, "<1@host>", 0), number);
	}
	assert_ok(commit_finish(c, &err), &err);
	commit_free(c);
	assert_file("arts/b/30", "in the way");
	assert_file("arts/b/90", "head <1@host>");
	turn_end(turn);
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(finishing_writes_everything);
	ADD_FILE_TEST(a_failure_undoes_all_that_is_ours_and_nothing_else);
	ADD_FILE_TEST(a_number_asked_for_is_given_once);
	ADD_FILE_TEST(articles_and_groups_do_not_share_a_name);
	ADD_FILE_TEST(a_long_run_passes_over_every_name_that_is_taken);
	return run_added_tests();
}
