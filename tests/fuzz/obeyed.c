/* newscontrol's record of what it has obeyed. */
#include "../../src/newscontrol/obeyed.h"

#include "fuzz.h"

/* Once written down, a message is not obeyed again. */
static void
check_recording(const struct obeyed *before, bool is_scope)
{
	const struct obeyed_entry d = { .is_scope = is_scope,
		.name = slice_of("a"),
		.signer = slice_of("AB"),
		.id = slice_of("<new@b>"),
		.date = 5 };
	struct buf text = { 0 };
	struct obeyed after;
	struct error err;

	obeyed_format(&text, before, &d);
	REQUIRE(obeyed_parse(&after, "file", &text, &err) == 0);
	REQUIRE(obeyed_objection(&after, &d, slice_of("a")) != NULL);
	obeyed_free(&after);
}

static void
fuzz(struct slice text)
{
	struct buf copy = { 0 };
	struct obeyed o;
	struct error err;

	buf_add(&copy, text);
	if (obeyed_parse(&o, "file", &copy, &err) == -1) {
		REQUIRE(names_a_line(&err, text));
	} else {
		check_recording(&o, false);
		check_recording(&o, true);
	}
	obeyed_free(&o);
}

FUZZ_TARGET(
    "#tidings-obeyed 1\ngroup a 4 AB - <1@b>\nscope !a.b,a 6 - 10 <2@b>\n")
