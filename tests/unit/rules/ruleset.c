/* The rules file, judging by overview, and the counts of copies. */
#include "news/rules/ruleset.h"

#include "../../lib/unit.h"
#include "news/format/date.h"
#include "news/rules/copies.h"

static const struct mistake {
	const char *line, *words;
} mistakes[] = {
	{ "reject all binary", "accept, refuse or hold" },
	{ "refuse binary", "write the groups" },
	{ "refuse comp.* binary", "bad pattern" },
	{ "refuse !alt.binaries binary", "matches no group" },
	{ "refuse all binary 3", "nothing may follow" },
	{ "refuse all size big", "write a size" },
	{ "refuse all copies 0", "from 1 to" },
	{ "refuse all body", "must follow" },
	{ "refuse all header Subject", "must follow" },
	{ "refuse all header ^From:.*x y", "header's name" },
	{ "refuse all body order #1", "write \\#" },
	{ "refuse all body \"cheap watches\"", "without quotes" },
	{ "refuse all body /cheap/i", "without quotes" },
	{ "refuse all body (a", "bad expression" },
};

static void
names_mistake(void **state)
{
	const struct mistake *m = *state;
	struct buf text = { 0 };
	struct ruleset set;
	struct error err;

	buf_printf(&text, "hold all body a # why\n%s\n", m->line);
	assert_fails(ruleset_parse(&set, "rules", buf_slice(&text), &err), &err,
	    ERROR_SETTINGS, m->words);
	assert_true(slice_starts(slice_of(err.text), "rules:2: "));
	ruleset_free(&set);
	buf_free(&text);
}

static const struct glance {
	const char *rules;
	unsigned refuses;
} glances[] = {
	{ "refuse all size 1899", 1 },
	{ "refuse all size 1900", 0 },
	{ "refuse all crossposts 2", 1 },
	{ "refuse all crossposts 3", 0 },
	{ "refuse e.f header subject ^cheap", 1 },
	{ "refuse g.h header Subject cheap", 0 },
	{ "refuse all header References ^$", 0 },
	{ "refuse all body x\nrefuse all header From spam", 2 },
	{ "accept all header From spam\nrefuse all always", 0 },
	{ "accept all header Path oak\nrefuse all always", 0 },
	{ "accept g.h body x\nrefuse all always", 2 },
	{ "accept all header Control .\nrefuse all always", 2 },
	{ "hold all copies 2\nrefuse all always", 0 },
	{ "hold all new-poster 2\nrefuse all always", 2 },
};

static void
judges_overview(void **state)
{
	const struct glance *g = *state;
	const struct rule_line *r;
	struct ruleset set;
	struct error err;

	assert_ok(ruleset_parse(&set, "rules", slice_of(g->rules), &err), &err);
	r = ruleset_refuses_overview(&set, S("a.b"),
	    S("7\tCheap\tspam@x\t1 Jan 2020\t<1@x>\t\t2000\t100\tXref: far a.b:7 c.d:1 e.f:2\r\n"));
	assert_int_equal(r != NULL ? r->number : 0, g->refuses);
	ruleset_free(&set);
}

static void
counts_last_a_day(void **state)
{
	const uint64_t body = 0x123456789abcdef1;
	struct copies *c = copies_new(*state);
	struct error err;

	assert_int_equal(copies_add(c, body, 0, &err), 1);
	assert_ok(copies_save(c, &err), &err);
	assert_int_equal(copies_add(c, body, 1, &err), 2);
	copies_forget(c);
	assert_int_equal(copies_add(c, body, 2, &err), 2);
	/* Single articles, however many, push out no body that has repeated. */
	for (uint64_t i = 1; i < 100; i++)
		assert_int_equal(copies_add(c, body + 2 * i, 3, &err), 1);
	assert_int_equal(copies_add(c, body, DAY - 1, &err), 3);
	assert_int_equal(copies_add(c, body, DAY, &err), 1);
	copies_free(c);
}

int
main(void)
{
	ADD_ROWS(names_mistake, mistakes);
	ADD_ROWS(judges_overview, glances);
	ADD_FILE_TEST(counts_last_a_day);
	return run_added_tests();
}
