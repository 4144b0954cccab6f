/* Each group's .overview. */
#include "../../../../src/libnews/store/files/overview.h"

#include "../../../../src/libnews/store/overfile.h"
#include "../../../lib/site.h"

#define OVERVIEW "arts/a/.overview"

static void
is_rebuilt_in_order_from_what_can_be_read(void **state)
{
	struct error err;
	struct site site;
	const struct slice group = S("a");
	struct store *s;

	(void)state;
	open_new_site(&site, "");
	assert_non_null(s = store_open(&site, STORE_CHECKING, &err));
	put_file("arts/a/10", "Xref: x a:10 b:1\nMessage-ID: <10>\n\nl\n");
	put_file("arts/a/9", "Subject: s\nMessage-ID: <9>\n");
	put_file("arts/a/8", "");
	put_file("arts/a/7/1", "Message-ID: <7>\n");
	put_file(OVERVIEW, "10\tx\n9\tx\n");
	assert_ok(overview_rebuild(s, &group, 1, &err), &err);
	assert_file(OVERVIEW,
	    "9\ts\t\t\t<9>\t\t27\t0\tXref: here a:9\n"
	    "10\t\t\t\t<10>\t\t37\t1\tXref: x a:10 b:1\n");
	store_close(s);
	site_close(&site);
}

/* Prune the odd numbers, while a commit adds lines. */
static void
prune(const char *before, const char *meanwhile, const char *after)
{
	struct due_link odd[] = { { .number = 3 }, { .number = 1 } };
	struct due_group due = { .links = odd, .count = COUNT_OF(odd) };
	struct pruning p;
	struct barrier *barrier = barrier_new(true);
	struct error err;
	struct site site;

	open_new_site(&site, "");
	put_file(OVERVIEW, before);
	assert_ok(pruning_begin(&p, &site.arts, "a/.overview", &due, &err),
	    &err);
	pruning_copy(&p);
	assert_file(OVERVIEW, before);
	append_file(OVERVIEW, meanwhile);
	assert_ok(pruning_finish(&p, barrier, &err), &err);
	assert_ok(barrier_wait(barrier, &err), &err);
	assert_file(OVERVIEW, after);
	assert_false(exists(OVERVIEW ".new"));
	pruning_free(&p);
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
	struct store *s;

	(void)state;
	open_new_site(&site, "");
	assert_non_null(s = store_open(&site, STORE_ANY_ORDER, &err));
	put_file(OVERVIEW, "1\ta\n");
	put_file("arts/a/1", "x");
	assert_ok(overview_retire(s, S("a"), &err), &err);
	assert_true(exists(OVERVIEW));
	assert_ok(dir_remove(NULL, "arts/a/1", &err), &err);
	assert_ok(overview_retire(s, S("a"), &err), &err);
	assert_false(exists("arts/a"));
	store_close(s);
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
