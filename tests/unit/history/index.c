/* The index of history. */
#include "news/history/index.h"

#include "../../../src/libnews/history/indexfile.h"
#include "../../lib/site.h"

#define ONE "<one@Host>\t1~-~5\ta.b/1\n"
#define TWO "<two@host>\t2~-~5\ta.b/2\n"
#define THREE "<three@host>\t3~-~5\n"
#define ABSENT (-1)

static struct turn *turn;

static struct index *
updated(struct index *x)
{
	struct error err;

	assert_ok(index_update(x, turn, &err), &err);
	return x;
}

/* The offset of an ID's line, or ABSENT. */
static int64_t
find(struct index *x, const char *id)
{
	struct index_hit hit;
	struct error err;
	int result = index_find(x, turn, slice_of(id), &hit, &err);

	assert_ok(result, &err);
	return result == 1 ? (int64_t)hit.offset : ABSENT;
}

static void
finds_in_the_file_and_in_the_tail(void **state)
{
	struct site site;
	struct index *x;

	(void)state;
	open_new_site(&site, "");
	turn = take_turn(&site);
	put_file("ctl/history", ONE);
	x = updated(index_new(&site));
	append_file("ctl/history", TWO "<garbled@host>\tx\n<torn@host>\t1~-~5");
	(void)updated(x);
	assert_int_equal(find(x, "<one@hOST>"), 0);
	assert_int_equal(find(x, "<two@HOST>"), sizeof ONE - 1);
	assert_int_equal(find(x, "<garbled@host>"), ABSENT);
	assert_int_equal(find(x, "<torn@host>"), ABSENT);
	assert_int_equal(find(x, "<One@Host>"), ABSENT);
	index_free(x);
	turn_end(turn);
	site_close(&site);
}

static void
an_id_that_starts_the_next_line_is_not_that_lines(void **state)
{
	struct site site;
	struct index *x;

	(void)state;
	open_new_site(&site, "");
	turn = take_turn(&site);
	put_file("ctl/history", ONE "<a>b>\t1~-\n");
	x = updated(index_new(&site));
	assert_int_equal(find(x, "<one@Host>"), 0);
	assert_int_equal(find(x, "<a>"), ABSENT);
	index_free(x);
	turn_end(turn);
	site_close(&site);
}

static void
a_long_tail_is_added_to_the_file(void **state)
{
	struct buf text = { 0 };
	struct stamp before, after;
	struct error err;
	struct site site;
	struct index *x;

	(void)state;
	open_new_site(&site, "");
	turn = take_turn(&site);
	put_file("ctl/history", ONE);
	x = updated(index_new(&site));
	assert_int_equal(stamp_read(&site, &before, &err), 1);
	for (int i = 0; i < 30000; i++)
		buf_printf(&text, "<%05d@host>\t1~-~555\n", i);
	append_file("ctl/history", buf_string(&text));
	(void)updated(x);
	assert_int_equal(stamp_read(&site, &after, &err), 1);
	assert_true(after.key.k0 == before.key.k0); /* not made anew */
	assert_int_equal(after.covered, sizeof ONE - 1 + text.len);
	assert_int_equal(find(x, "<29999@host>"), after.covered - 21);
	assert_int_equal(find(x, "<00000@host>"), sizeof ONE - 1);
	assert_int_equal(find(x, "<one@host>"), 0);
	assert_int_equal(find(x, "<30000@host>"), ABSENT);
	buf_free(&text);
	index_free(x);
	turn_end(turn);
	site_close(&site);
}

/*
 * Have the index propose the line at an offset for an ID, as a collision does.
 */
static void
collide(const struct site *site, const char *id, uint64_t offset)
{
	struct btree_key key;
	struct stamp stamp;
	struct error err;
	struct btree *t;

	assert_int_equal(stamp_read(site, &stamp, &err), 1);
	t = btree_open(&site->ctl, INDEX_FILE, BTREE_UPDATE, &err);
	assert_non_null(t);
	key = key_make(GENERATION_REBUILT, stamp_hash(&stamp, slice_of(id)),
	    offset);
	assert_ok(btree_close(t, btree_put(t, &key, &err), &err), &err);
	assert_ok(stamp_write(site, &stamp, &err), &err);
}

static void
a_collision_neither_refuses_nor_hides(void **state)
{
	struct stamp before, after;
	struct error err;
	struct site site;
	struct index *x;

	(void)state;
	open_new_site(&site, "");
	turn = take_turn(&site);
	put_file("ctl/history", ONE TWO THREE);
	index_free(updated(index_new(&site)));
	collide(&site, "<new@host>", 0);
	collide(&site, "<new@host>", 99999);
	collide(&site, "<three@host>", 0);
	collide(&site, "<three@host>", 3);
	collide(&site, "<three@host>", sizeof ONE - 1);
	assert_int_equal(stamp_read(&site, &before, &err), 1);

	x = updated(index_new(&site));
	assert_int_equal(find(x, "<three@host>"), sizeof ONE + sizeof TWO - 2);
	assert_int_equal(find(x, "<new@host>"), ABSENT);
	/* It was that index which answered, and not a new one. */
	assert_int_equal(stamp_read(&site, &after, &err), 1);
	assert_true(after.key.k0 == before.key.k0);
	index_free(x);
	turn_end(turn);
	site_close(&site);
}

static void
follows_a_history_that_is_cut_or_replaced(void **state)
{
	struct error err;
	struct site site;
	struct index *x;

	(void)state;
	open_new_site(&site, "");
	turn = take_turn(&site);
	put_file("ctl/history", ONE TWO);
	x = updated(index_new(&site));
	assert_ok(dir_shorten(NULL, "ctl/history", sizeof ONE - 1, &err), &err);
	assert_int_equal(find(updated(x), "<two@host>"), ABSENT);
	put_file("other", THREE ONE);
	assert_ok(dir_rename(NULL, "other", "ctl/history", &err), &err);
	assert_int_equal(find(updated(x), "<one@host>"), sizeof THREE - 1);
	assert_int_equal(find(x, "<three@host>"), 0);
	index_free(x);
	turn_end(turn);
	site_close(&site);
}

int
main(void)
{
	ADD_FILE_TEST(finds_in_the_file_and_in_the_tail);
	ADD_FILE_TEST(an_id_that_starts_the_next_line_is_not_that_lines);
	ADD_FILE_TEST(a_long_tail_is_added_to_the_file);
	ADD_FILE_TEST(a_collision_neither_refuses_nor_hides);
	ADD_FILE_TEST(follows_a_history_that_is_cut_or_replaced);
	return run_added_tests();
}
