/* newscontrol's record of what it has obeyed. */
#include "../../src/newscontrol/ledger.h"

#include "fuzz.h"

/* Once written down, a deed is not done again. */
static void
check_recording(const struct ledger *before, bool is_scope)
{
	const struct deed d = { .is_scope = is_scope,
		.name = slice_of("a"),
		.signer = slice_of("AB"),
		.id = slice_of("<new@b>"),
		.date = 5 };
	struct buf text = { 0 };
	struct ledger after;
	struct error err;

	ledger_format(&text, before, &d);
	REQUIRE(ledger_parse(&after, "file", &text, &err) == 0);
	REQUIRE(ledger_objection(&after, &d, slice_of("a")) != NULL);
	ledger_free(&after);
}

static void
fuzz(struct slice text)
{
	struct buf copy = { 0 };
	struct ledger l;
	struct error err;

	buf_add(&copy, text);
	if (ledger_parse(&l, "file", &copy, &err) == -1) {
		REQUIRE(names_a_line(&err, text));
	} else {
		check_recording(&l, false);
		check_recording(&l, true);
	}
	ledger_free(&l);
}

FUZZ_TARGET(
    "#tidings-obeyed 1\ngroup a 4 AB - <1@b>\nscope !a.b,a 6 - 10 <2@b>\n")
