/* Path values. */
#include "news/format/path.h"

#include "fuzz.h"

static void
fuzz(struct slice path)
{
	struct buf longer = { 0 };
	struct slice rest = path, relayed, site, same;

	/* Relaying adds one site, and hides none. */
	buf_add_string(&longer, "me!");
	buf_add(&longer, path);
	relayed = buf_slice(&longer);
	REQUIRE(path_next(&relayed, &same) && slice_is(same, "me"));
	while (path_next(&rest, &site)) {
		REQUIRE(site.len > 0 && lies_within(site, path));
		REQUIRE(site.p[0] != '.' && !slice_has(site, '!'));
		REQUIRE(slice_trim(site).len == site.len);
		REQUIRE(rest.len < path.len &&
		    path.p[path.len - rest.len - 1] == '!');
		REQUIRE(path_next(&relayed, &same) && slice_equal(same, site));
	}
	REQUIRE(!path_next(&relayed, &same));
	buf_free(&longer);
}

FUZZ_TARGET("a!!b!.SEEN.::1!192.0.2.1\n !c!.POSTED.d!e!not-for-mail")
