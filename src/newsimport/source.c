/* source.c - reading a file that may be compressed. */
#include "source.h"

#include <unistd.h>

#include "config.h"
#include "news/format/batch.h"

static const char *const unpackers[] = {
	[PACKING_GZIP] = "gzip",
	[PACKING_COMPRESS] = "gzip",
	[PACKING_BZIP2] = "bzip2",
	[PACKING_XZ] = "xz",
	[PACKING_ZSTD] = "zstd",
};

static ssize_t
read_unpacked(struct stream *stream, char *to, size_t room, struct error *err)
{
	struct child *unpacker = stream->source;
	const ssize_t n = child_read(unpacker, to, room, err);

	if (n != 0 || child_wait(unpacker, err) == 0)
		return n;
	if (unpacker->exit_code > 0)
		err->kind = ERROR_DATA;
	return -1;
}

/* Read f through a program, from `offset' on. */
static int
start_unpacker(struct source *s, const struct file *f, const char *program,
    uint64_t offset, struct error *err)
{
	const char *const argv[] = { program, "-dc", NULL };
	const struct command command = { .argv = argv,
		.path = NEWS_HELPER_PATH,
		.in = f,
		.pipe_out = true };

	stream_free(&s->stream);
	s->stream = (struct stream){ .read = read_unpacked,
		.source = &s->unpacker,
		.end = STREAM_NO_END };
	if (file_seek(f, offset, err) == -1)
		return -1;
	return child_start(&s->unpacker, &command, err);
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
	if (envelope.packing == PACKING_NONE)
		return 0;
	if (envelope.packing == PACKING_7BIT)
		return error_set(err, ERROR_DATA,
		    "a batch in the 7-bit code; give it to `rnews -i'");
	if (start == -1)
		return error_set(err, ERROR_DATA,
		    "compressed data on a pipe; name the file, or use `%s -dc'",
		    unpackers[envelope.packing]);
	return start_unpacker(s, f, unpackers[envelope.packing],
	    s->stream.offset, err);
}

void
source_close(struct source *s)
{
	child_kill(&s->unpacker);
	stream_free(&s->stream);
}
