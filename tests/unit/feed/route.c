/* Which feeds get an article. */
#include "news/feed/route.h"

#include "../../lib/unit.h"
#include "news/format/pattern.h"

static struct router *
router_for(struct sys *sys, struct slice text)
{
	struct error err;

	assert_ok(sys_parse(sys, "sys", text, S("here"), &err), &err);
	return router_new(sys);
}

static struct active *
carried_groups(void)
{
	struct buf text = { 0 };
	struct error err;
	struct active *active;

	buf_add_string(&text, "a 0 1 y\nb 0 1 y\nold 0 1 =a\n");
	assert_non_null(active = active_parse("active", &text, &err));
	return active;
}

static const struct row {
	const char *sys, *groups, *distribution, *path, *want;
} rows[] = {
	{ "x:a:f\ny:b:f\nz:all,!a:f", "a.b", "", "u", "x " },
	{ "x:a,!a.b:f", "a.b,a.c", "", "u", "x " },
	{ "x:a:f\nx:b:f\nx:b:f:other", "a,b", "", "u", "x x " },
	{ "x:a:f\ny:a/na:f\nz:a/all:f", "a", "", "u", "x z " },
	{ "x:a:f\ny:a/na:f\nz:a/all:f", "a", "NA", "u", "y z " },
	{ "x:all,local:f\ny:a/all:f\nz:a/local:f", "a", "local", "u", "z " },
	{ "x:a/all,!world:f", "a", " , ", "u", "" },
	{ "x/alias:a:f\ny:a:f\nz:a:f", "a", "", "ALIAS!y!z", "z " },
	{ "x:a:fL\ny:a:fL1", "a", "", "up!u", "y " },
	{ "x:a:fm\ny:a:fu", "a", "", "u", "y " },
	{ "x:~*,!c.*,@*.bin.*:f\ny:~*,!*.bin.*:f", "a.b,a.bin.x", "", "u",
	    "y " },
	{ "x:~*,!c.*,@*.bin.*:f\ny:~c*:f", "a.b,c.d", "", "u", "x y " },
	{ "x:~*,@b:f\nx:a:f", "a,b", "", "u", "x " },
	{ "x:a/~*:f\ny:a/~local:f", "a", "local", "u", "y " },
	{ "x:a/~*,!n?:f\ny:a/~n*:f", "a", "NA", "u", "y " },
	{ "x:a:fG2\ny:a:G3f", "a,b, c", "", "u", "y " },
	/* Our own posts go only by the groups that we carry. */
	{ "x:all,!a:f\ny:a:f", "a,typo", "", ".POSTED!u", "y " },
	{ "x:all,!a:f\ny:a:f", "a,typo", "", "up!.POSTED!u", "x y " },
	{ "x:all,!a:f", "a,b", "", ".POSTED!u", "x " },
	{ "x:all,!a:f\ny:all:f", "old", "", ".POSTED!u", "y " },
	{ "x:~*,@typo:f", "a,typo", "", ".POSTED!u", "" },
	/* Each article has 1,024 bytes. */
	{ "x:a:f<1K\ny:a:<1025f\nz:a:f,<2kG1", "a", "", "u", "y z " },
	{ "x:a:f>1024\ny:a:f>1023G1<1M", "a", "", "u", "y " },
	{ "gone:a:f\nx/GONE:a:f\ny:a:f", "a", "", "u", "y " },
};

static void
routes(void **state)
{
	const struct row *row = *state;
	const struct feed *const *feeds;
	struct article a = { 0 };
	struct buf got = { 0 };
	struct active *active = carried_groups();
	struct sys sys;
	struct router *r = router_for(&sys, slice_of(row->sys));
	size_t count;

	a.value[HEADER_NEWSGROUPS] = slice_of(row->groups);
	a.value[HEADER_DISTRIBUTION] = slice_of(row->distribution);
	a.value[HEADER_PATH] = slice_of(row->path);
	router_leave_out(r, S("Gone"));
	count = router_route(r, &a, 1024, active, false, &feeds);
	for (size_t i = 0; i < count; i++)
		buf_printf(&got, "%s ", feeds[i]->site.p);
	assert_buf(&got, row->want);
	buf_free(&got);
	active_free(active);
	router_free(r);
	sys_free(&sys);
}

static void
add_random_name(struct buf *b)
{
	add_random(b, S("abc"), 1);
	buf_add_char(b, '.');
	add_random(b, S("abc"), 1);
}

static void
check_against_patterns(struct router *r, const struct sys *sys, struct slice g)
{
	struct article a = { .value[HEADER_NEWSGROUPS] = g };
	const struct feed *const *feeds;
	size_t count = router_route(r, &a, 1, NULL, false, &feeds), seen = 0;

	for (size_t i = 0; i < sys->count; i++)
		if (pattern_match(sys->feeds[i].groups, g)) {
			assert_true(seen < count);
			assert_ptr_equal(feeds[seen++], &sys->feeds[i]);
		}
	assert_int_equal(seen, count);
	assert_int_equal(router_accepts(r, g), pattern_judge(sys->accepted, g));
}

/* At the edges of the sets' words, and with names that overflow the cache. */
static void
bit_sets_agree_with_the_patterns(void **state)
{
	static const size_t counts[] = { 1, 63, 64, 65, 128 };

	(void)state;
	for (size_t c = 0; c < COUNT_OF(counts); c++) {
		struct buf text = { 0 };
		struct router *r;
		struct sys sys;

		buf_add_string(&text, "ME:a,b.c\n");
		for (size_t i = 0; i < counts[c]; i++) {
			buf_printf(&text, "s%zu:a,b,!", i);
			add_random_name(&text);
			buf_add_string(&text, ":f\n");
		}
		r = router_for(&sys, buf_slice(&text));
		for (size_t round = 0; round < 200; round++) {
			text.len = 0;
			add_random_name(&text);
			if (round % 2 == 0) {
				buf_printf(&text, ".n%zu", round);
				add_repeated(&text, "x", c == 0 ? 50000 : 1);
			}
			check_against_patterns(r, &sys, buf_slice(&text));
		}
		router_free(r);
		sys_free(&sys);
		buf_free(&text);
	}
}

int
main(void)
{
	ADD_ROWS(routes, rows);
	ADD_TEST(bit_sets_agree_with_the_patterns);
	return run_added_tests();
}
