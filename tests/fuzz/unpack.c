/*
 * rnews's envelopes.  The input is tried as it is; and then, after two bytes
 * that choose how, it is wrapped, and must come back whole or with a fault.
 */
#include "../../src/rnews/unpack.h"

#include <zlib.h>

#include "../lib/c7encode.h"
#include "fuzz.h"
#include "news/format/batch.h"
#include "site.h"

/* Replace text by what packed holds.  Returns false if that is not all. */
static bool
run(struct slice packed, struct buf *text)
{
	struct drip drip = { packed, 1 + packed.len / 4 };
	struct unpacking u = {
		.site = &site, .limit = MIB, .text = drip_stream(&drip)
	};
	struct error err;
	bool whole = false;

	text->len = 0;
	if (unpack(&u, &err) == 0) {
		REQUIRE(stream_fill(&u.text, MIB + 1, &err) == 0);
		REQUIRE(u.text.ended);
		buf_add(text, stream_view(&u.text));
		whole = u.fault[0] == '\0';
	} else {
		REQUIRE(strstr(err.text, "no program") != NULL);
	}
	unpack_free(&u);
	return whole;
}

static void
add_gzip(struct buf *to, struct slice data)
{
	z_stream z = { .next_in = (Bytef *)data.p, .avail_in = (uInt)data.len };

	REQUIRE(deflateInit2(&z, 1, Z_DEFLATED, 16 + MAX_WBITS, 1,
		    Z_DEFAULT_STRATEGY) == Z_OK);
	z.avail_out = (uInt)deflateBound(&z, data.len);
	z.next_out = (Bytef *)buf_reserve(to, z.avail_out);
	REQUIRE(deflate(&z, Z_FINISH) == Z_STREAM_END);
	to->len += z.total_out;
	REQUIRE(deflateEnd(&z) == Z_OK);
}

/* Two bits of the recipe for each envelope, from the inside out. */
static void
wrap(struct buf *b, unsigned recipe)
{
	for (; recipe % 4 != 0; recipe /= 4) {
		struct buf inner = *b;

		*b = (struct buf){ 0 };
		if (recipe % 4 == 1) {
			buf_add_string(b, "#! c7unbatch\n");
			c7_encode(b, buf_slice(&inner));
		} else {
			buf_add_string(b,
			    recipe % 4 == 2 ? "#! gunbatch\n" : "");
			add_gzip(b, buf_slice(&inner));
		}
		buf_free(&inner);
	}
}

static void
fuzz(struct slice input)
{
	const struct slice plain = slice_from(input, 2);
	struct buf packed = { 0 }, text = { 0 };
	struct envelope envelope;

	/* It finds no helpers, so only our own decoders run. */
	provide_site("path /nonexistent");
	(void)run(input, &text);
	if (plain.len > 0 && !batch_envelope(plain, &envelope)) {
		const size_t cut = (unsigned char)input.p[1];

		buf_add(&packed, plain);
		wrap(&packed, (unsigned char)input.p[0]);
		REQUIRE(run(buf_slice(&packed), &text));
		REQUIRE(slice_equal(buf_slice(&text), plain));

		/* Cut short, but not so far as to hide that it is wrapped. */
		if (input.p[0] % 4 != 0 && packed.len > cut + 20)
			REQUIRE(!run(slice_head(buf_slice(&packed),
					 packed.len - cut),
				    &text) ||
			    slice_equal(buf_slice(&text), plain));
	}
	buf_free(&packed);
	buf_free(&text);
}

FUZZ_TARGET("\x02\x05#! rnews 5\na: b\n\n#! rnews 3\na:\n",
    "\xb7\x20Path: x\n\nText\n", "#! c7unbatch\nzz(1+&a1+&>",
    "#! cunbatch\n\x1f\x9d\x90", "#! gunbatch\n\x1f\x8b\x08")
