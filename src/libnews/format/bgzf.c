/* bgzf.c - blocked gzip. */
#include "news/format/bgzf.h"

#define ZLIB_CONST
#include <limits.h>
#include <zlib.h>

#include "config.h"
#include "news/base/error.h"

#if NEWS_LIBDEFLATE
#include <libdeflate.h>
#endif

#define BLOCK_MAX 65536
/* After HEADER comes the block's length less one; at the end, CRC and size. */
#define HEADER "\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0"
#define HEADER_SIZE (sizeof HEADER - 1 + 2)
#define TRAILER_SIZE 8
/* Between these lie a time and the like, which mean nothing to a reader. */
#define MAGIC_SIZE 4
#define EXTRA_OFFSET 10
/* zlib's names for deflated data alone, and for a whole gzip member. */
#define RAW_DEFLATE (-15)
#define GZIP_MEMBER (15 + 16)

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
	    memcmp(text.p, header.p, MAGIC_SIZE) == 0 &&
	    memcmp(text.p + EXTRA_OFFSET, header.p + EXTRA_OFFSET,
		header.len - EXTRA_OFFSET) == 0;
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

/* Up to the next block.  A damaged length must not take that one with it. */
static struct slice
first_member(struct slice compressed)
{
	const size_t len =
	    starts_block(compressed) ? stated_length(compressed) : 0;

	if (len > HEADER_SIZE &&
	    (len == compressed.len ||
		starts_block(slice_from(compressed, len))))
		return slice_head(compressed, len);
	return slice_head(compressed, find_block(compressed, 1));
}

bool
bgzf_next(struct slice *rest, struct slice *block)
{
	*rest = slice_from(*rest, find_block(*rest, 0));
	*block = first_member(*rest);
	*rest = slice_from(*rest, block->len);
	return block->len > 0;
}

/* Returns how much of compressed it took, if that came to its proper end; or 0.
 */
static size_t
inflate_some(struct buf *b, struct slice compressed, int form, size_t most)
{
	z_stream z = { .next_in = (const Bytef *)compressed.p,
		.avail_in = (uInt)slice_head(compressed, UINT_MAX).len };
	int result = inflateInit2(&z, form);

	while (result == Z_OK && most > 0) {
		const uInt room = (uInt)(most < BLOCK_MAX ? most : BLOCK_MAX);

		z.next_out = (Bytef *)buf_reserve(b, room);
		z.avail_out = room;
		result = inflate(&z, Z_NO_FLUSH);
		b->len += room - z.avail_out;
		most -= room - z.avail_out;
	}
	if (result == Z_MEM_ERROR || inflateEnd(&z) != Z_OK)
		error_fatal("zlib has no memory");
	return result == Z_STREAM_END ? z.total_in : 0;
}

/* Several times as fast as zlib, but it gives all or nothing. */
static bool
inflate_quickly(struct buf *b, struct slice deflated)
{
	bool done = false;
#if NEWS_LIBDEFLATE
	struct libdeflate_decompressor *d = libdeflate_alloc_decompressor();
	size_t len;

	done = d != NULL &&
	    libdeflate_deflate_decompress(d, deflated.p, deflated.len,
		buf_reserve(b, BLOCK_MAX), BLOCK_MAX,
		&len) == LIBDEFLATE_SUCCESS;
	b->len += done ? len : 0;
	libdeflate_free_decompressor(d);
#else
	(void)b;
	(void)deflated;
#endif
	return done;
}

bool
bgzf_unpack(struct buf *b, struct slice block, size_t most)
{
	const struct slice deflated = slice_from(block, HEADER_SIZE);

	if (most < BLOCK_MAX)
		return inflate_some(b, deflated, RAW_DEFLATE, most) > 0;
	return inflate_quickly(b, deflated) ||
	    inflate_some(b, deflated, RAW_DEFLATE, BLOCK_MAX) > 0;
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

/* Add a block's text if its check holds, whatever its header is. */
static bool
unpack_checked(struct buf *b, struct slice block)
{
	const size_t start = b->len;

	if (bgzf_unpack(b, block, SIZE_MAX) &&
	    has_trailer(block, slice_from(buf_slice(b), start)))
		return true;
	b->len = start;
	return false;
}

/* Take the next member from *rest.  True if gzip would accept it. */
static bool
unpack_member(struct buf *b, struct buf *unread, struct slice *rest)
{
	const struct slice compressed = *rest,
			   member = first_member(compressed);
	const size_t start = b->len;
	size_t used;

	*rest = slice_from(compressed, member.len);
	if (starts_block(member) && unpack_checked(b, member))
		return true;
	if ((used = inflate_some(b, compressed, GZIP_MEMBER, SIZE_MAX)) > 0) {
		*rest = slice_from(compressed, used);
		return true;
	}
	b->len = start;
	if (unpack_checked(b, member))
		return false;
	/* Each record has its own check, so even this much may serve. */
	(void)inflate_some(b, member, GZIP_MEMBER, SIZE_MAX);
	if (b->len == start)
		(void)bgzf_unpack(b, member, SIZE_MAX);
	buf_add(unread, member);
	return false;
}

bool
bgzf_unpack_all(struct buf *b, struct buf *unread, struct slice compressed)
{
	bool sound = true, ended = false;

	while (compressed.len > 0) {
		const bool blocked = starts_block(compressed);
		const size_t start = b->len;

		sound &= unpack_member(b, unread, &compressed);
		ended = !blocked || b->len == start;
	}
	return sound && ended;
}
