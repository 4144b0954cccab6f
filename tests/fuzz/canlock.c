/* Cancel-Key and Cancel-Lock.  No key opens itself, or an unknown lock. */
#include "news/format/canlock.h"

#include "fuzz.h"

#define LOCK "sha256:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="

static void
fuzz(struct slice value)
{
	struct buf items = { 0 }, again = { 0 };

	canlock_items(&items, value);
	REQUIRE(items.len < 4 * KIB);
	for (size_t i = 0; i < items.len; i++)
		REQUIRE(items.p[i] >= ' ' && items.p[i] <= '~');
	canlock_items(&again, buf_slice(&items));
	REQUIRE(slice_equal(buf_slice(&again), buf_slice(&items)));
	REQUIRE(!canlock_opens(value, slice_of(LOCK)));
	/* A list may hold a key together with its lock. */
	REQUIRE(slice_has(buf_slice(&items), ' ') ||
	    !canlock_opens(value, value));
	buf_free(&items);
	buf_free(&again);
}

FUZZ_TARGET(LOCK, "(a (b) \\)) sha1:abc=\n\tsha256:x new:y")
