/* The mailpaths file.  The input's first line is also the group. */
#include "news/config/mailpaths.h"

#include "fuzz.h"

static void
fuzz(struct slice text)
{
	struct slice rest = text;
	const struct slice group = slice_from(slice_cut(&rest, '\n'), 1);
	struct buf address = { 0 };
	struct error err;

	if (mailpaths_find("file", text, slice_head(group, 1000), &address,
		&err) == -1) {
		REQUIRE(names_a_line(&err, text));
	} else {
		REQUIRE(!slice_starts(buf_slice(&address), "-"));
		for (size_t i = 0; i < address.len; i++)
			REQUIRE(address.p[i] > ' ' &&
			    !slice_has(slice_of("|/,:;$`\"'"), address.p[i]));
	}
	buf_free(&address);
}

FUZZ_TARGET("#a.b\ninternet up!%s\na,!a.c %s%%m@n\nbackbone %s@m\n")
