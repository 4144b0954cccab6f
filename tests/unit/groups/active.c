/* The active file. */
#include "news/groups/active.h"

#include "../../lib/unit.h"

static struct active *
parse(const char *text, struct error *err)
{
	struct buf b = { 0 };

	buf_add_string(&b, text);
	return active_parse("active", &b, err);
}

static struct active *
load(void **state, const char *text)
{
	struct error err;
	struct active *a;

	put_file("active", text);
	a = active_load(*state, &err);
	assert_ok(a == NULL ? -1 : 0, &err);
	return a;
}

static int
save(struct active *a, struct error *err)
{
	struct barrier *barrier = barrier_new(false);
	int result = active_save(a, barrier, err);

	barrier_free(barrier);
	return result;
}

static const struct refusal {
	const char *text, *words;
} refusals[] = {
	{ "a.b 1 1\n", "active:1: write each line" },
	{ "a.b 1 1 y more\n", "active:1: write each line" },
	{ "a.b -1 1 y\n", "active:1: write each line" },
	{ "a.b 4294967296 1 y\n", "active:1: write each line" },
	{ "a.b 1 \\\n1 y\n", "active:1: write each line" },
	{ "\na.b 1 1 q\n", "active:2: bad flag `q'" },
	{ "a.b 1 1 =\n", "bad flag" },
	{ "a.b 1 1 =../x\n", "bad flag" },
	{ "../a 1 1 y\n", "cannot be a group's name" },
	{ "a.b 1 1 y\na.b 2 1 y\n", "active:2: a.b is listed twice" },
};

static void
refuses(void **state)
{
	const struct refusal *row = *state;
	struct error err;
	struct active *a = parse(row->text, &err);

	active_free(a);
	assert_fails(a == NULL ? -1 : 0, &err, ERROR_SETTINGS, row->words);
}

static void
aliases_are_followed_but_not_in_circles(void **state)
{
	struct active *a = load(state,
	    "a 7 2 m\nb 0 1 =a\nc 0 1 =b\nd 0 1 =e\ne 0 1 =d\nf 0 1 =none\n");
	const struct group *g = active_resolve(a, S("c"));

	assert_slice(g->name, "a");
	assert_int_equal(g->flag, GROUP_MODERATED);
	assert_int_equal(g->high, 7);
	assert_int_equal(g->low, 2);
	assert_string_equal(active_find(a, S("c"))->alias, "b");
	assert_null(active_resolve(a, S("d")));
	assert_null(active_resolve(a, S("f")));
	assert_null(active_find(a, S("A")));
	active_free(a);
}

static void
marks_that_fit_are_written_in_place(void **state)
{
	struct active *a =
	    load(state, "# mine\r\na.b\t00005   001 y\r\nc.d 9 1 n");
	struct group *g = active_find(a, S("a.b"));
	struct error err;

	active_raise_high(a, g, 99999);
	active_raise_high(a, g, 6);
	active_set_low(a, g, 20);
	assert_ok(save(a, &err), &err);
	assert_file("active", "# mine\r\na.b\t99999   020 y\r\nc.d 9 1 n");
	assert_true(active_is_current(a));
	active_free(a);
}

static void
marks_that_outgrow_their_places_get_new_ones(void **state)
{
	struct active *a = load(state, "a.b 9 1 y\nc.d 9 1 =a.b\n");
	struct error err;

	active_raise_high(a, active_find(a, S("a.b")), 10);
	assert_ok(save(a, &err), &err);
	active_raise_high(a, active_find(a, S("c.d")), 123);
	assert_ok(save(a, &err), &err);
	assert_file("active",
	    "a.b 0000000010 00001 y\nc.d 0000000123 00001 =a.b\n");
	active_free(a);
}

static void
a_group_that_comes_back_keeps_its_high_mark(void **state)
{
	struct active *a = load(state, "a.b 9 1 y\nc.d 4 1 y\n");
	struct error err;

	active_remove(a, active_find(a, S("a.b")));
	active_remove(a, active_find(a, S("c.d")));
	assert_null(active_find(a, S("a.b")));
	(void)active_add(a, S("a.b"), S("m"), 3);
	(void)active_add(a, S("e.f"), S("x"), 0);
	assert_ok(save(a, &err), &err);
	assert_file("active",
	    "a.b 0000000009 00010 m\ne.f 0000000000 00001 x\n");
	active_free(a);
}

static void
an_editors_change_is_not_written_over(void **state)
{
	struct active *a = load(state, "a.b 5 1 y\n");
	struct error err;

	active_raise_high(a, active_find(a, S("a.b")), 6);
	put_file("active", "new 0 1 y\na.b 5 1 y\n");
	assert_false(active_is_current(a));
	assert_fails(save(a, &err), &err, ERROR_SYSTEM, "was changed");
	assert_file("active", "new 0 1 y\na.b 5 1 y\n");
	active_free(a);
}

static void
groups_keep_their_order_whichever_is_asked_for_first(void **state)
{
	struct active *a = load(state, "c 3 1 y\r\n# x\r\na 1 1 m\r\nb 2 1 =c");
	struct group *b = active_find(a, S("b"));
	size_t cursor = 0;

	active_raise_high(a, b, 7);
	assert_string_equal(b->alias, "c");
	assert_int_equal(active_next(a, &cursor)->high, 3);
	assert_int_equal(active_next(a, &cursor)->flag, GROUP_MODERATED);
	assert_ptr_equal(active_next(a, &cursor), b);
	assert_null(active_next(a, &cursor));
	assert_int_equal(active_find(a, S("b"))->high, 7);
	assert_null(active_find(a, S("d")));
	active_free(a);
}

int
main(void)
{
	ADD_ROWS(refuses, refusals);
	ADD_FILE_TEST(aliases_are_followed_but_not_in_circles);
	ADD_FILE_TEST(marks_that_fit_are_written_in_place);
	ADD_FILE_TEST(marks_that_outgrow_their_places_get_new_ones);
	ADD_FILE_TEST(a_group_that_comes_back_keeps_its_high_mark);
	ADD_FILE_TEST(an_editors_change_is_not_written_over);
	ADD_FILE_TEST(groups_keep_their_order_whichever_is_asked_for_first);
	return run_added_tests();
}
