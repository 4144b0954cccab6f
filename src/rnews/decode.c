/* decode.c - one layer of compression or coding, undone as a stream. */
#include "decode.h"

#include <inttypes.h>
#include <stdio.h>

#include "news/base/stop.h"

#define GZIP_ONLY (16 + MAX_WBITS)

/*
 * End the stream.  Output is trusted if it was checked, or if `trust' says so.
 */
static ssize_t
damaged(struct decoder *d, bool trust, const char *what, const char *detail)
{
	(void)snprintf(d->fault, sizeof d->fault, "%s%.200s", what, detail);
	if (trust)
		d->sound = d->produced;
	return 0;
}

/* Tapes pad with NULs and editors with newlines; anything else must be gzip. */
static int
find_member(struct decoder *d, struct error *err)
{
	struct slice view;

	do {
		if (stream_fill(&d->input, 1, err) == -1)
			return -1;
		view = stream_view(&d->input);
		d->in_member =
		    view.len > 0 && view.p[0] != '\0' && !is_blank(view.p[0]);
		stream_skip(&d->input, view.len > 0 && !d->in_member);
	} while (view.len > 0 && !d->in_member);
	return 0;
}

/* Inflate what input there is.  Returns zlib's code. */
static int
inflate_some(struct decoder *d)
{
	const struct slice view = stream_view(&d->input);
	const uInt room = d->zlib.avail_out;
	int code;

	d->zlib.next_in = (Bytef *)view.p;
	d->zlib.avail_in = (uInt)view.len;
	code = inflate(&d->zlib, Z_NO_FLUSH);
	stream_skip(&d->input, view.len - d->zlib.avail_in);
	d->produced += room - d->zlib.avail_out;
	if (code == Z_MEM_ERROR)
		error_fatal("out of memory");
	if (code != Z_STREAM_END)
		return code;
	/* Its CRC was right. */
	d->sound = d->produced;
	d->in_member = false;
	return inflateReset(&d->zlib);
}

static ssize_t
read_gzip(struct decoder *d, char *to, size_t room, struct error *err)
{
	const uint64_t before = d->produced;

	d->zlib.next_out = (Bytef *)to;
	d->zlib.avail_out = (uInt)room;
	while (d->produced == before) {
		int code;

		if (!d->in_member && find_member(d, err) == -1)
			return -1;
		if (!d->in_member)
			break;
		if (stream_fill(&d->input, 1, err) == -1)
			return -1;
		if ((code = inflate_some(d)) == Z_OK)
			continue;
		if (code == Z_BUF_ERROR)
			(void)damaged(d, true, "the gzip data is cut short",
			    "");
		else
			(void)damaged(d, false, "the gzip data is corrupt: ",
			    d->zlib.msg != NULL ? d->zlib.msg : "no reason");
		break;
	}
	return (ssize_t)(d->produced - before);
}

static ssize_t
read_7bit(struct decoder *d, char *to, size_t room, struct error *err)
{
	struct slice piece;
	bool valid = true;
	int more = 1;

	while (d->decoded.len == 0 && valid && more == 1) {
		uint64_t most = room;

		if ((more = stream_piece(&d->input, &most, &piece, err)) == -1)
			return -1;
		valid = c7_decode(&d->c7, piece, &d->decoded);
	}
	piece = slice_head(buf_slice(&d->decoded), room);
	if (piece.len > 0) {
		memcpy(to, piece.p, piece.len);
		d->decoded.len -= piece.len;
		memmove(d->decoded.p, piece.p + piece.len, d->decoded.len);
	}
	d->produced += piece.len;
	d->sound = d->produced;
	if (!valid)
		(void)damaged(d, true, "the 7-bit code is broken", "");
	else if (more == 0 && !d->c7.ended)
		(void)damaged(d, true, "the 7-bit code is cut short", "");
	return (ssize_t)piece.len;
}

static ssize_t
read_helper(struct decoder *d, char *to, size_t room, struct error *err)
{
	const ssize_t n = unpacker_read(&d->helper, to, room, err);
	const enum unpacked how = d->helper.outcome;

	d->produced += n > 0 ? (uint64_t)n : 0;
	if (n != 0)
		return n;
	if (how != UNPACKED_WHOLE)
		return damaged(d, how != UNPACKED_CORRUPT, "", err->text);
	d->sound = d->produced;
	return 0;
}

static ssize_t
read_decoded(struct stream *s, char *to, size_t room, struct error *err)
{
	struct decoder *d = s->source;
	ssize_t n;

	if (room > MIB)
		room = MIB;
	if (stop_check(err) == -1)
		return -1;
	if (d->fault[0] != '\0')
		n = 0;
	else if (d->compression == COMPRESSION_GZIP)
		n = read_gzip(d, to, room, err);
	else if (d->compression == COMPRESSION_7BIT)
		n = read_7bit(d, to, room, err);
	else
		n = read_helper(d, to, room, err);
	if (n == 0 && s->end != STREAM_NO_END)
		return error_set(err, ERROR_SYSTEM,
		    "unpacking gave %" PRIu64 " bytes, and before %" PRIu64,
		    d->produced, s->end);
	return n;
}

int
decoder_open(struct decoder *d, struct stream *output,
    enum compression compression, const struct file *f, uint64_t offset,
    const struct conf *conf, struct error *err)
{
	*d = (struct decoder){ .compression = compression };
	*output = (struct stream){
		.read = read_decoded, .source = d, .end = STREAM_NO_END
	};
	stream_from_range(&d->input, f, offset, STREAM_NO_END);
	if (compression == COMPRESSION_GZIP &&
	    inflateInit2(&d->zlib, GZIP_ONLY) != Z_OK)
		error_fatal("out of memory");
	if (compression == COMPRESSION_GZIP || compression == COMPRESSION_7BIT)
		return 0;
	d->helper = (struct unpacker){ .compression = compression,
		.path = conf->path,
		.timeout = conf->timeout,
		.from_stranger = true };
	return unpacker_start(&d->helper, f, offset, err);
}

void
decoder_close(struct decoder *d)
{
	if (d->compression == COMPRESSION_GZIP)
		(void)inflateEnd(&d->zlib);
	child_kill(&d->helper.child);
	stream_free(&d->input);
	buf_free(&d->decoded);
	d->compression = COMPRESSION_NONE;
}
