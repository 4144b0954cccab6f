/* path.c - the sites that an article has been through. */
#include "news/format/path.h"

/* A bare IPv4 address is the diagnostic of older servers. */
static bool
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
	size_t bang;

	while ((bang = slice_find(*rest, '!')) < rest->len) {
		*site = slice_trim(slice_head(*rest, bang));
		*rest = slice_from(*rest, bang + 1);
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
