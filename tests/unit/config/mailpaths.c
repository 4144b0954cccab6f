/* Which address a moderated group's posts go to. */
#include "news/config/mailpaths.h"

#include "../../lib/unit.h"

static const struct row {
	const char *name, *text, *group, *address;
} rows[] = {
	{ "no lines", "", "a.b", "" },
	{ "dashes", "all %s@m\n", "a.b.c++", "a-b-c++@m" },
	{ "first match", "c x@m\na y@m\na.b z@m\n", "a.b", "y@m" },
	{ "a list", "a, !a.b x@m # remark\nall y@m", "a.b", "y@m" },
	{ "a wildmat", "~a*,!*.b x@m\n~*.[ab] y@m", "ab.b", "y@m" },
	{ "C News", "internet up!%s\nbackbone bb!%s\n", "internet.a",
	    "bb!internet-a" },
	{ "percent", "all %s%%s@m", "a", "a%s@m" },
	{ "an option", "all %s@m", "-oQ.a", "" },
	{ "a command", "all %s", "|sh", "" },
};

static void
finds(void **state)
{
	const struct row *r = *state;
	struct buf address = { 0 };
	struct error err;

	assert_ok(mailpaths_find("file", slice_of(r->text), slice_of(r->group),
		      &address, &err),
	    &err);
	assert_buf(&address, r->address);
	buf_free(&address);
}

static const struct fault {
	const char *line, *words;
} faults[] = {
	{ "*:%s@m", "file:2: write a pattern and an address" },
	{ "all a@m b@m", "file:2: write a pattern and an address" },
	{ "comp.* a@m", "file:2: " },
	{ "all -a@m", "file:2: bad address" },
	{ "all /tmp/%s", "file:2: bad address" },
};

static void
refuses_even_after_a_match(void **state)
{
	const struct fault *f = *state;
	struct buf text = { 0 }, address = { 0 };
	struct error err;

	buf_printf(&text, "all a@m\n%s\n", f->line);
	assert_fails(mailpaths_find("file", buf_slice(&text), S("a"), &address,
			 &err),
	    &err, ERROR_SETTINGS, f->words);
	buf_free(&text);
	buf_free(&address);
}

int
main(void)
{
	ADD_ROWS(finds, rows);
	ADD_ROWS(refuses_even_after_a_match, faults);
	return run_added_tests();
}
