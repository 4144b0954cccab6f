/* Newsgroup patterns. */
#include "news/format/pattern.h"

#include "../../lib/unit.h"
#include "news/format/names.h"

static const struct match {
	const char *patterns, *groups;
	bool want;
} matches[] = {
	{ "all", "rec.food.veg", true },
	{ "rec", "rec", true },
	{ "rec", "rec.food.veg", true },
	{ "rec", "recipes", false },
	{ "rec", "Rec", false },
	{ "rec.food", "rec", false },
	{ "rec.all", "rec", false },
	{ "rec.all", "rec.food.veg", true },
	{ "all.food", "rec.food.veg", true },
	{ "all.veg", "rec.food.veg", false },
	{ "!rec", "sci", false },
	{ "all,!rec", "rec.food", false },
	{ "all,!rec", "sci", true },
	{ "!all,rec", "rec.food", true },
	{ "rec,!rec.food", "rec.food.veg", false },
	{ "!rec.food,rec", "rec.pets", true },
	{ "rec,!rec.food,rec.food.veg", "rec.food.veg.raw", true },
	{ "rec,!rec.food,rec.food.veg", "rec.food.beer", false },
	{ "rec,!rec.all", "rec", true },
	{ "rec,!rec.all", "rec.food", false },
	{ "!rec.all,rec.food", "rec.food", true },
	{ "rec.all,!rec.food", "rec.food", false },
	{ "all.all,!rec", "rec.food", true },
	{ "rec,!all.food", "rec.food", false },
	{ "rec.food,!all.all.all", "rec.food.veg", false },
	{ "rec,!rec.food", "rec.food,rec.pets", true },
	{ "rec,!sci", "sci,alt", false },
	{ "rec,!rec", "rec", false },		    /* a tie */
	{ "rec.all,!all.food", "rec.food", false }, /* a tie */
	{ "!rec,rec", "rec", false },		    /* a tie */
	{ "!rec.all,all.food", "rec.food", false }, /* a tie */
	{ "", "rec", false },
	{ "all", "", false },
	{ "all", " , ", false },
	{ "sci , ! rec.food ,, rec", "rec.food", false },
	{ "sci , ! rec.food ,, rec", "rec.pets", true },
	{ "sci", "rec,\n\tsci.math", true },
	{ "ALL,!All.test", "rec.food", true },
	{ "ALL,!All.test", "rec.test", false },
	{ "allx", "rec", false },
};

static void
matches_groups(void **state)
{
	const struct match *r = *state;
	struct slice groups = slice_of(r->groups), group;
	bool any = false;

	while (group_list_next(&groups, &group))
		any |= pattern_match(slice_of(r->patterns), group);
	assert_int_equal(any, r->want);
}

static const struct verdict {
	const char *patterns, *group;
	enum pattern_verdict want;
} verdicts[] = {
	{ "~*", "rec.food", PATTERN_MATCH },
	{ "~rec", "rec.food", PATTERN_MISS },
	{ "~rec.*", "rec", PATTERN_MISS },
	{ "~*,!c.*", "c.x", PATTERN_MISS },
	{ "~!c.*,*", "c.x", PATTERN_MATCH },
	{ "~*,!c.*,@*.binaries.*", "c.binaries.x", PATTERN_POISON },
	{ "~*,@*.binaries.*,!c.*", "c.binaries.x", PATTERN_MISS },
	{ "~*,@*.binaries.*,*.d", "c.binaries.d", PATTERN_MATCH },
	{ " ~ * , @ a.* ,, ", "a.b", PATTERN_POISON },
	{ "~a[,.]b", "a.b", PATTERN_MATCH },
	{ "all,@rec", "rec", PATTERN_MATCH },
};

static void
is_judged(void **state)
{
	const struct verdict *r = *state;

	assert_int_equal(pattern_judge(slice_of(r->patterns),
			     slice_of(r->group)),
	    r->want);
}

static void
knows_what_a_list_can_match(void **state)
{
	(void)state;
	assert_true(pattern_can_match(S("comp,!comp.os")));
	assert_false(pattern_can_match(S("comp,!comp")));
	assert_true(pattern_can_match(S("~!*,[ab].*,!a.*")));
	assert_false(pattern_can_match(S("~!a.*,@b.*")));
	assert_false(pattern_can_match(S("~a.*,!*")));
	assert_true(pattern_names(S("all, local"), S("local")));
	assert_true(pattern_names(S("~local"), S("local")));
	assert_false(pattern_names(S("~*"), S("local")));
	assert_false(pattern_names(S("~local,!l*"), S("local")));
}

