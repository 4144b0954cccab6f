/* deflation.c - the two raw DEFLATE streams of RFC 8054. */
#include "deflation.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#include "news/base/mem.h"

#define RAW_WINDOW (-15)
#define PIECE (64 * KIB)

struct deflation {
	z_stream deflater, inflater;
	struct buf given;
	size_t used;
};

struct deflation *
deflation_open(void)
{
	struct deflation *d = mem_alloc(1, sizeof *d);

	/* On news, level 6 saves another twentieth, at half the speed. */
	if (deflateInit2(&d->deflater, Z_BEST_SPEED, Z_DEFLATED, RAW_WINDOW, 8,
		Z_DEFAULT_STRATEGY) != Z_OK ||
	    inflateInit2(&d->inflater, RAW_WINDOW) != Z_OK)
		error_fatal("out of memory");
	return d;
}

void
deflation_close(struct deflation *d)
{
	if (d == NULL)
		return;
	(void)deflateEnd(&d->deflater);
	(void)inflateEnd(&d->inflater);
	buf_free(&d->given);
	free(d);
}

void
deflation_compress(struct deflation *d, struct slice text, struct buf *to)
{
	z_stream *z = &d->deflater;

	while (text.len > 0) {
		z->next_in = (const Bytef *)text.p;
		z->avail_in = (uInt)slice_head(text, MIB).len;
		text = slice_from(text, MIB);
		do {
			z->next_out = (Bytef *)buf_reserve(to, PIECE);
			z->avail_out = PIECE;
			/* With a sound stream and room, it cannot fail. */
			(void)deflate(z, Z_SYNC_FLUSH);
			to->len += PIECE - z->avail_out;
		} while (z->avail_out == 0);
	}
}

void
deflation_give(struct deflation *d, struct slice compressed)
{
	if (d->used == d->given.len)
		d->used = d->given.len = 0;
	buf_add(&d->given, compressed);
}

ssize_t
deflation_unpack(struct deflation *d, char *to, size_t room, struct error *err)
{
	const struct slice compressed =
	    slice_from(buf_slice(&d->given), d->used);
	z_stream *z = &d->inflater;
	int result;

	z->next_in = (const Bytef *)compressed.p;
	z->avail_in = (uInt)compressed.len;
	z->next_out = (Bytef *)to;
	z->avail_out = (uInt)room;
	result = inflate(z, Z_SYNC_FLUSH);
	d->used += compressed.len - z->avail_in;
	if (z->avail_out < room)
		return (ssize_t)(room - z->avail_out);
	if (result == Z_OK || result == Z_BUF_ERROR ||
	    (result == Z_STREAM_END && z->avail_in == 0))
		return 0;
	return error_set(err, ERROR_DATA, "bad compressed data: %s",
	    z->msg != NULL ? z->msg : "more follows its end");
}
