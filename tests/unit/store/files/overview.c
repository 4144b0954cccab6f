/* Each group's .overview. */
#include "news/store/files/overview.h"

#include "../../../lib/site.h"

#define OVERVIEW "arts/a/.overview"

static void
is_rebuilt_in_order_from_what_can_be_read(void **state)
{
	struct error err;
	struct site site;

	(void)state;
	open_new_site(&site, "");
	put_file("arts/a/10", "Xref: x a:10 b:1\nMessage-ID: <10>\n\nl\n");
	put_file("arts/a/9", "Subject: s\nMessage-ID: <9>\n");
	put_file("arts/a/8", "");
	put_file("arts/a/7/1", "Message-ID: <7>\n");
	put_file(OVERVIEW, "10\tx\n9\tx\n");
	assert_int_equal(overview_in_order(&site, S("a"), &err), 0);
	assert_ok(overview_rebuild(&site, S("a"), &err), &err);
	assert_file(OVERVIEW,
	    "9\ts\t\t\t<9>\t\t27\t0\tXref: here a:9\n"
	    "10\t\t\t\t<10>\t\t37\t1\tXref: x a:10 b:1\n");
	assert_int_equal(overview_in_order(&site, S("a"), &err), 1);
	site_close(&site);
}

static bool
is_odd(const void *context, uint32_t number)
{
	(void)context;
	return number % 2 == 1;
}

/* Prune the odd numbers, while a commit adds lines. */
static void
prune(const char *before, const char *meanwhile, const char *after)
{
	struct pruning p = { .group = S("a"), .doomed = is_odd };
	struct barrier *barrier = barrier_new(true);
	struct error err;
	struct site site;

	open_new_site(&site, "");
	put_file(OVERVIEW, before);
	assert_ok(pruning_begin(&site, &p, &err), &err);
	pruning_copy(&site, &p);
	assert_file(OVERVIEW, before);
	append_file(OVERVIEW, meanwhile);
	assert_ok(pruning_finish(&site, &p, barrier, &err), &err);
	assert_ok(barrier_wait(barrier, &err), &err);
	assert_file(OVERVIEW, after);
	assert_false(exists(OVERVIEW ".new"));
	barrier_free(barrier);
	site_close(&site);
}

static void
pruning_keeps_what_came_meanwhile(void **state)
{
	(void)state;
	prune("1\ta\n2\tb\ngarbled\n3\tc\n", "", "2\tb\n");
	prune("1\ta\n2\tb\n", "4\td\n", "2\tb\n4\td\n");
	prune("1\ta\n", "4\td\n", "4\td\n");
	prune("1\ta\n2\ttorn", "", "");
}

static void
goes_only_with_the_last_article(void **state)
{
	struct error err;
	struct site site;

	(void)state;
	open_new_site(&site, "");
	put_file(OVERVIEW, "1\ta\n");
	put_file("arts/a/1", "x");
	assert_ok(overview_retire(&site, S("a"), &err), &err);
	assert_true(exists(OVERVIEW));
	assert_ok(dir_remove(NULL, "arts/a/1", &err), &err);
	assert_ok(overview_retire(&site, S("a"), &err), &err);
	assert_false(exists("arts/a"));
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(is_rebuilt_in_order_from_what_can_be_read);
	ADD_FILE_TEST(pruning_keeps_what_came_meanwhile);
	ADD_FILE_TEST(goes_only_with_the_last_article);
	return run_added_tests();
}
