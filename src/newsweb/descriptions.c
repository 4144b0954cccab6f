/* descriptions.c - what NEWSCTL/newsgroups says of each group. */
#include "descriptions.h"

#include "news/format/grouplist.h"
#include "news/groups/groupedit.h"

static void
remember(struct descriptions *d, struct slice rest)
{
	struct buf utf8 = { 0 };

	while (rest.len > 0) {
		struct slice line = slice_line(&rest);
		const struct slice name = slice_word(&line);
		struct slice *text = arena_alloc(&d->arena, sizeof *text);

		utf8.len = 0;
		(void)grouplist_describe(&utf8, name, slice_trim(line));
		*text = arena_copy(&d->arena, buf_slice(&utf8));
		(void)table_add(&d->by_group, slice_head(*text, name.len),
		    text);
	}
	buf_free(&utf8);
}

int
descriptions_update(struct descriptions *d, const struct site *site,
    struct error *err)
{
	struct buf text = { 0 };
	struct stat now;
	int result;

	if (dir_stat(&site->ctl, DESCRIPTIONS_FILE, &now, err) == -1)
		return -1;
	if (file_unchanged(&d->seen, &now))
		return 0;
	descriptions_free(d);
	if ((result = file_load(&site->ctl, DESCRIPTIONS_FILE, &text, err)) !=
	    -1) {
		remember(d, buf_slice(&text));
		d->seen = now;
	}
	buf_free(&text);
	return result == -1 ? -1 : 0;
}

struct slice
descriptions_find(const struct descriptions *d, struct slice group)
{
	const struct slice *line = table_get(&d->by_group, group);

	return line != NULL ? slice_trim(slice_from(*line, group.len)) :
			      slice_of("");
}

void
descriptions_free(struct descriptions *d)
{
	table_free(&d->by_group);
	arena_free(&d->arena);
	*d = (struct descriptions){ 0 };
}
