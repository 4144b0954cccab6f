/*
 * bookmarks.c - after the version, each line is "group number id dated since
 * last", then "number/failures" for each article that is owed.  Version 1 ends
 * at `since'.
 */
#include "bookmarks.h"

#include <inttypes.h>
#include <stdlib.h>

#include "news/base/os.h"
#include "news/nntp/providers.h"
#include "news/nntp/syntax.h"
#include "news/site/lock.h"
#include "news/site/statefile.h"

#define SAVE_INTERVAL 1000 /* milliseconds */

static const struct state_format format = { "tidings-marks", 2, STATE_EDITED,
	NULL };

struct bookmark *
bookmarks_find(const struct bookmarks *m, struct slice group)
{
	return table_get(&m->by_group, group);
}

struct bookmark *
bookmarks_add(struct bookmarks *m, struct slice group)
{
	struct bookmark *bookmark = arena_alloc(&m->arena, sizeof *bookmark);

	*bookmark = (struct bookmark){ .group = arena_copy(&m->arena, group) };
	(void)table_add(&m->by_group, bookmark->group, bookmark);
	m->v = mem_grow(m->v, m->count, &m->room, sizeof(struct bookmark *));
	m->v[m->count++] = bookmark;
	m->changed = true;
	return bookmark;
}

void
bookmarks_move(struct bookmarks *m, struct bookmark *bookmark, uint64_t number,
    struct slice id)
{
	free(bookmark->id);
	bookmark->id = nntp_msgid(id) ? mem_string(id) : NULL;
	bookmark->number = number;
	while (bookmark->owed_count > 0 &&
	    bookmark->owed[bookmark->owed_count - 1].number > number)
		bookmark->owed_count--;
	m->changed = true;
}

bool
bookmarks_owe(struct bookmarks *m, struct bookmark *bookmark, struct owed owed)
{
	if (bookmark->owed_count == MOST_OWED)
		return false;
	bookmark->owed = mem_grow(bookmark->owed, bookmark->owed_count,
	    &bookmark->owed_room, sizeof owed);
	bookmark->owed[bookmark->owed_count++] = owed;
	m->changed = true;
	return true;
}

void
bookmarks_settle(struct bookmarks *m, struct bookmark *bookmark,
    uint64_t number, bool failed)
{
	size_t kept = 0;

	for (size_t i = 0; i < bookmark->owed_count; i++) {
		struct owed owed = bookmark->owed[i];

		owed.failures += owed.number == number;
		if (failed || owed.number != number)
			bookmark->owed[kept++] = owed;
	}
	bookmark->owed_count = kept;
	m->changed = true;
}

/* Read what follows the ID.  False if it is damaged. */
static bool
read_numbers(struct bookmarks *m, struct bookmark *bookmark, struct slice line)
{
	struct slice word;
	struct owed owed;
	uint64_t since;

	if (!slice_number(slice_word(&line), INT64_MAX, &bookmark->dated) ||
	    !slice_number(slice_word(&line), INT64_MAX, &since) ||
	    ((word = slice_word(&line)).len > 0 &&
		!slice_number(word, INT64_MAX, &bookmark->last)))
		return false;
	bookmark->since = (int64_t)since;
	while ((word = slice_word(&line)).len > 0)
		if (!slice_number(slice_cut(&word, '/'), bookmark->number,
			&owed.number) ||
		    !slice_number(word, INT64_MAX, &owed.failures) ||
		    !bookmarks_owe(m, bookmark, owed))
			return false;
	return true;
}

static int
read_line(void *context, struct slice line, unsigned place, struct error *err)
{
	struct bookmarks *m = context;
	const struct slice group = slice_word(&line), count = slice_word(&line);
	const struct slice id = slice_word(&line);
	uint64_t number;

	(void)place;
	if (slice_number(count, INT64_MAX, &number) &&
	    bookmarks_find(m, group) == NULL) {
		struct bookmark *bookmark = bookmarks_add(m, group);

		bookmarks_move(m, bookmark, number, id);
		if (read_numbers(m, bookmark, line))
			return 0;
	}
	return settings_refuse(err,
	    "a damaged or repeated mark; delete the line, and the group is gone through again");
}

int
bookmarks_open(struct bookmarks *m, const struct site *site, const char *server,
    bool wait, struct error *err)
{
	int result;

	*m = (struct bookmarks){ .server = server };
	result = provider_lock(&m->dir, &m->lock, site, server, wait, err);
	/* A run that was killed may have left the bookmarks' name in the cache.
	 */
	if (result == 0 &&
	    (dir_sync(&m->dir, err) == -1 ||
		state_each_line(&format, &m->dir, server, read_line, m, err) ==
		    -1))
		result = -1;
	m->changed = false;
	return result;
}

int
bookmarks_save(struct bookmarks *m, bool now, struct error *err)
{
	struct buf text = { 0 };
	int result;

	if (!m->changed || (!now && os_millis() - m->saved_at < SAVE_INTERVAL))
		return 0;
	for (size_t i = 0; i < m->count; i++) {
		const struct bookmark *bookmark = m->v[i];

		buf_printf(&text,
		    "%s %" PRIu64 " %s %" PRIu64 " %" PRId64 " %" PRIu64,
		    bookmark->group.p, bookmark->number,
		    bookmark->id != NULL ? bookmark->id : "-", bookmark->dated,
		    bookmark->since, bookmark->last);
		for (size_t k = 0; k < bookmark->owed_count; k++)
			buf_printf(&text, " %" PRIu64 "/%" PRIu64,
			    bookmark->owed[k].number,
			    bookmark->owed[k].failures);
		buf_add_char(&text, '\n');
	}
	result = state_replace(&format, &m->dir, m->server, err, "\n%s",
	    buf_string(&text));
	m->changed = result == -1;
	m->saved_at = os_millis();
	buf_free(&text);
	return result;
}

void
bookmarks_close(struct bookmarks *m)
{
	for (size_t i = 0; i < m->count; i++) {
		free(m->v[i]->id);
		free(m->v[i]->owed);
	}
	free(m->v);
	table_free(&m->by_group);
	arena_free(&m->arena);
	lock_release(&m->lock);
	dir_close(&m->dir);
	*m = (struct bookmarks){ 0 };
}
