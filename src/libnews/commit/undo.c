/* undo.c - carrying out the journal's notes. */
#include "undo.h"

#include <stdlib.h>

#include "news/history/history.h"
#include "news/store/files/spool.h"

int
undo_begin(struct undo *u, const struct site *site, struct error *err)
{
	*u = (struct undo){ site, active_load(&site->ctl, err), NULL };
	if (u->active == NULL)
		return -1;
	u->barrier = site_barrier(site);
	return 0;
}

int
undo_links(struct undo *u, struct slice group, uint32_t first, uint32_t last,
    struct error *err)
{
	struct group *g = active_find(u->active, group);
	struct link link = { group, first };

	/*
	 * A reader may have seen them, so they must never mean other articles.
	 */
	if (g != NULL)
		active_raise_high(u->active, g, last);
	spool_note(u->site, u->barrier, link, CHANGE_NAME);
	for (; link.number <= last; link.number++)
		if (spool_remove(u->site, link, err) == -1)
			return -1;
	return 0;
}

static int
shorten(struct undo *u, const struct dir *d, const char *name, uint64_t length,
    struct error *err)
{
	barrier_note(u->barrier, d, name, CHANGE_FILE);
	return dir_shorten(d, name, length, err);
}

int
undo_append(struct undo *u, struct slice name, uint64_t length,
    struct error *err)
{
	char *path = mem_string(name);
	int result = shorten(u, &u->site->arts, path, length, err);

	free(path);
	return result;
}

int
undo_history(struct undo *u, uint64_t length, struct error *err)
{
	return shorten(u, &u->site->ctl, HISTORY_FILE, length, err);
}

int
undo_finish(struct undo *u, int result, struct error *err)
{
	if (result == 0)
		result = active_save(u->active, u->barrier, err);
	if (result == 0)
		result = barrier_wait(u->barrier, err);
	barrier_free(u->barrier);
	active_free(u->active);
	return result;
}
