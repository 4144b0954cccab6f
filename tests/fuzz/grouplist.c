/* A list of groups, as newsinit is given. */
#include "news/format/grouplist.h"

#include "fuzz.h"
#include "news/format/names.h"

static void
fuzz(struct slice text)
{
	struct grouplist list = { .text = text };
	struct buf line = { 0 };
	struct listed e;

	while (grouplist_next(&list, &e)) {
		REQUIRE(lies_within(e.name, text));
		REQUIRE(e.kind != LISTED_GROUP || group_name_valid(e.name));
		line.len = 0;
		(void)grouplist_describe(&line, slice_of("a"), e.description);
		REQUIRE(is_utf8(buf_slice(&line)) &&
		    !slice_has(buf_slice(&line), '\n'));
	}
	buf_free(&line);
}

FUZZ_TARGET("215 list\r\nTitle\na.b 5 1 y\nc.d\tTh\xe9 (Moderated)\ne.f: 1-3\n"
	    "g.h 814233600 jo\ni.j 9 1 7 n\n.\n")
