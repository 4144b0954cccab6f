/* The rules of expiry. */
#include "news/config/explist.h"

#include "../../lib/unit.h"
#include "news/format/date.h"

#define D(days) ((int64_t)((days)*86400))

static const struct timing {
	const char *text;
	struct lifetime life;
} timings[] = {
	{ "a x 7 -", { 0, D(7), NEVER } },
	{ "a x 0.5 -", { 0, DAY / 2, NEVER } },
	{ "a x .25-1.5 -", { 0, DAY / 4, D(1.5) } },
	{ "a x 2-10-30 -", { D(2), D(10), D(30) } },
	{ "a x never -", { NEVER, NEVER, NEVER } },
	{ "a x never-never -", { NEVER, NEVER, NEVER } },
	{ "a x 0-never-never -", { 0, NEVER, NEVER } },
	{ "/bounds/ x never -\na x 3 -", { 0, D(3), NEVER } },
	{ "a X Never-never-NEVER -", { NEVER, NEVER, NEVER } },
	{ "/bounds/ x 2-5-90 -\na x 7 -", { D(2), D(7), D(90) } },
	{ "/bounds/ x 2-5-90 -\na x 1 -", { D(1), D(1), D(90) } },
	{ "/bounds/ x 2-5-90 -\na x 100 -", { D(2), D(100), D(100) } },
	{ "/bounds/ x 2-5-90 -\na x never -", { NEVER, NEVER, NEVER } },
	{ "/bounds/ x 2-5-90 -\na x 7-8 -", { D(2), D(7), D(8) } },
	{ "/bounds/ x 2-5-90 -\n/bounds/ x 3-5-9 -\na x 7 -",
	    { D(3), D(7), D(9) } },
	{ "a x 7 -\n/bounds/ x 2-5-90 -", { 0, D(7), NEVER } },
	{ "\357\273\277 a, b\tx  7\t- # a week\r\n", { 0, D(7), NEVER } },
};

static void
has_lifetime(void **state)
{
	const struct timing *r = *state;
	const struct lifetime *life;
	struct explist list;
	struct error err;

	assert_ok(explist_parse(&list, "explist", slice_of(r->text), &err),
	    &err);
	assert_int_equal(list.count, 1);
	life = &list.rules[0].lifetime;
	assert_int_equal(life->retain, r->life.retain);
	assert_int_equal(life->usual, r->life.usual);
	assert_int_equal(life->purge, r->life.purge);
	explist_free(&list);
}

static const struct slip {
	const char *text, *why;
} slips[] = {
	{ "a x 7", "explist:1: a rule has four fields" },
	{ "a b x 7 -", "four fields" },
	{ "# c\n\na y 7 -", "explist:3: the second field is `y'" },
	{ "a x 7d -", "bad time `7d'" },
	{ "a x 0,5 -", "bad time" },
	{ "a x -7 -", "bad time" },
	{ "a x 7- -", "bad time" },
	{ "a x 1--3 -", "bad time" },
	{ "a x 1-2-3-4 -", "bad time" },
	{ "a x 99999999999999999999 -", "bad time" },
	{ "a x 9-3 -", "must rise" },
	{ "a x 5-4-9 -", "must rise" },
	{ "a x never-9 -", "must rise" },
	{ "a x 7 old", "bad archive `old'" },
	{ "a x 7 =", "bad archive" },
	{ "a x 7 =-", "bad archive" },
	{ "comp.* x 7 -", "bad pattern" },
	{ "/expire/ x 7 -", "bad pattern" },
	{ "/expired/ x 7 -\n/expired/ x 9 -", "explist:2: line 1 gives" },
};

static void
is_refused(void **state)
{
	const struct slip *r = *state;
	struct explist list;
	struct error err;

	assert_fails(explist_parse(&list, "explist", slice_of(r->text), &err),
	    &err, ERROR_SETTINGS, r->why);
	explist_free(&list);
}

