/* slice.c - text as a pointer and a length. */
#include "news/base/slice.h"

/* Compilers do a loop of this fixed length in one step, with vectors. */
#define LANES ((size_t)16)

bool
slice_equal_nocase(struct slice a, struct slice b)
{
	if (a.len != b.len)
		return false;
	for (size_t i = 0; i < a.len; i++)
		if (a.p[i] != b.p[i] && to_lower(a.p[i]) != to_lower(b.p[i]))
			return false;
	return true;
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
	const size_t stride = 4 * LANES;
	size_t count = 0;

	while (s.len >= stride) {
		/* It is short enough that no lane can overflow. */
		const size_t len =
		    slice_head(s, 63 * stride).len / stride * stride;
		uint8_t found[LANES] = { 0 };

		for (const char *p = s.p; p < s.p + len; p += stride)
			for (size_t i = 0; i < LANES; i++)
				found[i] = (uint8_t)(found[i] + (p[i] == c) +
				    (p[i + LANES] == c) +
				    (p[i + 2 * LANES] == c) +
				    (p[i + 3 * LANES] == c));
		for (size_t i = 0; i < LANES; i++)
			count += found[i];
		s = slice_from(s, len);
	}
	for (size_t at; (at = slice_find(s, c)) < s.len; count++)
		s = slice_from(s, at + 1);
	return count;
}

/* The last step overlaps the one before, rather than run past the end. */
static inline size_t
step_start(struct slice s, size_t at)
{
	return at < s.len - LANES ? at : s.len - LANES;
}

void
slice_put_lower(char *restrict to, struct slice s)
{
	for (size_t i = 0; s.len < LANES && i < s.len; i++)
		to[i] = to_lower(s.p[i]);
	for (size_t at = 0; s.len >= LANES && at < s.len; at += LANES) {
		const size_t from = step_start(s, at);

		for (size_t i = 0; i < LANES; i++)
			to[from + i] = to_lower(s.p[from + i]);
	}
}

static inline bool
is_plain(char c)
{
	return (unsigned char)(c - ' ') <= '~' - ' ';
}

bool
slice_is_plain(struct slice s)
{
	static const uint8_t none[LANES];
	uint8_t others[LANES] = { 0 };

	if (s.len < LANES) {
		while (s.len > 0 && is_plain(s.p[s.len - 1]))
			s.len--;
		return s.len == 0;
	}
	for (size_t at = 0; at < s.len; at += LANES) {
		const char *p = s.p + step_start(s, at);

		for (size_t i = 0; i < LANES; i++)
			others[i] |= !is_plain(p[i]);
	}
	return memcmp(others, none, LANES) == 0;
}

bool
slice_is_ascii(struct slice s)
{
	uint64_t all = 0, words[4];
	size_t i = 0;

	for (; i + sizeof words <= s.len; i += sizeof words) {
		memcpy(words, s.p + i, sizeof words);
		all |= (words[0] | words[1]) | (words[2] | words[3]);
	}
	for (; i < s.len; i++)
		all |= (unsigned char)s.p[i];
	return (all & UINT64_C(0x8080808080808080)) == 0;
}

struct slice
slice_word(struct slice *rest)
{
	struct slice s = slice_trim_start(*rest);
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
