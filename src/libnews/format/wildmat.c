/* wildmat.c - shell-like patterns, matched without recursion. */
#include "news/format/wildmat.h"

#include <stdint.h>

/*
 * Take a character from *s, which is not empty.  The result is its bytes as
 * one number, since UTF-8 sorts as its code points do.
 */
static uint32_t
take_character(struct slice *s)
{
	const uint32_t first = (unsigned char)s->p[0];
	size_t len = first < 0xc2 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
	uint32_t value = first;

	for (size_t i = 1; i < len; i++)
		if (i < s->len && (s->p[i] & 0xc0) == 0x80) {
			value = value << 8 | (unsigned char)s->p[i];
		} else {
			value = first;
			len = 1;
		}
	*s = slice_from(*s, len);
	return value;
}

/* The length of the set, brackets and all, that starts s; 0 if it is open. */
static size_t
set_length(struct slice s)
{
	/* The first member may be a ]. */
	const size_t skip = slice_starts(s, "[^") ? 3 : 2;
	const size_t end = skip + slice_find(slice_from(s, skip), ']');

	return end < s.len ? end + 1 : 0;
}

/* members is what stands between the brackets. */
static bool
set_has(struct slice members, uint32_t c)
{
	const bool negated = members.p[0] == '^';

	members = slice_from(members, negated);
	while (members.len > 0) {
		const uint32_t low = take_character(&members);
		uint32_t high = low;

		if (members.len > 1 && members.p[0] == '-') {
			members = slice_from(members, 1);
			high = take_character(&members);
		}
		if (c >= low && c <= high)
			return !negated;
	}
	return negated;
}

/* Take one element, not a star, from *pattern.  Does c fit it? */
static bool
take_fitting(struct slice *pattern, uint32_t c)
{
	const struct slice start = *pattern;
	const uint32_t first = take_character(pattern);
	size_t len;

	switch (first) {
	case '?':
		return true;
	case '\\':
		return pattern->len > 0 && take_character(pattern) == c;
	case '[':
		len = set_length(start);
		*pattern = slice_from(start, len);
		return len > 0 &&
		    set_has(slice_from(slice_head(start, len - 1), 1), c);
	default:
		return first == c;
	}
}

/*
 * Only the last star seen is ever tried again: whatever an earlier one could
 * swallow, it can too.
 */
bool
wildmat_simple(struct slice pattern, struct slice text)
{
	struct slice after_star = { 0 }, unswallowed = { 0 };

	while (text.len > 0) {
		if (slice_starts(pattern, "*")) {
			after_star = pattern = slice_from(pattern, 1);
			unswallowed = text;
			if (pattern.len == 0)
				return true;
		} else if (pattern.len == 0 ||
		    !take_fitting(&pattern, take_character(&text))) {
			if (after_star.len == 0)
				return false;
			(void)take_character(&unswallowed);
			pattern = after_star;
			text = unswallowed;
		}
	}
	return slice_count(pattern, '*') == pattern.len;
}

/* The bytes to pass over at the start of s as one; 0 if they are malformed. */
static size_t
element_length(struct slice s)
{
	if (s.p[0] == '[')
		return set_length(s);
	if (s.p[0] == '\\')
		return s.len > 1 ? 2 : 0;
	return 1;
}

bool
wildmat_next(struct slice *rest, struct slice *pattern)
{
	while (rest->len > 0) {
		size_t end = 0;

		while (end < rest->len && rest->p[end] != ',') {
			const size_t len =
			    element_length(slice_from(*rest, end));

			end = len > 0 ? end + len : rest->len;
		}
		*pattern = slice_trim(slice_head(*rest, end));
		*rest = slice_from(*rest, end + 1);
		if (pattern->len > 0)
			return true;
	}
	return false;
}

bool
wildmat_match(struct slice list, struct slice text)
{
	struct slice pattern;
	bool match = false;

	while (wildmat_next(&list, &pattern)) {
		const bool negated = pattern.p[0] == '!';

		if (match == negated &&
		    wildmat_simple(slice_from(pattern, negated), text))
			match = !negated;
	}
	return match;
}

bool
wildmat_valid(struct slice pattern)
{
	size_t len = 1;

	while (pattern.len > 0 && len > 0) {
		len = element_length(pattern);
		pattern = slice_from(pattern, len);
	}
	return len > 0;
}
