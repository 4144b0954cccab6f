/* Where articles are kept. */
#include "../../../../src/libnews/store/files/spool.h"

#include "../../../lib/site.h"
#include "news/base/draft.h"

#define LINK(group, number) ((struct link){ S(group), number })

static void
names_go_both_ways(void **state)
{
	static const char *const wrong[] = { "7", "a/b/x", "a//7", "../a/7",
		"/etc/7", "a/b/2147483648" };
	struct link_name n;
	struct buf absolute = { 0 };
	struct link link;
	struct site site;

	(void)state;
	open_new_site(&site, "");
	assert_string_equal(link_name(&n, LINK("a.b", NUMBER_MAX)),
	    "a/b/2147483647");
	assert_string_equal(group_file_name(&n, S("a.b"), NULL), "a/b");
	buf_printf(&absolute, "%s/a/b/10", site.arts.path);
	assert_true(link_name_parse(site.arts.path, buf_slice(&absolute), &n,
	    &link));
	assert_true(slice_is(link.group, "a.b"));
	assert_int_equal(link.number, 10);
	for (size_t i = 0; i < COUNT_OF(wrong); i++)
		assert_false(link_name_parse(site.arts.path, slice_of(wrong[i]),
		    &n, &link));
	buf_free(&absolute);
	site_close(&site);
}

static void
stores_one_file_and_overwrites_none(void **state)
{
	const struct link links[] = { LINK("a.b", 1), LINK("c.d.e", 20) };
	const struct link clash[] = { LINK("f", 1), LINK("a.b", 1) };
	struct buf text = { 0 };
	struct error err;
	struct site site;
	struct stat st;

	(void)state;
	open_new_site(&site, "");
	assert_ok(spool_store(&site,
		      &(struct new_article){
			  links, 2, S("he"), .body = S("llo") },
		      &err),
	    &err);
	assert_ok(spool_stat(&site, links[1], &st, &err), &err);
	assert_int_equal(st.st_nlink, 2);
	assert_fails(spool_store(&site,
			 &(struct new_article){
			     links, 1, S("x"), .body = S("") },
			 &err),
	    &err, ERROR_SYSTEM, "a/b/1");
	assert_fails(spool_store(&site,
			 &(struct new_article){
			     clash, 2, S("x"), .body = S("") },
			 &err),
	    &err, ERROR_SYSTEM, "a/b/1");

	assert_ok(file_replace(NULL, "arts/c/d/e/20", S("other"), &err), &err);
	assert_ok(spool_load(&site, S("a/b/1"), 4, &text, &(struct stored){ 0 },
		      &err),
	    &err);
	assert_buf(&text, "hell");
	assert_int_equal(spool_remove(&site, links[0], &err), 0);
	assert_int_equal(spool_remove(&site, links[0], &err), FILE_ABSENT);
	assert_file("arts/c/d/e/20", "other");
	buf_free(&text);
	site_close(&site);
}

static enum spool_slot
probe(const struct site *site, struct link link)
{
	enum spool_slot slot;
	struct error err;

	assert_ok(spool_probe(site, link, &slot, &err), &err);
	return slot;
}

static void
a_directory_takes_a_number_but_is_no_article(void **state)
{
	struct buf name = { 0 };
	struct error err;
	struct site site;
	struct stat st;

	(void)state;
	open_new_site(&site, "");
	put_file("arts/alt/2600/1", "x");
	assert_int_equal(probe(&site, LINK("alt", 2600)), SLOT_TAKEN);
	assert_int_equal(probe(&site, LINK("alt", 2601)), SLOT_FREE);
	assert_int_equal(probe(&site, LINK("alt.2600.1", 1)), SLOT_IMPOSSIBLE);
	buf_add_string(&name, "none.");
	add_repeated(&name, "x", 300);
	assert_int_equal(probe(&site, (struct link){ buf_slice(&name), 1 }),
	    SLOT_IMPOSSIBLE);
	assert_int_equal(spool_stat(&site, LINK("alt", 2600), &st, &err),
	    FILE_ABSENT);
	assert_int_equal(spool_remove(&site, LINK("alt", 2600), &err),
	    FILE_ABSENT);
	assert_ok(spool_remove_group(&site, S("alt.2600"), &err), &err);
	assert_true(exists("arts/alt/2600/1"));
	buf_free(&name);
	site_close(&site);
}

static int
add_group(void *context, struct slice group, struct error *err)
{
	(void)err;
	buf_printf(context, "%.*s ", SLICE_ARGS(group));
	return 0;
}

static void
lists_only_articles_and_groups(void **state)
{
	static const char *const files[] = { "arts/a/b/10", "arts/a/b/9",
		"arts/a/b/09", "arts/a/b/9.new", "arts/a/b/.overview",
		"arts/in.coming/bad/1", "arts/lost+found/1" };
	struct numbers numbers = { 0 };
	struct buf groups = { 0 };
	struct error err;
	struct site site;

	(void)state;
	open_new_site(&site, "");
	for (size_t i = 0; i < COUNT_OF(files); i++)
		put_file(files[i], "x");
	assert_ok(spool_numbers(&site, S("a.b"), &numbers, &err), &err);
	assert_int_equal(numbers.count, 2);
	assert_memory_equal(numbers.v, ((const uint32_t[]){ 9, 10 }),
	    2 * sizeof(uint32_t));
	assert_ok(spool_each_group(&site, add_group, &groups, &err), &err);
	assert_buf(&groups, "a a.b ");
	free(numbers.v);
	buf_free(&groups);
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(names_go_both_ways);
	ADD_FILE_TEST(stores_one_file_and_overwrites_none);
	ADD_FILE_TEST(a_directory_takes_a_number_but_is_no_article);
	ADD_FILE_TEST(lists_only_articles_and_groups);
	return run_added_tests();
}
