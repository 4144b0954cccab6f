/*
 * source.c - reading a file that is compressed, in UTF-16, or has CRs for LFs.
 */
#include "source.h"

#include <inttypes.h>
#include <unistd.h>

#include "config.h"
#include "news/format/batch.h"

static ssize_t
read_unpacked(struct stream *stream, char *to, size_t room, struct error *err)
{
	struct source *s = stream->source;
	const ssize_t n = unpacker_read(&s->unpacker, to, room, err);
	const enum unpacked how = s->unpacker.outcome;

	if (n > 0 && stream->offset > s->most)
		return error_set(err, ERROR_DATA, UNPACKS_TOO_MUCH);
	return how == UNPACKED_CUT_SHORT || how == UNPACKED_CORRUPT ? -1 : n;
}

static int
start_unpacker(struct source *s, const struct file *f, uint64_t offset,
    struct error *err)
{
	stream_free(&s->stream);
	s->stream = (struct stream){
		.read = read_unpacked, .source = s, .end = STREAM_NO_END
	};
	return unpacker_start(&s->unpacker, f, offset, err);
}

/*
 * The check sum comes last, and an article taken from corrupt data would block
 * a good copy.  So go through to the end before the real reading.
 */
static int
check_and_unpack(struct source *s, const struct file *f, struct error *err)
{
	const uint64_t offset = s->stream.offset;
	uint64_t most = STREAM_NO_END;
	struct slice piece;
	struct stat st;

	if (file_stat(f, &st, err) == -1)
		return -1;
	s->most = most_unpacked((uint64_t)st.st_size);
	if (start_unpacker(s, f, offset, err) == -1)
		return -1;
	while (stream_piece(&s->stream, &most, &piece, err) == 1)
		continue;
	if (s->unpacker.outcome == UNPACKED_CORRUPT)
		return error_wrap(err,
		    "nothing is taken, since it may be garbled");
	return s->unpacker.outcome == UNPACKED_TROUBLE ?
	    -1 :
	    start_unpacker(s, f, offset, err);
}

int
source_open(struct source *s, const struct file *f, struct error *err)
{
	const off_t start = lseek(f->fd, 0, SEEK_CUR); /* -1 for a pipe */
	struct envelope envelope;

	*s = (struct source){ 0 };
	if (start == -1)
		stream_from_pipe(&s->stream, f);
	else
		stream_from_range(&s->stream, f, (uint64_t)start,
		    STREAM_NO_END);
	if (stream_fill(&s->stream, 2 * BATCH_LINE_MAX, err) == -1)
		return -1;
	if (!batch_envelope(stream_view(&s->stream), &envelope))
		return 0;
	stream_skip(&s->stream, envelope.label_len);
	if (envelope.compression == COMPRESSION_NONE)
		return 0;
	if (envelope.compression == COMPRESSION_7BIT)
		return error_set(err, ERROR_DATA,
		    "a batch in the 7-bit code; give it to `rnews -i'");
	if (start == -1)
		return error_set(err, ERROR_DATA,
		    "compressed data on a pipe; name the file, or use `%s -dc'",
		    unpacker_name(envelope.compression));
	s->unpacker = (struct unpacker){ .compression = envelope.compression,
		.path = NEWS_HELPER_PATH,
		.timeout = HELPER_TIMEOUT };
	return check_and_unpack(s, f, err);
}

void
source_close(struct source *s)
{
	child_kill(&s->unpacker.child);
	stream_free(&s->stream);
}

/* Within this much, any file of articles has ended a line or two. */
#define SAMPLE 512
#define LONGEST_CHARACTER 4

static ssize_t
read_utf16(struct stream *s, char *to, size_t room, struct error *err)
{
	const struct recoder *r = s->source;
	size_t len, unread, left = room;
	char *from;

	if (stream_fill(r->raw, LONGEST_CHARACTER, err) == -1)
		return -1;
	if ((unread = len = stream_view(r->raw).len) == 0)
		return 0;
	from = r->raw->data.p + r->raw->used;
	if (iconv(r->utf16, &from, &unread, &to, &left) == (size_t)-1 &&
	    left == room)
		return error_set(err, ERROR_DATA, "bad UTF-16 at byte %" PRIu64,
		    r->raw->offset);
	stream_skip(r->raw, len - unread);
	return (ssize_t)(room - left);
}

static ssize_t
read_with_lfs(struct stream *s, char *to, size_t room, struct error *err)
{
	struct stream *from = s->source;
	struct slice view;
	size_t n = 0, used = 0;

	if (stream_fill(from, strlen("\r\n"), err) == -1)
		return -1;
	view = stream_view(from);
	/* Leave the last byte until we know whether an LF comes after it. */
	while (n < room && used + !from->ended < view.len) {
		const char c = view.p[used++];

		to[n++] = (char)(c == '\r' ? '\n' : c);
		if (c == '\r' && used < view.len && view.p[used] == '\n')
			used++;
	}
	stream_skip(from, used);
	return (ssize_t)n;
}

int
recoder_open(struct recoder *r, struct stream *raw, struct error *err)
{
	struct slice start;
	bool little;

	*r = (struct recoder){ .text = raw, .raw = raw };
	if (stream_fill(raw, SAMPLE, err) == -1)
		return -1;
	little = slice_starts(stream_view(raw), "\377\376");
	if (little || slice_starts(stream_view(raw), "\376\377")) {
		r->utf16 =
		    iconv_open("UTF-8", little ? "UTF-16LE" : "UTF-16BE");
		if ((intptr_t)r->utf16 == -1)
			return error_sys(err, "convert from UTF-16");
		r->decoded = (struct stream){
			.read = read_utf16, .source = r, .end = STREAM_NO_END
		};
		r->text = &r->decoded;
		if (stream_fill(r->text, SAMPLE, err) == -1)
			return -1;
	}
	start = slice_head(stream_view(r->text), SAMPLE);
	if (!slice_has(start, '\n') && slice_has(slice_trim(start), '\r')) {
		r->mended = (struct stream){ .read = read_with_lfs,
			.source = r->text,
			.end = STREAM_NO_END };
		r->text = &r->mended;
	}
	return 0;
}

void
recoder_close(struct recoder *r)
{
	if (r->decoded.read != NULL)
		(void)iconv_close(r->utf16);
	stream_free(&r->decoded);
	stream_free(&r->mended);
}
