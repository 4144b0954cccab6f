/* The file of a held article. */
#include "news/rules/held.h"

#include "fuzz.h"

static void
fuzz(struct slice text)
{
	struct held h = { 0 };
	struct error err;

	if (held_parse(&h, "file", text, &err) == -1) {
		REQUIRE(err.kind == ERROR_SETTINGS);
		return;
	}
	REQUIRE(h.time >= 0 && !slice_has(h.sender, '\n'));
	REQUIRE(h.text.len == 0 || h.text.p + h.text.len == text.p + text.len);
}

FUZZ_TARGET(
    "tidings-held 1 12\n1700000000\napprove\noak\n\nall\nheld by line 1\nPath: a\n\nb\n")
