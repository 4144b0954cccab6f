/* The index of history. */
#include "news/history/index.h"

#include <stdio.h>
#include <unistd.h>

#include "../../../src/libnews/history/chain.h"
#include "../../lib/site.h"

#define ONE "<one@Host>\t1~-~5\ta.b/1\n"
#define TWO "<two@host>\t2~-~5\ta.b/2\n"
#define THREE "<three@host>\t3~-~5\n"
#define ABSENT (-1)

static struct site site;
static struct turn *turn;

static void
begin(void)
{
	open_new_site(&site, "");
	turn = take_turn(&site);
}

static void
end(struct index *x)
{
	index_free(x);
	turn_end(turn);
	site_close(&site);
}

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
	struct index *x;

	(void)state;
	begin();
	put_file("ctl/history", ONE);
	x = updated(index_new(&site));
	append_file("ctl/history", TWO "<garbled@host>\tx\n<torn@host>\t1~-~5");
	(void)updated(x);
	assert_int_equal(find(x, "<one@hOST>"), 0);
	assert_int_equal(find(x, "<two@HOST>"), sizeof ONE - 1);
	assert_int_equal(find(x, "<garbled@host>"), ABSENT);
	assert_int_equal(find(x, "<torn@host>"), ABSENT);
	assert_int_equal(find(x, "<One@Host>"), ABSENT);
	end(x);
}

static void
an_id_that_starts_the_next_line_is_not_that_lines(void **state)
{
	struct index *x;

	(void)state;
	begin();
	put_file("ctl/history", ONE "<a>b>\t1~-\n");
	x = updated(index_new(&site));
	assert_int_equal(find(x, "<one@Host>"), 0);
	assert_int_equal(find(x, "<a>"), ABSENT);
	end(x);
}

/* Add lines of 22 bytes, for IDs numbered from `first'. */
static void
add_lines(int first, int count)
{
	struct buf text = { 0 };

	for (int i = first; i < first + count; i++)
		buf_printf(&text, "<%07d@host>\t1~-~55\n", i);
	append_file("ctl/history", buf_string(&text));
	buf_free(&text);
}

/* Check every step'th of such lines, with and without a turn. */
static void
assert_all_found(struct index *x, int count, int step)
{
	struct index_hit hit;
	struct error err;
	char id[32];

	for (int i = count + 5 * step - 1; i >= 0; i -= step) {
		(void)snprintf(id, sizeof id, "<%07d@host>", i);
		assert_int_equal(index_look(x, UINT64_MAX, slice_of(id), &hit,
				     &err),
		    i < count);
		assert_int_equal(find(x, id), i < count ? 22 * i : ABSENT);
	}
}

static int
count_name(void *context, const char *entry, struct error *err)
{
	(void)err;
	*(size_t *)context += index_owns_name(slice_of(entry));
	return 0;
}

/* What the runs on disk cover.  There must be so many, and no other file. */
static struct range
covered(size_t runs)
{
	struct chain c = { .ctl = &site.ctl };
	struct range range;
	struct error err;
	size_t files = 0;

	assert_ok(chain_open(&c, &err), &err);
	assert_ok(dir_each(NULL, "ctl", count_name, &files, &err), &err);
	assert_int_equal(c.count, runs);
	assert_int_equal(files, runs);
	range = *chain_last(&c);
	chain_cut(&c, 0);
	return range;
}

static void
long_tails_become_runs_that_merge(void **state)
{
	static const struct {
		int lines;
		size_t runs;
	} steps[] = { { 150000, 1 }, { 30000, 2 }, { 6000, 3 }, { 6000, 1 } };
	struct index *reader;
	struct range first;
	int count = 0;

	(void)state;
	begin();
	reader = updated(index_new(&site));
	first = covered(1);
	for (size_t i = 0; i < COUNT_OF(steps); i++) {
		struct index *x = index_new(&site);
		struct range range;

		add_lines(count, steps[i].lines);
		count += steps[i].lines;
		assert_all_found(updated(x), count, 97);
		assert_all_found(reader, count, 97);
		range = covered(steps[i].runs);
		assert_int_equal(range.end, 22 * count);
		assert_true(range.key.k0 == first.key.k0); /* not made anew */
		index_free(x);
	}
	end(reader);
}

