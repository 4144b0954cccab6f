/* overview.c - each group's .overview. */
#include "overview.h"

#include <errno.h>
#include <stdlib.h>

#include "../overfile.h"
#include "spool.h"

const char *
overview_name(const struct site *site, struct link_name *n, struct slice group)
{
	return spool_group_name(site, n, group, OVERVIEW_FILE);
}

/* The store has no state, so threads may share it. */
static int
add_line(void *context, struct link link, struct buf *lines, struct error *err)
{
	struct store *s = context;
	const size_t before = lines->len;
	struct buf text = { 0 };
	const int result = store_read(s, link, SIZE_MAX, &text, err);

	buf_add_number(lines, link.number);
	if (result != 0 ||
	    !store_describe(lines, s->site, link, buf_slice(&text)))
		lines->len = before;
	buf_free(&text);
	return result;
}

int
overview_rebuild(struct store *s, const struct slice *groups, size_t count,
    struct error *err)
{
	return overfile_rebuild(s, groups, count, add_line, s, err);
}

int
overview_retire(struct store *s, struct slice group, struct error *err)
{
	const struct site *site = s->site;
	struct numbers left = { 0 };
	struct link_name n;
	int result = spool_numbers(site, group, &left, err);

	free(left.v);
	if (result == -1 || left.count > 0)
		return result;
	if (dir_remove(&site->arts, overview_name(site, &n, group), err) == -1)
		return err->cause == ENAMETOOLONG ? 0 : -1;
	return spool_remove_group(site, group, err);
}
