/* buf.h - text that grows.  Zeroed, a buf is empty; adding may move it. */
#ifndef NEWS_BUF_H
#define NEWS_BUF_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"

struct buf {
	char *p;
	size_t len; /* may be lowered to drop the end */
	size_t room;
};

static inline struct slice
buf_slice(const struct buf *b)
{
	return (struct slice){ b->p, b->len };
}

/* Copy s to room that has been made for it, and return the end of the copy. */
static inline char *
slice_put(char *to, struct slice s)
{
	return s.len > 0 ? (char *)memcpy(to, s.p, s.len) + s.len : to;
}

/* For buf_reserve(). */
void buf_grow(struct buf *b, size_t n);

/* Make room for n more bytes and return where they go; len is unchanged. */
static inline char *
buf_reserve(struct buf *b, size_t n)
{
	if (b->p == NULL || b->room - b->len < n)
		buf_grow(b, n);
	return b->p + b->len;
}

/* The text with a NUL after it, good until the next change. */
char *buf_string(struct buf *b);
void buf_free(struct buf *b);

static inline void
buf_add(struct buf *b, struct slice s)
{
	if (s.len == 0)
		return;
	memcpy(buf_reserve(b, s.len), s.p, s.len);
	b->len += s.len;
}

static inline void
buf_add_string(struct buf *b, const char *string)
{
	buf_add(b, slice_of(string));
}

static inline void
buf_add_char(struct buf *b, char c)
{
	*buf_reserve(b, 1) = c;
	b->len++;
}

void buf_add_number(struct buf *b, uint64_t n);
void buf_printf(struct buf *b, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(struct buf *b, const char *format, va_list args)
    PRINTF_LIKE(2, 0);

/*
 * Add untrusted text so that it is safe in a log line or on a terminal:
 * control characters, and bytes that are not UTF-8, become \xNN.
 */
void buf_add_printable(struct buf *b, struct slice s);
/* Add that as a string of JSON, with its quotes. */
void buf_add_json(struct buf *b, struct slice s);
bool is_utf8(struct slice s);

#endif
