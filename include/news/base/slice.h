/*
 * slice.h - text as a pointer and a length.
 *
 * A slice owns nothing, may hold any byte and has no NUL after it.  "Blank"
 * means space, tab, CR or LF, and case means ASCII case, in any locale.
 */
#ifndef NEWS_SLICE_H
#define NEWS_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct slice {
	const char *p; /* may be NULL if len is 0 */
	size_t len;
};

/* The two arguments of a "%.*s". */
#define SLICE_ARGS(s) (int)(s).len, (s).p != NULL ? (s).p : ""

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline bool
is_blank(char c)
{
	return (unsigned char)c <= ' ' &&
	    (c == ' ' || c == '\t' || c == '\r' || c == '\n');
}

static inline bool
is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool
is_letter(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool
is_control(char c)
{
	return (unsigned char)c < ' ' || c == 0x7f;
}

static inline char
to_lower(char c)
{
	return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* A hexadecimal digit's value; 16 for any other byte. */
static inline unsigned
hex_digit(char c)
{
	c = to_lower(c);
	if (is_digit(c))
		return (unsigned)(c - '0');
	return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a') + 10 : 16;
}

static inline struct slice
slice_of(const char *string)
{
	return (struct slice){ string, strlen(string) };
}

/* The first n bytes, or all if there are fewer. */
static inline struct slice
slice_head(struct slice s, size_t n)
{
	return (struct slice){ s.p, n < s.len ? n : s.len };
}

/* What slice_head() leaves. */
static inline struct slice
slice_from(struct slice s, size_t n)
{
	if (n > s.len)
		n = s.len;
	return n == 0 ? s : (struct slice){ s.p + n, s.len - n };
}

/* The digits that s starts with, if any. */
static inline struct slice
slice_digits(struct slice s)
{
	size_t len = 0;

	while (len < s.len && is_digit(s.p[len]))
		len++;
	return slice_head(s, len);
}

static inline bool
slice_is_digits(struct slice s)
{
	return s.len > 0 && slice_digits(s).len == s.len;
}

/* The index of the first c, or s.len. */
static inline size_t
slice_find(struct slice s, char c)
{
	const char *at = s.len > 0 ? memchr(s.p, c, s.len) : NULL;

	return at != NULL ? (size_t)(at - s.p) : s.len;
}

static inline bool
slice_has(struct slice s, char c)
{
	return slice_find(s, c) < s.len;
}

/* Take from *rest up to the first sep, or all; the sep is dropped. */
static inline struct slice
slice_cut(struct slice *rest, char sep)
{
	struct slice piece = slice_head(*rest, slice_find(*rest, sep));

	*rest = slice_from(*rest, piece.len + 1);
	return piece;
}

/* Take a line from *rest, with its newline if it has one. */
static inline struct slice
slice_line(struct slice *rest)
{
	struct slice line = slice_head(*rest, slice_find(*rest, '\n') + 1);

	*rest = slice_from(*rest, line.len);
	return line;
}

static inline bool
slice_equal(struct slice a, struct slice b)
{
	return a.len == b.len && (a.len == 0 || memcmp(a.p, b.p, a.len) == 0);
}

static inline bool
slice_is(struct slice s, const char *string)
{
	return slice_equal(s, slice_of(string));
}

static inline bool
slice_starts(struct slice s, const char *prefix)
{
	return slice_is(slice_head(s, strlen(prefix)), prefix);
}

/* If *rest starts with prefix, take that off. */
static inline bool
slice_take(struct slice *rest, const char *prefix)
{
	const bool starts = slice_starts(*rest, prefix);

	*rest = slice_from(*rest, starts ? strlen(prefix) : 0);
	return starts;
}

static inline bool
slice_ends(struct slice s, const char *suffix)
{
	const size_t len = strlen(suffix);

	return s.len >= len && slice_is(slice_from(s, s.len - len), suffix);
}

static inline struct slice
slice_trim_start(struct slice s)
{
	for (; s.len > 0 && is_blank(s.p[0]); s.len--)
		s.p++;
	return s;
}

static inline struct slice
slice_trim_end(struct slice s)
{
	while (s.len > 0 && is_blank(s.p[s.len - 1]))
		s.len--;
	return s;
}

/* s without the blanks at either end. */
static inline struct slice
slice_trim(struct slice s)
{
	return slice_trim_start(slice_trim_end(s));
}

bool slice_equal_nocase(struct slice a, struct slice b);

static inline bool
slice_is_nocase(struct slice s, const char *string)
{
	return s.len == strlen(string) &&
	    slice_equal_nocase(s, slice_of(string));
}

/* Is it one of the words, which have blanks between?  Case does not count. */
bool slice_is_one_of(struct slice word, const char *words);
int slice_compare(struct slice a, struct slice b);
/* Where string, which is not empty, first occurs; or s.len. */
size_t slice_search(struct slice s, const char *string);
/* How many times c occurs. */
size_t slice_count(struct slice s, char c);
/* Is s one or more letters, digits and these other characters? */
bool slice_made_of(struct slice s, const char *others);
/* Copy s, in lower case, to room that has been made for it. */
void slice_put_lower(char *restrict to, struct slice s);
/* Is it all printable ASCII, which includes the space? */
bool slice_is_plain(struct slice s);
bool slice_is_ascii(struct slice s);

/* Take the next blank-separated word from *rest; empty when none is left. */
struct slice slice_word(struct slice *rest);
/* Take the next trimmed, non-empty item of a list; false when none is left. */
bool slice_item(struct slice *rest, char sep, struct slice *item);
/* Read s as digits and nothing else.  False if it is not, or exceeds max. */
bool slice_number(struct slice s, uint64_t max, uint64_t *value);

#endif
