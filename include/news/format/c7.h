/*
 * c7.h - the code of "#! c7unbatch", which carried compress(1) over 7-bit
 * lines.
 *
 * Three bytes make four 6-bit values, and thirteen values make twelve printable
 * characters.  "zz" starts the last, short block.  The last four values hold
 * the 0-2 bytes left over, and how many they are.
 */
#ifndef NEWS_C7_H
#define NEWS_C7_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

/* Zeroed, a decoder is at the start. */
struct c7 {
	uint8_t block[15]; /* characters, less 32 */
	size_t block_len;
	uint8_t values[4]; /* held back until we know which four are last */
	size_t value_count;
	bool ended; /* the input was whole */
};

/* Decode more input, adding bytes to out.  False if it is not this code. */
bool c7_decode(struct c7 *d, struct slice input, struct buf *out);

#endif
