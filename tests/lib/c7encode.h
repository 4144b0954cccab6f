/* c7encode.h - the 7-bit code's encoder, which only tests need. */
#ifndef TESTS_C7ENCODE_H
#define TESTS_C7ENCODE_H

#include "news/base/buf.h"
#include "news/base/slice.h"

/*
 * The i'th 6-bit value: the data, padded to a group, then the leftover count.
 */
static inline unsigned
c7_value(struct slice data, size_t i)
{
	unsigned value = 0;

	if (i == data.len / 3 * 4 + 3)
		return (unsigned)(data.len % 3);
	for (size_t bit = i * 6; bit < i * 6 + 6; bit++) {
		unsigned byte =
		    bit / 8 < data.len ? (unsigned char)data.p[bit / 8] : 0;

		value = value << 1 | (byte >> (7 - bit % 8) & 1);
	}
	return value;
}

/* Write `count' values, at most 13, from the one numbered `first'. */
static inline void
c7_add_block(struct buf *out, struct slice data, size_t first, size_t count)
{
	unsigned top_bits = count % 2 == 1 ? 32 : 0;

	if (count == 13)
		top_bits = c7_value(data, first + --count);
	for (size_t i = 0; i < count; i += 2) {
		unsigned number = (top_bits >> (5 - i / 2) & 1) << 12 |
		    c7_value(data, first + i) << 6 |
		    c7_value(data, first + i + 1);

		buf_add_char(out, (char)(' ' + number / 91));
		buf_add_char(out, (char)(' ' + number % 91));
	}
}

static inline void
c7_encode(struct buf *out, struct slice data)
{
	const size_t values = data.len / 3 * 4 + 4;
	size_t done = 0;

	for (; values - done > 13; done += 13)
		c7_add_block(out, data, done, 13);
	buf_printf(out, "zz%c", (int)(' ' + values - done));
	c7_add_block(out, data, done, values - done);
}

#endif
