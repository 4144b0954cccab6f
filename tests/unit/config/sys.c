/* The sys file. */
#include "news/config/sys.h"

#include "../../lib/unit.h"

/* An entry, and its fields as they were understood. */
static const struct row {
	const char *text, *want;
} entries[] = {
	{ "oak:a:f:", "oak/:a/a:f mu:out.going/oak/togo" },
	{ "oak:a:f", "oak/:a/a:f mu:out.going/oak/togo" },
	{ "oak:a:f::", "oak/:a/a:f mu:out.going/oak/togo" },
	{ " oak : a : f : # why", "oak/:a/a:f mu:out.going/oak/togo" },
	{ "oak/o.org,old:A,\\\n\t!A.b/World:F:x/y",
	    "oak/o.org,old:A,!A.b/world:F mu:out.going/x/y" },
	{ "oak:a:nm:/var/list", "oak/:a/a:n m:/var/list" },
	{ "oak:a:FuI", "oak/:a/a:I u:out.going/oak/togo" },
	{ "oak:a:Lfmu", "oak/:a/a:f mu L0:out.going/oak/togo" },
	{ "oak:a:fL12BU", "oak/:a/a:f mu L12:out.going/oak/togo" },
	{ "oak:a", "oak/:a/a:f mu:out.going/oak/torun uux - -r -z oak!rnews" },
	{ "oak:a:::",
	    "oak/:a/a:f mu:out.going/oak/torun uux - -r -z oak!rnews" },
	{ "oak:a::: # x",
	    "oak/:a/a:f mu:out.going/oak/torun uux - -r -z oak!rnews" },
	{ "oak:a::scp %s h:d # x",
	    "oak/:a/a:f mu:out.going/oak/torun scp %s h:d # x" },
};

static const struct row accepted[] = {
	{ "", "all" },
	{ "ME", "all" },
	{ "ME:a,!a.b/all", "a,!a.b" },
	{ "Here:a\nME:b", "a" },
};

static const struct row refusals[] = {
	{ "oak", "sys:1: no groups are named" },
	{ "oak:a:fG", "flag G needs a number" },
	{ "oak:a:f<", "flag < needs a size" },
	{ "oak:a:f>1m", "flag > needs a size" },
	{ "oak:a:f<1.5M", "unknown flag `.'" },
	{ "oak:a:f<10>9", "no article has a size" },
	{ "oak:a::#uux - oak!rnews", "does nothing" },
	{ "#\n\noak:a:fS", "sys:3: unknown flag `S'" },
	{ "ME:a,\\\nb\n:a:f", "sys:3: bad site name" },
	{ "oak/a b:a:f", "bad site name" },
	{ "..:a:f", "bad site name" },
	{ "oak:a b:f", "bad pattern" },
	{ "oak:*:f", "write `all'" },
	{ "oak:a:f:uux - oak!rnews", "names a file" },
	{ "oak:a:f:dir/", "names a file" },
	{ "oak:a:f:a:b", "names a file" },
};

static int
parse(struct sys *sys, const char *text, struct error *err)
{
	return sys_parse(sys, "sys", slice_of(text), S("here"), err);
}

static void
reads(void **state)
{
	const struct row *row = *state;
	const struct feed *f;
	struct buf b = { 0 };
	struct error err;
	struct sys sys;

	assert_ok(parse(&sys, row->text, &err), &err);
	assert_int_equal(sys.count, 1);
	f = sys.feeds;
	buf_printf(&b, "%s/%s:%s/%s:%c %s%s", f->site.p, f->exclusions.p,
	    f->groups.p, f->distributions.p, (char)f->form,
	    f->moderated ? "m" : "", f->unmoderated ? "u" : "");
	if (f->max_hops != SIZE_MAX)
		buf_printf(&b, " L%zu", f->max_hops);
	buf_printf(&b, ":%s", f->queue);
	if (f->command != NULL)
		buf_printf(&b, " %s", f->command);
	assert_buf(&b, row->want);
	buf_free(&b);
	sys_free(&sys);
}

static void
accepts(void **state)
{
	const struct row *row = *state;
	struct error err;
	struct sys sys;

	assert_ok(parse(&sys, row->text, &err), &err);
	assert_slice(sys.accepted, row->want);
	assert_int_equal(sys.count, 0);
	sys_free(&sys);
}

static void
refuses(void **state)
{
	const struct row *row = *state;
	struct error err;
	struct sys sys;

	assert_fails(parse(&sys, row->text, &err), &err, ERROR_SETTINGS,
	    row->want);
	sys_free(&sys);
}

static void
each_command_of_a_site_has_its_own_queue(void **state)
{
	struct error err;
	struct sys sys;

	(void)state;
	assert_ok(parse(&sys, "oak:a::one\noak:a:f\noak:a::two", &err), &err);
	assert_string_equal(sys.feeds[0].queue, "out.going/oak/torun");
	assert_string_equal(sys.feeds[2].queue, "out.going/oak/torun2");
	assert_int_equal(sys.feeds[2].line, 3);
	sys_free(&sys);
}

int
main(void)
{
	ADD_ROWS(reads, entries);
	ADD_ROWS(accepts, accepted);
	ADD_ROWS(refuses, refusals);
	ADD_TEST(each_command_of_a_site_has_its_own_queue);
	return run_added_tests();
}
