/* undo.c - carrying out the journal's notes. */
#include "undo.h"

#include <stdlib.h>

#include "news/history/history.h"
#include "news/store/adding.h"

int
undo_begin(struct undo *u, const struct turn *turn, struct error *err)
{
	const struct site *site = turn->site;

	*u = (struct undo){ .turn = turn, .barrier = site_barrier(site) };
	if ((u->store = store_open(site, STORE_ANY_ORDER, err)) == NULL ||
	    (u->active = active_load(&site->ctl, err)) == NULL)
		return -1;
	return 0;
}

static int
undo_links(struct undo *u, const struct note *note, struct error *err)
{
	const struct adding *adding = store_adding(u->store);
	struct group *g = active_find(u->active, note->name);

	/*
	 * A reader may have seen these numbers, so they must never mean other
	 * articles.  At a replica they cannot, and the same are to come again.
	 */
	if (g != NULL && conf_is_replica(&u->turn->site->conf))
		active_give_back(u->active, g, note->first);
	else if (g != NULL)
		active_raise_high(u->active, g, note->last);
	if (adding->undo_links == NULL)
		return 0;
	return adding->undo_links(u->store, note->name, note->first, note->last,
	    u->barrier, err);
}

static int
shorten(struct undo *u, const struct dir *d, struct slice name, uint64_t length,
    struct error *err)
{
	char *path = mem_string(name);
	int result;

	barrier_note(u->barrier, d, path, CHANGE_FILE);
	result = dir_shorten(d, path, length, err);
	free(path);
	return result;
}

int
undo_note(void *context, const struct note *note, struct error *err)
{
	struct undo *u = context;
	const struct site *site = u->turn->site;
	const struct adding *adding = store_adding(u->store);

	if (note->kind == JOURNAL_LINKS)
		return undo_links(u, note, err);
	if (note->kind == JOURNAL_LENGTH)
		return shorten(u, &site->arts, note->name, note->offset, err);
	if (note->kind == JOURNAL_HISTORY)
		return shorten(u, &site->ctl, slice_of(HISTORY_FILE),
		    note->offset, err);
	if (note->kind == JOURNAL_REPLACED)
		return history_restore_line(u->turn, note->offset, u->barrier,
		    err);
	/* What a redo record writes is named by its other notes too. */
	if (note->kind != JOURNAL_OTHER)
		return 0;
	if (adding->undo != NULL)
		return adding->undo(u->store, note->name, u->barrier, err);
	return error_set(err, ERROR_SYSTEM, "unknown note `%.*s'",
	    SLICE_ARGS(note->name));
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
	store_close(u->store);
	return result;
}