static const struct check {
	const char *patterns, *advice; /* NULL if they are fine */
} checks[] = {
	{ "all,!comp.lang.c++, to.elm ,", NULL },
	{ "", NULL },
	{ "comp.*", "`comp.*'; write `all' for `*'" },
	{ "all,!*.binaries", "`!*.binaries'" },
	{ "comp rec", "with commas between" },
	{ "\xe2\x80\x9c"
	  "a.b\xe2\x80\x9d",
	    "curly quote" },
	{ "~c.d,\xe2\x80\x8b"
	  "a.*",
	    "invisible" },
	{ "dk.test.\xc3\xa6", NULL },
	{ "comp;rec", "with commas between" },
	{ "\"comp\"", "with commas between" },
	{ "comp.", "`comp.'" },
	{ "comp..c", "`comp..c'" },
	{ "!", "`!'" },
	{ "!!comp", "`!!comp'" },
	{ "comp/all", "`comp/all'" },
	{ "*,!comp.*", "start the list with ~" },
	{ "~*, !c.* ,@*.binaries.*,[a-c,]?,a\\*", NULL },
	{ "all,@alt.binaries", "write ! to leave groups out" },
	{ "~", "no pattern follows" },
	{ "~all,!comp.*", "write `*' for `all'" },
	{ "~comp.[ab", "close each [" },
	{ "~comp.* rec.*", "with commas between" },
	{ "~comp.*,~rec.*", "one ~" },
	{ "~*,!@a", "`!@a'" },
	{ "~*,@", "`@'" },
};

static void
is_checked(void **state)
{
	const struct check *r = *state;
	struct error err;
	int result = pattern_check(slice_of(r->patterns), &err);

	if (r->advice == NULL)
		assert_ok(result, &err);
	else
		assert_fails(result, &err, ERROR_SETTINGS, r->advice);
}

/* The model works on numbered words, and never sees the text. */
static const char *const words[] = { "all", "a", "ab", "A" };

struct name {
	size_t word[4], count;
};

static struct name
random_name(struct buf *text)
{
	struct name n = { .count = 1 + random_below(4) };

	for (size_t i = 0; i < n.count; i++) {
		n.word[i] = random_below(COUNT_OF(words));
		buf_printf(text, "%s%s", i > 0 ? "." : "", words[n.word[i]]);
	}
	return n;
}

/* Longer is more specific; of two as long, the one with fewer "all". */
static int
specificity(struct name pattern, struct name group)
{
	int rank = 10 * (int)pattern.count;

	if (pattern.count > group.count)
		return 0;
	for (size_t i = 0; i < pattern.count; i++)
		if (pattern.word[i] == 0)
			rank--;
		else if (pattern.word[i] != group.word[i])
			return 0;
	return rank;
}

static void
agrees_with_a_model(void **state)
{
	struct buf group = { 0 }, list = { 0 };
	size_t matched = 0;

	(void)state;
	for (size_t round = 0; round < 50000; round++) {
		struct name name;
		int best = 0;
		bool want = false;

		group.len = list.len = 0;
		name = random_name(&group);
		for (uint64_t n = random_below(7); n > 0; n--) {
			const bool plain = random_below(2) == 0;
			int rank;

			buf_add_string(&list, plain ? "," : ",!");
			rank = specificity(random_name(&list), name);
			if (rank > best || (rank == best && !plain)) {
				best = rank;
				want = plain;
			}
		}
		if (pattern_match(buf_slice(&list), buf_slice(&group)) != want)
			fail_msg("%s on %s", buf_string(&list),
			    buf_string(&group));
		matched += want;
	}
	assert_in_range(matched, 5000, 45000);
	buf_free(&group);
	buf_free(&list);
}

int
main(void)
{
	ADD_ROWS(matches_groups, matches);
	ADD_ROWS(is_judged, verdicts);
	ADD_TEST(knows_what_a_list_can_match);
	ADD_ROWS(is_checked, checks);
	ADD_TEST(agrees_with_a_model);
	return run_added_tests();
}
