/* md5.c - MD5, as RFC 1321 defines it. */
#include "news/base/md5.h"

#define BLOCK 64

/* Entry i is the whole part of 2^32 * |sin(i + 1)|. */
static const uint32_t sines[BLOCK] = { 0xd76aa478, 0xe8c7b756, 0x242070db,
	0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501, 0x698098d8,
	0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e,
	0x49b40821, 0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d,
	0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6, 0xc33707d6, 0xf4d50d87,
	0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942,
	0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60,
	0xbebfbc70, 0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039,
	0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244, 0x432aff97, 0xab9423a7,
	0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1, 0x6fa87e4f,
	0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb,
	0xeb86d391 };

static void
mix(uint32_t state[4], const uint32_t words[16])
{
	static const unsigned shifts[4][4] = { { 7, 12, 17, 22 },
		{ 5, 9, 14, 20 }, { 4, 11, 16, 23 }, { 6, 10, 15, 21 } };
	static const unsigned first[4] = { 0, 1, 5, 0 },
			      step[4] = { 1, 5, 3, 7 };
	uint32_t a = state[0], b = state[1], c = state[2], d = state[3];

	for (unsigned i = 0; i < BLOCK; i++) {
		const unsigned round = i / 16, shift = shifts[round][i % 4];
		const uint32_t f[4] = { (b & c) | (~b & d), (b & d) | (c & ~d),
			b ^ c ^ d, c ^ (b | ~d) };
		const uint32_t sum = a + f[round] + sines[i] +
		    words[(first[round] + step[round] * i) % 16];

		a = d;
		d = c;
		c = b;
		b += sum << shift | sum >> (32 - shift);
	}
	state[0] += a;
	state[1] += b;
	state[2] += c;
	state[3] += d;
}

/* A byte of the data as padded to `size': a one bit, zeros, then its length. */
static uint32_t
padded_byte(struct slice data, size_t size, size_t at)
{
	if (at < data.len)
		return (unsigned char)data.p[at];
	if (at >= size - 8)
		return (uint8_t)((uint64_t)data.len * 8 >> at % 8 * 8);
	return at == data.len ? 0x80 : 0;
}

struct md5
md5_of(struct slice data)
{
	const size_t size = ((data.len + 8) / BLOCK + 1) * BLOCK;
	uint32_t state[4] = { 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476 };
	struct md5 hash;

	for (size_t at = 0; at < size; at += BLOCK) {
		uint32_t words[16] = { 0 };

		for (size_t i = 0; i < BLOCK; i++)
			words[i / 4] |= padded_byte(data, size, at + i)
			    << i % 4 * 8;
		mix(state, words);
	}
	for (size_t i = 0; i < MD5_SIZE; i++)
		hash.bytes[i] = (uint8_t)(state[i / 4] >> i % 4 * 8);
	return hash;
}

void
md5_add_hex(struct buf *b, struct slice data)
{
	const struct md5 sum = md5_of(data);

	for (size_t i = 0; i < MD5_SIZE; i++)
		buf_printf(b, "%02x", (unsigned)sum.bytes[i]);
}