static void
first_rule_counts(void **state)
{
	struct explist list;
	struct error err;
	const struct rule *r;

	(void)state;
	assert_ok(explist_parse(&list, "explist",
		      S("/expired/ x 14 -\ncomp,!comp.os m 1 /old\n"
			"comp u 2 =/flat\ncomp.os x 3 @\nnews x 4 -\n"),
		      &err),
	    &err);
	r = list.rules;
	assert_int_equal(list.cutoff, D(14));
	assert_ptr_equal(explist_rule(&list, S("comp.lang"), true), &r[0]);
	assert_ptr_equal(explist_rule(&list, S("comp.os.vms"), false), &r[1]);
	assert_ptr_equal(explist_rule(&list, S("comp.os.vms"), true), &r[2]);
	assert_null(explist_rule(&list, S("rec.arts"), false));
	assert_int_equal(r[0].archiving, ARCHIVE_TREE);
	assert_string_equal(r[0].archive, "/old");
	assert_int_equal(r[1].archiving, ARCHIVE_FLAT);
	assert_string_equal(r[1].archive, "/flat");
	assert_int_equal(r[2].archiving, ARCHIVE_TREE);
	assert_null(r[2].archive);
	assert_int_equal(r[3].archiving, ARCHIVE_NONE);
	assert_int_equal(r[3].line, 5);
	explist_free(&list);
}

static void
cutoff_ignores_slips_elsewhere(void **state)
{
	const struct site site = { .ctl = *(const struct dir *)*state };
	struct error err;
	int64_t cutoff;

	assert_ok(explist_cutoff(&site, &cutoff, &err), &err);
	assert_int_equal(cutoff, NEVER);
	put_file("explist", "nonsense\n/expired/ x 14 -\n");
	assert_ok(explist_cutoff(&site, &cutoff, &err), &err);
	assert_int_equal(cutoff, D(14));
	put_file("explist", "/expired/ x soon -\n");
	assert_fails(explist_cutoff(&site, &cutoff, &err), &err, ERROR_SETTINGS,
	    "explist:1");
}

/* Each arrives at 1000. */
static const struct moment {
	const char *name;
	struct lifetime life;
	int64_t expires, now;
	bool over;
} moments[] = {
	{ "at the default", { 2, 10, 30 }, 0, 1010, false },
	{ "past the default", { 2, 10, 30 }, 0, 1011, true },
	{ "asks to go, retained", { 2, 10, 30 }, 1, 1002, false },
	{ "asks to go", { 2, 10, 30 }, 1, 1003, true },
	{ "asks to stay", { 2, 10, 30 }, 1020, 1019, false },
	{ "has had its wish", { 2, 10, 30 }, 1020, 1020, true },
	{ "before the purge", { 2, 10, 30 }, 9999, 1029, false },
	{ "at the purge", { 2, 10, 30 }, 9999, 1030, true },
	{ "at once", { 0, 0, NEVER }, 0, 1000, true },
	{ "clock set back", { 0, 0, 0 }, 1, 999, false },
	{ "never", { 0, NEVER, NEVER }, 0, INT64_MAX / 4, false },
	{ "never, but asks to go", { 0, NEVER, NEVER }, 1001, 1001, true },
	{ "never at all", { NEVER, NEVER, NEVER }, 1, INT64_MAX / 4, false },
};

static void
is_due(void **state)
{
	const struct moment *r = *state;

	assert_int_equal(lifetime_over(&r->life, 1000, r->expires, r->now),
	    r->over);
}

/*
 * expire passes over a line that the least of all its rules' times would keep.
 */
static void
shorter_times_never_keep_longer(void **state)
{
	(void)state;
	for (int i = 0; i < 20000; i++) {
		struct lifetime shorter, longer;
		const int64_t expires = (int64_t)random_below(12);
		const int64_t now = (int64_t)random_below(14);

		shorter.retain = (int64_t)random_below(3);
		shorter.usual = shorter.retain + (int64_t)random_below(3);
		shorter.purge = shorter.usual + (int64_t)random_below(3);
		longer.retain = shorter.retain + (int64_t)random_below(3);
		longer.usual = shorter.usual + (int64_t)random_below(3);
		longer.purge = shorter.purge + (int64_t)random_below(3);
		if (lifetime_over(&longer, 2, expires, now))
			assert_true(lifetime_over(&shorter, 2, expires, now));
	}
}

int
main(void)
{
	ADD_ROWS(has_lifetime, timings);
	ADD_ROWS(is_refused, slips);
	ADD_TEST(first_rule_counts);
	ADD_FILE_TEST(cutoff_ignores_slips_elsewhere);
	ADD_ROWS(is_due, moments);
	ADD_TEST(shorter_times_never_keep_longer);
	return run_added_tests();
}
