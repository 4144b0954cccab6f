/* stream.c - buffered reading with look-ahead. */
#include "news/base/stream.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "news/base/mem.h"
#include "news/base/stop.h"

#define READ_SIZE (128 * KIB)
#define LONGEST_LINE (8 * MIB)

/* The offset of the first byte that has not been read. */
static uint64_t
read_offset(const struct stream *s)
{
	return s->offset + stream_view(s).len;
}

static ssize_t
read_range(struct stream *s, char *to, size_t room, struct error *err)
{
	return file_read_at(s->file, to, room, read_offset(s), err);
}

static ssize_t
read_pipe(struct stream *s, char *to, size_t room, struct error *err)
{
	for (;;) {
		struct pollfd input = { .fd = s->file->fd, .events = POLLIN };
		int ready;
		ssize_t n;

		if (stop_check(err) == -1 ||
		    (s->tick != NULL && s->tick(s->tick_context, err) == -1))
			return -1;
		if ((ready = poll(&input, 1, 100)) == 0)
			continue;
		if (ready > 0 && (n = read(input.fd, to, room)) != -1)
			return n;
		if (errno != EINTR && errno != EAGAIN)
			return error_sys(err, "read %s", s->file->path);
	}
}

void
stream_from_range(struct stream *s, const struct file *f, uint64_t from,
    uint64_t to)
{
	*s = (struct stream){
		.read = read_range, .file = f, .offset = from, .end = to
	};
}

void
stream_from_pipe(struct stream *s, const struct file *f)
{
	*s = (struct stream){
		.read = read_pipe, .file = f, .end = STREAM_NO_END
	};
}

void
stream_free(struct stream *s)
{
	buf_free(&s->data);
	s->used = 0;
}

int
stream_fill(struct stream *s, size_t want, struct error *err)
{
	struct slice view = stream_view(s);

	if (view.len >= want || s->ended)
		return 0;
	if (s->used > 0)
		memmove(s->data.p, view.p, view.len);
	s->data.len = view.len;
	s->used = 0;
	while (s->data.len < want && !s->ended) {
		uint64_t at = read_offset(s);
		size_t room = want - s->data.len;
		ssize_t n = 0;

		if (room < READ_SIZE)
			room = READ_SIZE;
		if (at < s->end) {
			if (room > s->end - at)
				room = (size_t)(s->end - at);
			n = s->read(s, buf_reserve(&s->data, room), room, err);
		}
		if (n == -1)
			return -1;
		s->data.len += (size_t)n;
		s->ended = n == 0;
	}
	return 0;
}

int
stream_fill_line(struct stream *s, size_t from, size_t want, struct error *err)
{
	for (;;) {
		const struct slice view = stream_view(s);

		if (s->ended || view.len >= want ||
		    slice_has(slice_from(view, from), '\n'))
			return 0;
		if (from < view.len)
			from = view.len;
		if (stream_fill(s, from + 1, err) == -1)
			return -1;
	}
}

bool
stream_is_silent(const struct stream *s, int millis)
{
	return s->read == read_pipe &&
	    poll(&(struct pollfd){ .fd = s->file->fd, .events = POLLIN }, 1,
		millis) == 0;
}

int
stream_line(struct stream *s, struct slice *line, struct error *err)
{
	struct slice view = stream_view(s);
	size_t len = slice_find(view, '\n');

	while (len == view.len && len < LONGEST_LINE && !s->ended) {
		if (stream_fill(s, len + 1, err) == -1)
			return -1;
		view = stream_view(s);
		len += slice_find(slice_from(view, len), '\n');
	}
	*line = slice_head(view, len + 1);
	stream_skip(s, line->len);
	return line->len > 0;
}

int
stream_piece(struct stream *s, uint64_t *most, struct slice *piece,
    struct error *err)
{
	if (*most > 0 && stream_fill(s, 1, err) == -1)
		return -1;
	*piece = stream_view(s);
	if (piece->len > *most)
		piece->len = (size_t)*most;
	stream_skip(s, piece->len);
	*most -= piece->len;
	return piece->len > 0;
}

int
stream_copy(struct stream *s, const struct file *to, uint64_t most,
    struct error *err)
{
	struct slice piece;
	int result;

	while ((result = stream_piece(s, &most, &piece, err)) == 1)
		if (file_write(to, piece, err) == -1)
			return -1;
	return result;
}

int
file_each_line(const struct dir *d, const char *name,
    int (*visit)(void *context, struct slice line, struct error *err),
    void *context, struct error *err)
{
	struct file f;
	struct stream s;
	struct slice line;
	int result = file_open_optional(&f, d, name, O_RDONLY, err);

	if (result != 0)
		return result;
	stream_from_range(&s, &f, 0, STREAM_NO_END);
	while (result != -1 && (result = stream_line(&s, &line, err)) == 1)
		result = visit(context, line, err);
	stream_free(&s);
	file_drop(&f);
	return result;
}
