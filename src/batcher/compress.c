/* compress.c - compressing a batch. */
#include <zlib.h>

#include "batcher.h"
#include "news/base/child.h"

#define GZIP_ONLY (16 + MAX_WBITS)
/* On news, half as fast again as gzip(1) with its 6, and under 1% larger. */
#define GZIP_LEVEL 5
#define OUTPUT_SIZE (128 * KIB)

/* compress(1) fails when it saves nothing, unless forced. */
static const char *const helpers[][4] = {
	[COMPRESSION_COMPRESS] = { "compress", "-c", "-f" },
	[COMPRESSION_BZIP2] = { "bzip2", "-c" },
	[COMPRESSION_XZ] = { "xz", "-c", "--lzma2=dict=2MiB" },
	[COMPRESSION_ZSTD] = { "zstd", "-c", "-q" },
};

/* Compress one piece; an empty one ends the stream. */
static int
deflate_piece(z_stream *z, struct slice piece, struct buf *out,
    const struct file *to, struct error *err)
{
	z->next_in = (Bytef *)piece.p;
	z->avail_in = (uInt)piece.len;
	do {
		z->next_out = (Bytef *)buf_reserve(out, OUTPUT_SIZE);
		z->avail_out = OUTPUT_SIZE;
		if (deflate(z, piece.len > 0 ? Z_NO_FLUSH : Z_FINISH) ==
		    Z_STREAM_ERROR)
			return error_set(err, ERROR_SYSTEM, "zlib failed");
		out->len = OUTPUT_SIZE - z->avail_out;
		if (file_drain(to, out, 0, err) == -1)
			return -1;
	} while (z->avail_out == 0);
	return 0;
}

static int
gzip(const struct file *from, const struct file *to, struct error *err)
{
	uint64_t most = STREAM_NO_END;
	struct buf out = { 0 };
	struct slice piece;
	struct stream in;
	z_stream z = { 0 };
	int more;

	if (deflateInit2(&z, GZIP_LEVEL, Z_DEFLATED, GZIP_ONLY, 8,
		Z_DEFAULT_STRATEGY) != Z_OK)
		error_fatal("out of memory");
	stream_from_range(&in, from, 0, STREAM_NO_END);
	do {
		more = stream_piece(&in, &most, &piece, err);
		if (more != -1 && deflate_piece(&z, piece, &out, to, err) == -1)
			more = -1;
	} while (more == 1);
	(void)deflateEnd(&z);
	stream_free(&in);
	buf_free(&out);
	return more;
}

static int
run_helper(const struct target *t, const struct file *from,
    const struct file *to, struct error *err)
{
	if (file_seek(from, 0, err) == -1)
		return -1;
	return child_run(&(struct command){ .argv =
						helpers[t->parms->compression],
			     .path = t->site->conf.path,
			     .timeout = t->site->conf.timeout,
			     .in = from,
			     .out = to },
	    NULL, err);
}

int
compress_batch(const struct target *t, struct batch *batch, struct error *err)
{
	const struct slice label = slice_of(t->parms->label);
	struct file plain = batch->file;
	int result;

	batch->tally.compressed = batch->tally.bytes;
	if (batch->tally.articles == 0 ||
	    t->parms->compression == COMPRESSION_NONE)
		return 0;
	if (batch_scratch(t, &batch->file, batch->tally.bytes, err) == -1 ||
	    file_write(&batch->file, label, err) == -1)
		result = -1;
	else if (t->parms->compression == COMPRESSION_GZIP)
		result = gzip(&plain, &batch->file, err);
	else
		result = run_helper(t, &plain, &batch->file, err);
	file_drop(&plain);
	if (result == -1 ||
	    file_size(&batch->file, &batch->tally.compressed, err) == -1)
		return -1;
	if (batch->tally.compressed <= label.len)
		return error_set(err, ERROR_SYSTEM,
		    "the compressor wrote nothing");
	return 0;
}