static void
a_run_that_is_lost_is_all_that_is_made_again(void **state)
{
	struct range before, after;
	struct index *x;

	(void)state;
	begin();
	add_lines(0, 30000);
	index_free(updated(index_new(&site)));
	add_lines(30000, 6000);
	index_free(updated(index_new(&site)));
	before = covered(2);
	assert_int_equal(unlink("ctl/history.db.660000"), 0);
	assert_all_found(x = updated(index_new(&site)), 36000, 97);
	after = covered(2);
	assert_memory_equal(&before, &after, sizeof after);
	end(x);
}

static void
the_largest_merges_are_left_to_expire(void **state)
{
	struct expire_lock *lock;
	struct error err;
	struct index *x;

	(void)state;
	open_new_site(&site, "");
	lock = expire_lock_take(&site, true, &err);
	turn = take_turn(&site);
	x = index_new(&site);
	for (int i = 0; i < 3; i++) {
		add_lines(i * 500001, 500001);
		(void)updated(x);
	}
	(void)covered(3);
	assert_ok(index_merge(lock, &err), &err);
	assert_int_equal(covered(2).end, 22 * 1500003);
	index_free(x);
	assert_all_found(x = updated(index_new(&site)), 1500003, 997);
	index_free(x);
	turn_end(turn);
	expire_lock_release(lock);
	site_close(&site);
}

static void
a_collision_neither_refuses_nor_hides(void **state)
{
	struct error err;
	struct keys keys;
	struct index *x;
	struct stat st;

	(void)state;
	begin();
	put_file("ctl/history", ONE TWO THREE);
	assert_int_equal(stat("ctl/history", &st), 0);
	keys_begin(&keys, NULL);
	keys.range.inode = st.st_ino;
	keys_add(&keys, slice_of("<new@host>\t\n"), 0);
	keys_add(&keys, slice_of("<new@host>\t\n"), 99999);
	/* More than a bucket holds. */
	for (uint64_t i = 0; i < 500; i++)
		keys_add(&keys, slice_of(THREE), i % sizeof ONE);
	keys_add(&keys, slice_of(THREE), sizeof ONE + sizeof TWO - 2);
	assert_ok(run_write(&site.ctl, INDEX_FILE, NULL, 0, &keys, &err), &err);

	x = updated(index_new(&site));
	assert_int_equal(find(x, "<three@host>"), sizeof ONE + sizeof TWO - 2);
	assert_int_equal(find(x, "<new@host>"), ABSENT);
	/* It was that run which answered, and not a new one. */
	assert_true(covered(1).key.k0 == keys.range.key.k0);
	keys_free(&keys);
	end(x);
}

static void
follows_an_edit_that_makes_history_longer(void **state)
{
	struct index *x;

	(void)state;
	begin();
	put_file("ctl/history", ONE);
	x = updated(index_new(&site));
	append_file("ctl/history", TWO);
	assert_int_equal(find(updated(x), "<two@host>"), sizeof ONE - 1);
	put_file("ctl/history", "<cancel 1 a>\t1~-\n" TWO ONE);
	assert_int_equal(find(updated(x), "<cancel 1 a>"), 0);
	assert_int_equal(find(x, "<one@host>"), 17 + sizeof TWO - 1);
	end(x);
}

static void
follows_a_history_that_is_cut_or_replaced(void **state)
{
	struct error err;
	struct index *x;

	(void)state;
	begin();
	put_file("ctl/history", ONE TWO);
	x = updated(index_new(&site));
	assert_ok(dir_shorten(NULL, "ctl/history", sizeof ONE - 1, &err), &err);
	assert_int_equal(find(updated(x), "<two@host>"), ABSENT);
	put_file("other", THREE ONE);
	assert_ok(dir_rename(NULL, "other", "ctl/history", &err), &err);
	assert_int_equal(find(updated(x), "<one@host>"), sizeof THREE - 1);
	assert_int_equal(find(x, "<three@host>"), 0);
	end(x);
}

int
main(void)
{
	ADD_FILE_TEST(finds_in_the_file_and_in_the_tail);
	ADD_FILE_TEST(an_id_that_starts_the_next_line_is_not_that_lines);
	ADD_FILE_TEST(long_tails_become_runs_that_merge);
	ADD_FILE_TEST(a_run_that_is_lost_is_all_that_is_made_again);
	ADD_FILE_TEST(the_largest_merges_are_left_to_expire);
	ADD_FILE_TEST(follows_an_edit_that_makes_history_longer);
	ADD_FILE_TEST(a_collision_neither_refuses_nor_hides);
	ADD_FILE_TEST(follows_a_history_that_is_cut_or_replaced);
	return run_added_tests();
}
