/* bgzf.c - blocked gzip. */
#include "news/format/bgzf.h"

#define ZLIB_CONST
#include <zlib.h>

#include "news/base/error.h"

#define BLOCK_MAX 65536
/* After HEADER comes the block's length less one; at the end, CRC and size. */
#define HEADER "\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0"
#define HEADER_SIZE (sizeof HEADER - 1 + 2)
#define TRAILER_SIZE 8
#define RAW_DEFLATE (-15)

static const struct slice header = { HEADER, sizeof HEADER - 1 };

static void
add_little_endian(struct buf *b, uLong n, size_t bytes)
{
	for (; bytes > 0; bytes--, n >>= 8)
		buf_add_char(b, (char)(n & 0xff));
}

static void
add_trailer(struct buf *b, struct slice text)
{
	add_little_endian(b, crc32(0, (const Bytef *)text.p, (uInt)text.len),
	    4);
	add_little_endian(b, text.len, 4);
}

static void
add_block(struct buf *b, struct slice text)
{
	z_stream z = { .next_in = (const Bytef *)text.p,
		.avail_in = (uInt)text.len,
		.next_out = (Bytef *)buf_reserve(b, BLOCK_MAX) + HEADER_SIZE,
		.avail_out = BLOCK_MAX - HEADER_SIZE - TRAILER_SIZE };

	if (deflateInit2(&z, Z_DEFAULT_COMPRESSION, Z_DEFLATED, RAW_DEFLATE, 8,
		Z_DEFAULT_STRATEGY) != Z_OK ||
	    deflate(&z, Z_FINISH) != Z_STREAM_END || deflateEnd(&z) != Z_OK)
		error_fatal("zlib could not compress a block");
	buf_add(b, header);
	add_little_endian(b, HEADER_SIZE + z.total_out + TRAILER_SIZE - 1, 2);
	b->len += z.total_out;
	add_trailer(b, text);
}

void
bgzf_add(struct buf *b, struct slice text)
{
	for (; text.len > 0; text = slice_from(text, BGZF_TEXT_MAX))
		add_block(b, slice_head(text, BGZF_TEXT_MAX));
}

void
bgzf_add_end(struct buf *b)
{
	add_block(b, slice_of(""));
}

static bool
starts_block(struct slice text)
{
	return text.len > HEADER_SIZE &&
	    slice_equal(slice_head(text, header.len), header);
}

static size_t
find_block(struct slice text, size_t from)
{
	while (from < text.len && !starts_block(slice_from(text, from)))
		from += 1 + slice_find(slice_from(text, from + 1), HEADER[0]);
	return from;
}

static size_t
stated_length(struct slice block)
{
	const unsigned char *length =
	    (const unsigned char *)block.p + header.len;

	return (size_t)length[0] + ((size_t)length[1] << 8) + 1;
}

bool
bgzf_next(struct slice *rest, struct slice *block)
{
	size_t len;

	*rest = slice_from(*rest, find_block(*rest, 0));
	if (rest->len == 0)
		return false;
	len = stated_length(*rest);
	/* A damaged length must not take the next block with it. */
	if (len <= HEADER_SIZE ||
	    (len != rest->len && !starts_block(slice_from(*rest, len))))
		len = find_block(*rest, HEADER_SIZE);
	*block = slice_head(*rest, len);
	*rest = slice_from(*rest, len);
	return true;
}

bool
bgzf_unpack(struct buf *b, struct slice block, size_t most)
{
	const uInt room = (uInt)(most < BLOCK_MAX ? most : BLOCK_MAX);
	z_stream z = { .next_in = (const Bytef *)block.p + HEADER_SIZE,
		.avail_in = (uInt)(block.len - HEADER_SIZE),
		.next_out = (Bytef *)buf_reserve(b, room),
		.avail_out = room };
	int result = inflateInit2(&z, RAW_DEFLATE);

	if (result != Z_OK || (result = inflate(&z, Z_FINISH)) == Z_MEM_ERROR ||
	    inflateEnd(&z) != Z_OK)
		error_fatal("zlib has no memory");
	b->len += z.total_out;
	return result == Z_STREAM_END;
}

static bool
has_trailer(struct slice block, struct slice text)
{
	struct buf trailer = { 0 };
	bool same;

	add_trailer(&trailer, text);
	same = slice_equal(slice_from(block, block.len - TRAILER_SIZE),
	    buf_slice(&trailer));
	buf_free(&trailer);
	return same;
}

bool
bgzf_unpack_all(struct buf *b, struct slice packed)
{
	struct slice rest = packed, block;
	bool sound = starts_block(packed), ended = false;

	while (bgzf_next(&rest, &block)) {
		const size_t start = b->len;

		sound = bgzf_unpack(b, block, SIZE_MAX) && sound &&
		    block.len == stated_length(block) &&
		    has_trailer(block, slice_from(buf_slice(b), start));
		ended = b->len == start;
	}
	return sound && ended;
}
