/* buf.c - text that grows. */
#include "news/base/buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "news/base/mem.h"

#define MOST_DIGITS ((size_t)20)

void
buf_grow(struct buf *b, size_t n)
{
	if (n > SIZE_MAX / 2 || b->len > SIZE_MAX / 4)
		error_fatal("out of memory");
	b->room = 2 * b->len + n + 32;
	b->p = mem_resize(b->p, b->room, 1);
}

char *
buf_string(struct buf *b)
{
	*buf_reserve(b, 1) = '\0';
	return b->p;
}

void
buf_free(struct buf *b)
{
	free(b->p);
	*b = (struct buf){ 0 };
}

void
buf_add_number(struct buf *b, uint64_t n)
{
	static const char pairs[] = "0001020304050607080910111213141516171819"
				    "2021222324252627282930313233343536373839"
				    "4041424344454647484950515253545556575859"
				    "6061626364656667686970717273747576777879"
				    "8081828384858687888990919293949596979899";
	/* A copy of fixed length is quickest, so there is room to overrun. */
	char text[2 * MOST_DIGITS] = { 0 };
	size_t start = MOST_DIGITS;

	for (; n >= 100; n /= 100)
		memcpy(text + (start -= 2), pairs + n % 100 * 2, 2);
	memcpy(text + start - 2, pairs + n * 2, 2);
	start -= n >= 10 ? 2 : 1;
	memcpy(buf_reserve(b, MOST_DIGITS), text + start, MOST_DIGITS);
	b->len += MOST_DIGITS - start;
}

void
buf_vprintf(struct buf *b, const char *format, va_list args)
{
	char line[256]; /* most text fits, and is then formatted only once */
	va_list again;
	int len;

	va_copy(again, args);
	len = vsnprintf(line, sizeof line, format, args);
	if (len < 0)
		error_fatal("text too long to format");
	if ((size_t)len < sizeof line)
		memcpy(buf_reserve(b, (size_t)len + 1), line, (size_t)len + 1);
	else
		(void)vsnprintf(buf_reserve(b, (size_t)len + 1),
		    (size_t)len + 1, format, again);
	va_end(again);
	b->len += (size_t)len;
}

void
buf_printf(struct buf *b, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_vprintf(b, format, args);
	va_end(args);
}

/* The length of the printable character that starts s, or 0. */
static inline size_t
printable_length(struct slice s)
{
	static const uint32_t least[] = { 0, 0, 0xa0, 0x800, 0x10000 };
	uint32_t code = (unsigned char)s.p[0];
	size_t len;

	if (code < 0x80)
		return is_control(s.p[0]) ? 0 : 1;
	len = code >= 0xf0 ? 4 : code >= 0xe0 ? 3 : 2;
	if (code < 0xc2 || code > 0xf4 || len > s.len)
		return 0;
	code &= 0x7fU >> len;
	for (size_t i = 1; i < len; i++) {
		if ((s.p[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | ((unsigned char)s.p[i] & 0x3fU);
	}
	if (code < least[len] || code > 0x10ffff)
		return 0;
	return code >= 0xd800 && code <= 0xdfff ? 0 : len;
}

void
buf_add_json(struct buf *b, struct slice s)
{
	struct buf safe = { 0 };

	buf_add_printable(&safe, s);
	buf_add_char(b, '"');
	for (size_t i = 0; i < safe.len; i++) {
		if (safe.p[i] == '"' || safe.p[i] == '\\')
			buf_add_char(b, '\\');
		buf_add_char(b, safe.p[i]);
	}
	buf_add_char(b, '"');
	buf_free(&safe);
}

bool
is_utf8(struct slice s)
{
	while (s.len > 0) {
		size_t len = is_control(s.p[0]) ? 1 : printable_length(s);

		/* The control characters from U+0080 to U+009F. */
		if (s.len > 1 && s.p[0] == '\xc2' && (s.p[1] & 0xe0) == 0x80)
			len = 2;
		if (len == 0)
			return false;
		s = slice_from(s, len);
	}
	return true;
}

void
buf_add_printable(struct buf *b, struct slice s)
{
	if (slice_is_plain(s)) {
		buf_add(b, s);
		return;
	}
	while (s.len > 0) {
		size_t good = 0, len;

		while (good < s.len &&
		    (len = printable_length(slice_from(s, good))) > 0)
			good += len;
		buf_add(b, slice_head(s, good));
		if (good < s.len)
			buf_printf(b, "\\x%02x", (unsigned char)s.p[good]);
		s = slice_from(s, good + 1);
	}
}
