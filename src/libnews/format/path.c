/* path.c - the sites that an article has been through. */
#include "news/format/path.h"

/* A bare IPv4 address is the diagnostic of older servers. */
static inline bool
is_address(struct slice entry)
{
	for (size_t i = 0; i < entry.len; i++)
		if (!is_digit(entry.p[i]) && entry.p[i] != '.')
			return false;
	return slice_count(entry, '.') == 3;
}

static bool
is_posted(struct slice diagnostic)
{
	(void)slice_cut(&diagnostic, '.');
	return slice_is_nocase(slice_cut(&diagnostic, '.'), "POSTED");
}

bool
path_next(struct slice *rest, struct slice *site)
{
	const char *bang;

	while (rest->len > 0 &&
	    (bang = memchr(rest->p, '!', rest->len)) != NULL) {
		const struct slice entry = { rest->p,
			(size_t)(bang - rest->p) };

		*rest = (struct slice){ bang + 1, rest->len - entry.len - 1 };
		*site = slice_trim(entry);
		if (site->len == 0 || is_address(*site))
			continue;
		if (site->p[0] != '.')
			return true;
		if (is_posted(*site))
			break;
	}
	rest->len = 0;
	return false;
}
