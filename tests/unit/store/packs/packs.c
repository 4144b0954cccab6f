/* The pack store, through store.h. */
#include <errno.h>
#include <glob.h>

#include "../../../lib/filing.h"
#include "news/removal/removal.h"

#define PACKS "arts/packs.d/"

static void
open_filled(struct site *site)
{
	open_site_with(site, "store packs\n");
	file_three(site);
}

/* The one file that matches.  The name is good until the next call. */
static const char *
only(const char *pattern)
{
	static struct buf name;
	glob_t found;

	assert_int_equal(glob(pattern, 0, NULL, &found), 0);
	assert_int_equal(found.gl_pathc, 1);
	name.len = 0;
	buf_add_string(&name, found.gl_pathv[0]);
	globfree(&found);
	return buf_string(&name);
}

static void
assert_holds_three(const struct site *site)
{
	assert_holds(site, "a", 1, "The text of one.\n");
	assert_holds(site, "a", 2, "The text of both.\n");
	assert_holds(site, "b", 1, "The text of both.\n");
	assert_holds(site, "b", 2, "The text of two.\n");
	assert_holds(site, "b", 3, NULL);
}

static void
tidy(const struct site *site, struct tidy_rule rule)
{
	struct expire_lock *lock = take_expire_lock(site);
	struct error err;

	assert_ok(removal_tidy(lock, rule, &err), &err);
	expire_lock_release(lock);
}

static void
commits_share_a_pack_and_make_no_files(void **state)
{
	struct site site;

	(void)state;
	open_filled(&site);
	assert_true(file_says(only(PACKS "*.batch"), "Xref: here a:2 b:1\n"));
	assert_false(exists("arts/a") || exists("arts/b"));
	assert_holds_three(&site);
	assert_lists(&site, "a", "1 2 ");
	assert_lists(&site, "b", "1 2 ");
	site_close(&site);
}

static void
articles_that_overview_lacks_are_found(void **state)
{
	struct site site;

	(void)state;
	open_filled(&site);
	put_file(only(PACKS "*/log"), "");
	assert_holds_three(&site);
	site_close(&site);
}

static void
a_cold_pack_is_compressed_and_reads_the_same(void **state)
{
	struct site site;

	(void)state;
	open_filled(&site);
	tidy(&site, (struct tidy_rule){ .cold_before = time(NULL) - 3600 });
	assert_true(exists(only(PACKS "*.batch")));
	tidy(&site, (struct tidy_rule){ .cold_before = time(NULL) + 3600 });
	assert_string_equal(strrchr(only(PACKS "*.batch*"), '.'), ".gz");
	assert_holds_three(&site);
	assert_int_equal(offer_article(&site, "next", "a"), VERDICT_FILED);
	assert_holds(&site, "a", 3, "The text of next.\n");
	site_close(&site);
}

static void
a_changed_byte_spoils_one_article_only(void **state)
{
	struct buf text = { 0 };
	struct error err;
	struct site site;
	struct store *s;
	char *word;

	(void)state;
	open_filled(&site);
	assert_ok(file_load(NULL, only(PACKS "*.batch"), &text, &err), &err);
	assert_non_null(word = strstr(buf_string(&text), "text of both"));
	*word = 'n';
	put_file(only(PACKS "*.batch"), text.p);

	s = open_store(&site, STORE_ANY_ORDER);
	assert_int_equal(store_read(s, (struct link){ S("a"), 2 }, SIZE_MAX,
			     &text, &err),
	    -1);
	assert_int_equal(err.cause, STORE_DAMAGED);
	store_close(s);
	assert_holds(&site, "a", 1, "The text of one.\n");
	assert_holds(&site, "b", 2, "The text of two.\n");
	buf_free(&text);
	site_close(&site);
}

static void
a_site_set_to_files_cannot_open_them(void **state)
{
	enum store_choice on_disk;
	struct error err;
	struct site site;

	(void)state;
	open_filled(&site);
	site_close(&site);
	put_file("ctl/news.conf", "store files\n");
	assert_ok(site_open_as_owner(&site, &err), &err);
	assert_ok(store_on_disk(&site, &on_disk, &err), &err);
	assert_int_not_equal(on_disk, site.conf.store);
	assert_null(store_open(&site, STORE_ANY_ORDER, &err));
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(commits_share_a_pack_and_make_no_files);
	ADD_FILE_TEST(articles_that_overview_lacks_are_found);
	ADD_FILE_TEST(a_cold_pack_is_compressed_and_reads_the_same);
	ADD_FILE_TEST(a_changed_byte_spoils_one_article_only);
	ADD_FILE_TEST(a_site_set_to_files_cannot_open_them);
	return run_added_tests();
}
