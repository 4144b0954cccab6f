/*
 * stream.h - buffered reading with look-ahead, from a file or a decoder.
 *
 * Slices handed out point into the buffer, and go stale at the next
 * stream_fill() or stream_line().
 */
#ifndef NEWS_STREAM_H
#define NEWS_STREAM_H

#include <sys/types.h>

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"

#define STREAM_NO_END UINT64_MAX

struct stream {
	/* Returns the bytes read, 0 at the end, or -1. */
	ssize_t (*read)(struct stream *s, char *to, size_t room,
	    struct error *err);
	void *source;		 /* for a read function of the caller's */
	const struct file *file; /* for ours */
	/* If set, it is called before each wait, of 0.1 s, on a pipe. */
	int (*tick)(void *context, struct error *err);
	void *tick_context;
	struct buf data;
	size_t used;	 /* of data */
	uint64_t offset; /* of the next unused byte */
	uint64_t end;	 /* nothing is read from this offset on */
	bool ended;	 /* all that is left is in the buffer */
};

/* Read a regular file between two offsets, leaving its position alone. */
void stream_from_range(struct stream *s, const struct file *f, uint64_t from,
    uint64_t to);
/* Read any file or pipe from where it stands.  A stop signal ends a wait. */
void stream_from_pipe(struct stream *s, const struct file *f);
void stream_free(struct stream *s);

/* The bytes that are buffered and not yet used. */
static inline struct slice
stream_view(const struct stream *s)
{
	return slice_from(buf_slice(&s->data), s->used);
}

/* Use up n bytes of the view. */
static inline void
stream_skip(struct stream *s, size_t n)
{
	s->used += n;
	s->offset += n;
}

/* Read until the view holds `want' bytes, or all that is left. */
int stream_fill(struct stream *s, size_t want, struct error *err);
/* The same, but stop early once the view has a newline at or after `from'. */
int stream_fill_line(struct stream *s, size_t from, size_t want,
    struct error *err);
/* Is it a pipe on which nothing more comes within so many milliseconds? */
bool stream_is_silent(const struct stream *s, int millis);
/*
 * Take the next line, with its newline.  Returns 1, 0 at the end, or -1.  The
 * last line may lack the newline, as do the pieces of one that exceeds 8 MB.
 */
int stream_line(struct stream *s, struct slice *line, struct error *err);
/*
 * Take whatever is to hand, up to *most bytes, and lower *most by as much.
 * Returns 1, 0 at the end or when *most is 0, or -1.
 */
int stream_piece(struct stream *s, uint64_t *most, struct slice *piece,
    struct error *err);
/* Write the next `most' bytes, or all that is left, to a file. */
int stream_copy(struct stream *s, const struct file *to, uint64_t most,
    struct error *err);

/*
 * Call visit with each line of a named file, as stream_line() gives it, until
 * it returns -1.  May return FILE_ABSENT.
 */
int file_each_line(const struct dir *d, const char *name,
    int (*visit)(void *context, struct slice line, struct error *err),
    void *context, struct error *err);

#endif
