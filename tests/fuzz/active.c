/* The active file. */
#include "news/groups/active.h"

#include "fuzz.h"
#include "news/format/names.h"

/* Marks are saved in place, so a wrong place would ruin another line. */
static bool
stands_at(struct slice text, struct mark_place place, uint32_t mark)
{
	uint64_t n;

	return slice_number(slice_head(slice_from(text, place.offset),
				place.width),
		   UINT32_MAX, &n) &&
	    n == mark;
}

/* Parse text, check each group, and add the file as we would write it to b. */
static bool
rewrite(struct buf *b, struct slice text)
{
	struct buf copy = { 0 };
	const struct group *g, *real;
	struct active *a;
	struct error err;

	buf_add(&copy, text);
	if ((a = active_parse("file", &copy, &err)) == NULL) {
		REQUIRE(names_a_line(&err, text));
		return false;
	}
	for (size_t cursor = 0; (g = active_next(a, &cursor)) != NULL;) {
		REQUIRE(group_name_valid(g->name) &&
		    active_find(a, g->name) == g);
		REQUIRE(stands_at(text, g->high_place, g->high));
		REQUIRE(stands_at(text, g->low_place, g->low));
		real = active_resolve(a, g->name);
		REQUIRE(g->flag == GROUP_ALIAS ?
			real == NULL || real->flag != GROUP_ALIAS :
			real == g);
		active_format(b, g);
	}
	active_free(a);
	return true;
}

static void
fuzz(struct slice text)
{
	struct buf once = { 0 }, twice = { 0 };

	if (rewrite(&once, text)) {
		REQUIRE(rewrite(&twice, buf_slice(&once)));
		REQUIRE(slice_equal(buf_slice(&once), buf_slice(&twice)));
	}
	buf_free(&once);
	buf_free(&twice);
}

FUZZ_TARGET(
    "a.b 0000000012 00001 y\nc\t7  8 =a.b # moved\r\nd 0 1 =d\n# x\ne 1 1 m")
