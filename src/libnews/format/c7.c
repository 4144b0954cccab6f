/* c7.c - the 7-bit code of "#! c7unbatch". */
#include "news/format/c7.h"

#define BASE 91
#define ESCAPE ('z' - ' ') /* two of them make a number that no pair can */
#define BLOCK_VALUES 13
#define BLOCK_CHARS 12
#define TRAILER 3 /* "zz" and the count of values */

/* Add the first `count' of the three bytes in the first four values. */
static void
add_bytes(const struct c7 *d, size_t count, struct buf *out)
{
	const uint8_t *v = d->values;
	const char bytes[] = { (char)(v[0] << 2 | v[1] >> 4),
		(char)(v[1] << 4 | v[2] >> 2), (char)(v[2] << 6 | v[3]) };

	buf_add(out, (struct slice){ bytes, count });
}

static void
add_value(struct c7 *d, unsigned value, struct buf *out)
{
	if (d->value_count == 4) {
		add_bytes(d, 3, out);
		d->value_count = 0;
	}
	d->values[d->value_count++] = (uint8_t)value;
}

/* Each pair of characters holds two values, and one bit of the thirteenth. */
static bool
decode_block(struct c7 *d, const uint8_t *chars, size_t values, struct buf *out)
{
	unsigned thirteenth = 0;

	for (size_t i = 0; i < values && i < BLOCK_CHARS; i += 2) {
		unsigned number = chars[i] * (unsigned)BASE + chars[i + 1];

		if (number >> 13 != 0)
			return false;
		thirteenth = thirteenth << 1 | number >> 12;
		add_value(d, number >> 6 & 63, out);
		if (i + 1 < values)
			add_value(d, number & 63, out);
	}
	if (values == BLOCK_VALUES)
		add_value(d, thirteenth, out);
	d->block_len = 0;
	return true;
}

/* Decode the block that starts with "zz", once it is all there. */
static bool
decode_last_block(struct c7 *d, struct buf *out)
{
	const size_t values = d->block[2];

	if (values > BLOCK_VALUES)
		return false;
	if (d->block_len - TRAILER <
	    (values == BLOCK_VALUES ? BLOCK_CHARS : values + values % 2))
		return true;
	if (!decode_block(d, d->block + TRAILER, values, out) ||
	    d->value_count != 4 || d->values[3] > 2)
		return false;
	add_bytes(d, d->values[3], out);
	d->ended = true;
	return true;
}

static bool
decode_char(struct c7 *d, char c, struct buf *out)
{
	if (c == '\n' || c == '\r') /* not in the code, but mail adds them */
		return true;
	if (d->ended || c < ' ' || c > 'z')
		return false;
	d->block[d->block_len++] = (uint8_t)(c - ' ');
	if (d->block_len >= TRAILER && d->block[0] == ESCAPE &&
	    d->block[1] == ESCAPE)
		return decode_last_block(d, out);
	return d->block_len < BLOCK_CHARS ||
	    decode_block(d, d->block, BLOCK_VALUES, out);
}

bool
c7_decode(struct c7 *d, struct slice input, struct buf *out)
{
	for (size_t i = 0; i < input.len; i++)
		if (!decode_char(d, input.p[i], out))
			return false;
	return true;
}
