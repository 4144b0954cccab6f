/*
 * marks.c - after the version, each line is "group number id dated since last",
 * then "number/failures" for each article that is owed.  Version 1 ends at
 * `since'.
 */
#include "marks.h"

#include <inttypes.h>
#include <stdlib.h>

#include "news/base/os.h"
#include "news/nntp/syntax.h"
#include "news/site/lock.h"
#include "news/site/statefile.h"

#define MARKS_DIR "nntp.marks"
#define SAVE_INTERVAL 1000 /* milliseconds */

static const struct state_format format = { "tidings-marks", 2, STATE_EDITED,
	NULL };

struct mark *
marks_find(const struct marks *m, struct slice group)
{
	return table_get(&m->by_group, group);
}

struct mark *
marks_add(struct marks *m, struct slice group)
{
	struct mark *mark = arena_alloc(&m->arena, sizeof *mark);

	*mark = (struct mark){ .group = arena_copy(&m->arena, group) };
	(void)table_add(&m->by_group, mark->group, mark);
	m->v = mem_grow(m->v, m->count, &m->room, sizeof(struct mark *));
	m->v[m->count++] = mark;
	m->changed = true;
	return mark;
}

void
marks_move(struct marks *m, struct mark *mark, uint64_t number, struct slice id)
{
	free(mark->id);
	mark->id = nntp_msgid(id) ? mem_string(id) : NULL;
	mark->number = number;
	while (mark->owed_count > 0 &&
	    mark->owed[mark->owed_count - 1].number > number)
		mark->owed_count--;
	m->changed = true;
}

bool
marks_owe(struct marks *m, struct mark *mark, struct owed owed)
{
	if (mark->owed_count == MOST_OWED)
		return false;
	mark->owed = mem_grow(mark->owed, mark->owed_count, &mark->owed_room,
	    sizeof owed);
	mark->owed[mark->owed_count++] = owed;
	m->changed = true;
	return true;
}

void
marks_settle(struct marks *m, struct mark *mark, uint64_t number, bool failed)
{
	size_t kept = 0;

	for (size_t i = 0; i < mark->owed_count; i++) {
		struct owed owed = mark->owed[i];

		owed.failures += owed.number == number;
		if (failed || owed.number != number)
			mark->owed[kept++] = owed;
	}
	mark->owed_count = kept;
	m->changed = true;
}

/* Read what follows the ID.  False if it is damaged. */
static bool
read_numbers(struct marks *m, struct mark *mark, struct slice line)
{
	struct slice word;
	struct owed owed;
	uint64_t since;

	if (!slice_number(slice_word(&line), INT64_MAX, &mark->dated) ||
	    !slice_number(slice_word(&line), INT64_MAX, &since) ||
	    ((word = slice_word(&line)).len > 0 &&
		!slice_number(word, INT64_MAX, &mark->last)))
		return false;
	mark->since = (int64_t)since;
	while ((word = slice_word(&line)).len > 0)
		if (!slice_number(slice_cut(&word, '/'), mark->number,
			&owed.number) ||
		    !slice_number(word, INT64_MAX, &owed.failures) ||
		    !marks_owe(m, mark, owed))
			return false;
	return true;
}

static int
read_line(void *context, struct slice line, unsigned place, struct error *err)
{
	struct marks *m = context;
	const struct slice group = slice_word(&line), count = slice_word(&line);
	const struct slice id = slice_word(&line);
	uint64_t number;

	(void)place;
	if (slice_number(count, INT64_MAX, &number) &&
	    marks_find(m, group) == NULL) {
		struct mark *mark = marks_add(m, group);

		marks_move(m, mark, number, id);
		if (read_numbers(m, mark, line))
			return 0;
	}
	return settings_refuse(err,
	    "a damaged or repeated mark; delete the line, and the group is gone through again");
}

int
marks_open(struct marks *m, const struct site *site, const char *server,
    struct error *err)
{
	struct buf lock = { 0 };
	int result;

	*m = (struct marks){ .server = server };
	buf_printf(&lock, "%s.lock", server);
	result = dir_provide(&m->dir, &site->ctl, MARKS_DIR, 0755, err);
	if (result == 0)
		result =
		    lock_take(&m->lock, &m->dir, buf_string(&lock), false, err);
	/* A run that was killed may have left the marks' name in the cache. */
	if (result == 0 &&
	    (dir_sync(&m->dir, err) == -1 ||
		state_each_line(&format, &m->dir, server, read_line, m, err) ==
		    -1))
		result = -1;
	m->changed = false;
	buf_free(&lock);
	return result;
}

int
marks_save(struct marks *m, bool now, struct error *err)
{
	struct buf text = { 0 };
	int result;

	if (!m->changed || (!now && os_millis() - m->saved_at < SAVE_INTERVAL))
		return 0;
	for (size_t i = 0; i < m->count; i++) {
		const struct mark *mark = m->v[i];

		buf_printf(&text,
		    "%s %" PRIu64 " %s %" PRIu64 " %" PRId64 " %" PRIu64,
		    mark->group.p, mark->number,
		    mark->id != NULL ? mark->id : "-", mark->dated, mark->since,
		    mark->last);
		for (size_t k = 0; k < mark->owed_count; k++)
			buf_printf(&text, " %" PRIu64 "/%" PRIu64,
			    mark->owed[k].number, mark->owed[k].failures);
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
marks_close(struct marks *m)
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
	*m = (struct marks){ 0 };
}
