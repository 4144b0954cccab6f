/* slice.c - text as a pointer and a length. */
#include "news/base/slice.h"

bool
slice_ends(struct slice s, const char *suffix)
{
	size_t len = strlen(suffix);

	return s.len >= len && slice_is(slice_from(s, s.len - len), suffix);
}

bool
slice_equal_nocase(struct slice a, struct slice b)
{
	if (a.len != b.len)
		return false;
	for (size_t i = 0; i < a.len; i++)
		if (to_lower(a.p[i]) != to_lower(b.p[i]))
			return false;
	return true;
}

bool
slice_is_nocase(struct slice s, const char *string)
{
	return slice_equal_nocase(s, slice_of(string));
}

bool
slice_is_one_of(struct slice word, const char *words)
{
	struct slice rest = slice_of(words), known;

	while ((known = slice_word(&rest)).len > 0)
		if (slice_equal_nocase(known, word))
			return true;
	return false;
}

int
slice_compare(struct slice a, struct slice b)
{
	size_t common = a.len < b.len ? a.len : b.len;
	int order = common > 0 ? memcmp(a.p, b.p, common) : 0;

	return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

size_t
slice_search(struct slice s, const char *string)
{
	size_t at = slice_find(s, string[0]);

	while (at < s.len && !slice_starts(slice_from(s, at), string))
		at += 1 + slice_find(slice_from(s, at + 1), string[0]);
	return at;
}

size_t
slice_count(struct slice s, char c)
{
	enum {
		STRIDE = 128
	};
	size_t count = 0, i = 0;

	/* A fixed stride and a narrow sum let the compiler use vectors. */
	for (; s.len - i >= STRIDE; i += STRIDE) {
		uint8_t found = 0;

		for (size_t j = 0; j < STRIDE; j++)
			found = (uint8_t)(found + (s.p[i + j] == c));
		count += found;
	}
	for (; i < s.len; i++)
		count += s.p[i] == c;
	return count;
}

static struct slice
skip_blanks(struct slice s)
{
	size_t i = 0;

	while (i < s.len && is_blank(s.p[i]))
		i++;
	return slice_from(s, i);
}

struct slice
slice_trim_end(struct slice s)
{
	while (s.len > 0 && is_blank(s.p[s.len - 1]))
		s.len--;
	return s;
}

struct slice
slice_trim(struct slice s)
{
	return skip_blanks(slice_trim_end(s));
}

struct slice
slice_word(struct slice *rest)
{
	struct slice s = skip_blanks(*rest);
	size_t len = 0;

	while (len < s.len && !is_blank(s.p[len]))
		len++;
	*rest = slice_from(s, len);
	return slice_head(s, len);
}

bool
slice_item(struct slice *rest, char sep, struct slice *item)
{
	while (rest->len > 0) {
		*item = slice_trim(slice_cut(rest, sep));
		if (item->len > 0)
			return true;
	}
	return false;
}

bool
slice_number(struct slice s, uint64_t max, uint64_t *value)
{
	uint64_t n = 0;

	for (size_t i = 0; i < s.len; i++) {
		unsigned digit = (unsigned)(s.p[i] - '0');

		if (digit > 9)
			return false;
		if (n >= UINT64_MAX / 10 && n > (UINT64_MAX - digit) / 10)
			return false;
		n = n * 10 + digit;
	}
	if (s.len == 0 || n > max)
		return false;
	*value = n;
	return true;
}

bool
slice_made_of(struct slice s, const char *others)
{
	for (size_t i = 0; i < s.len; i++)
		if (!is_letter(s.p[i]) && !is_digit(s.p[i]) &&
		    !slice_has(slice_of(others), s.p[i]))
			return false;
	return s.len > 0;
}
