/* The 7-bit code: the input as code, and as data. */
#include "news/format/c7.h"

#include "../lib/c7encode.h"
#include "fuzz.h"

static void
fuzz(struct slice input)
{
	struct c7 whole = { 0 }, pieces = { 0 }, back = { 0 };
	struct buf a = { 0 }, b = { 0 };
	const bool valid = c7_decode(&whole, input, &a);
	bool valid_so_far = true;

	for (size_t i = 0; i < input.len && valid_so_far; i++)
		valid_so_far =
		    c7_decode(&pieces, slice_head(slice_from(input, i), 1), &b);
	REQUIRE(valid == valid_so_far && whole.ended == pieces.ended);
	REQUIRE(slice_equal(buf_slice(&a), buf_slice(&b)) &&
	    a.len <= input.len);

	a.len = b.len = 0;
	c7_encode(&a, input);
	REQUIRE(c7_decode(&back, buf_slice(&a), &b) && back.ended);
	REQUIRE(slice_equal(buf_slice(&b), input));
	buf_free(&a);
	buf_free(&b);
}

FUZZ_TARGET("zz(1+&a1+&>", "1+&a1+&a1+&a\nzz#    ", "zz-1+&a1+&a1+&a")
