/* Message-IDs, and the names of groups, sites and article files. */
#include "news/format/names.h"

#include "../../lib/unit.h"

struct row {
	const char *text;
	bool valid;
};

static const struct row ids[] = { { "<a@b>", true }, { "<a..b/c@x>", true },
	{ "<a@b@c>", true }, { "<abc.123>", true }, { "<\xe9@b>", true },
	{ "", false }, { "<>", false }, { "a@b", false }, { "<a@b", false },
	{ "<a@b>x", false }, { "<a b@c>", false }, { "<a\tb>", false },
	{ "<a\nb>", false }, { "<a\x7f>", false } };

static const struct row sites[] = { { "elm", true },
	{ "3b2.Example-x_y", true }, { "", false }, { "..", false },
	{ "-r", false }, { "a/b", false }, { "a!b", false }, { "a b", false },
	{ "a;b", false } };

static const struct row links[] = { { "a.b:7", true }, { "a:2147483647", true },
	{ "a:2147483648", false }, { "a:", false }, { ":7", false },
	{ "a.b/7", false }, { "a:7:8", false }, { "../x:7", false } };

static void
id_is_valid(void **state)
{
	const struct row *r = *state;

	assert_int_equal(msgid_valid(slice_of(r->text)), r->valid);
}

static void
site_is_valid(void **state)
{
	const struct row *r = *state;

	assert_int_equal(site_name_valid(slice_of(r->text)), r->valid);
}

static void
link_is_valid(void **state)
{
	const struct row *r = *state;
	struct link link;
	struct buf b = { 0 };

	assert_int_equal(link_parse(slice_of(r->text), ':', &link), r->valid);
	if (!r->valid)
		return;
	link_format(&b, link, ':');
	assert_buf(&b, r->text);
	buf_free(&b);
}

static const struct group {
	const char *name;
	bool can_exist, may_be_made;
} groups[] = {
	{ "comp.lang.c++", true, true },
	{ "PowerBook", true, true },
	{ "alt._x.-y.3d", true, true },
	{ "alt.2600", true, true },
	{ "alt.all", true, false },
	{ "ctl.x", true, false },
	{ "de.\xc3\xa4", true, false },
	{ "a.b&c", true, false },
	{ "", false, false },
	{ "..", false, false },
	{ ".a", false, false },
	{ "a.", false, false },
	{ "a..b", false, false },
	{ "a/b", false, false },
	{ "a:b", false, false },
	{ "a,b", false, false },
	{ "a b", false, false },
	{ "a\x7f", false, false },
	{ "\xff\xfez", false, false },
	{ "\xfe\xffz", false, false },
	{ "\xef\xbb\xbfz", false, false },
	{ "a\xc2\xa0z", false, false },
	{ "a\\", false, false },
	{ "#a", false, false },
	{ "!a", false, false },
};

static void
group_is_valid(void **state)
{
	const struct group *r = *state;

	assert_int_equal(group_name_valid(slice_of(r->name)), r->can_exist);
	assert_int_equal(group_name_objection(slice_of(r->name)) == NULL,
	    r->may_be_made);
}

static void
lengths_are_limited(void **state)
{
	struct buf b = { 0 };
	char folded[MSGID_MAX];

	(void)state;
	buf_printf(&b, "<%0*d>", MSGID_MAX - 2, 0);
	assert_true(msgid_valid(buf_slice(&b)));
	b.len = 0;
	buf_printf(&b, "<%0*d>", MSGID_MAX - 1, 0);
	assert_false(msgid_valid(buf_slice(&b)));
	assert_int_equal(msgid_fold(buf_slice(&b), folded).len, MSGID_MAX);
	b.len = 0;
	add_repeated(&b, "a", 255);
	assert_null(group_name_objection(buf_slice(&b)));
	buf_add_char(&b, 'a');
	assert_non_null(group_name_objection(buf_slice(&b)));
	assert_false(site_name_valid(buf_slice(&b)));
	buf_free(&b);
}

static void
ids_are_equal_when_they_fold_alike(void **state)
{
	struct buf a = { 0 }, b = { 0 };
	char fold_a[MSGID_MAX], fold_b[MSGID_MAX];

	(void)state;
	assert_slice(msgid_fold(S("<Ab@Cd@E>"), fold_a), "<Ab@cd@e>");
	assert_slice(msgid_fold(S("<Ab>"), fold_a), "<Ab>");
	for (size_t round = 0; round < 20000; round++) {
		a.len = b.len = 0;
		add_random(&a, S("aA@"), random_below(4));
		add_random(&b, S("aA@"), random_below(4));
		assert_int_equal(msgid_equal(buf_slice(&a), buf_slice(&b)),
		    slice_equal(msgid_fold(buf_slice(&a), fold_a),
			msgid_fold(buf_slice(&b), fold_b)));
	}
	buf_free(&a);
	buf_free(&b);
}

static void
lists_split_at_commas_and_blanks(void **state)
{
	struct slice rest = S(",a.b,,a.b ,\r\n\tc d,"), name;
	struct buf b = { 0 };

	(void)state;
	while (group_list_next(&rest, &name))
		buf_printf(&b, "[%.*s]", SLICE_ARGS(name));
	assert_buf(&b, "[a.b][a.b][c][d]");
	buf_free(&b);
}

int
main(void)
{
	ADD_ROWS(id_is_valid, ids);
	ADD_ROWS(site_is_valid, sites);
	ADD_ROWS(link_is_valid, links);
	ADD_ROWS(group_is_valid, groups);
	ADD_TEST(lengths_are_limited);
	ADD_TEST(ids_are_equal_when_they_fold_alike);
	ADD_TEST(lists_split_at_commas_and_blanks);
	return run_added_tests();
}
