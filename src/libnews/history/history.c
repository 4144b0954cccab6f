/* history.c - the history file. */
#include "news/history/history.h"

#include <inttypes.h>

#include "news/base/mem.h"
#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/site/statefile.h"

#define REACH_FILE "reach"

/* Strikes this close share a write: they dirty the same pages in any case. */
#define STRIKE_GAP (4 * KIB)
#define STRIKE_SPAN (256 * KIB)

static const struct state_format reach_format = { "tidings-reach", 1,
	STATE_TRUTH,
	"`tidings-reach 1 SECONDS'; remove it to take articles of any age" };

int
history_length(const struct site *site, uint64_t *length, struct error *err)
{
	return dir_size(&site->ctl, HISTORY_FILE, length, err);
}

int
history_each(const struct site *site, uint64_t from, uint64_t to,
    history_visit *visit, void *context, struct error *err)
{
	struct stream s;
	struct slice line;
	struct file f;
	int result;

	if (from >= to)
		return 0;
	result =
	    file_open_optional(&f, &site->ctl, HISTORY_FILE, O_RDONLY, err);
	if (result != 0)
		return result == -1 ? -1 : 0;
	stream_from_range(&s, &f, from, to);
	while (result != -1 && (result = stream_line(&s, &line, err)) == 1)
		if ((result = stop_check(err)) == 0)
			result = visit(context, line, s.offset - line.len, err);
	stream_free(&s);
	file_drop(&f);
	return result;
}

int
history_append(const struct turn *turn, struct slice lines,
    struct barrier *barrier, struct error *err)
{
	const struct dir *ctl = &turn->site->ctl;

	barrier_note(barrier, ctl, HISTORY_FILE, CHANGE_FILE);
	/* A bare newline could make a.b/12 of what was to be a.b/123. */
	return file_append(ctl, HISTORY_FILE, lines, HISTORY_TORN, err);
}

static int
compare_offsets(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* However this write tears, each byte is as it was or as it should be. */
static int
strike_span(const struct file *f, const uint64_t *offsets, size_t count,
    enum link_state state, struct buf *span, struct error *err)
{
	const size_t len = (size_t)(offsets[count - 1] - offsets[0]) + 1;
	char *text = buf_reserve(span, len);
	ssize_t got = file_read_at(f, text, len, offsets[0], err);

	if (got == -1)
		return -1;
	if ((size_t)got < len)
		return error_set(err, ERROR_SYSTEM,
		    "mark %s: it has been cut short", f->path);
	for (size_t i = 0; i < count; i++)
		text[offsets[i] - offsets[0]] = (char)state;
	return file_write_at(f, (struct slice){ text, len }, offsets[0], err);
}

int
history_strike(const struct expire_lock *lock, uint64_t *offsets, size_t count,
    enum link_state state, struct error *err)
{
	struct buf span = { 0 };
	struct file f;
	int result;

	mem_sort(offsets, count, sizeof *offsets, compare_offsets);
	result = file_open(&f, &lock->site->ctl, HISTORY_FILE, O_RDWR, err);
	for (size_t first = 0, end = 1; first < count && result == 0;
	     first = end++) {
		while (end < count &&
		    offsets[end] - offsets[end - 1] < STRIKE_GAP &&
		    offsets[end] - offsets[first] < STRIKE_SPAN)
			end++;
		result = strike_span(&f, offsets + first, end - first, state,
		    &span, err);
	}
	if (result == 0)
		result = file_sync(&f, err);
	buf_free(&span);
	return file_close(&f, result, err);
}

int
history_restore_line(const struct turn *turn, uint64_t offset,
    struct barrier *barrier, struct error *err)
{
	const struct dir *ctl = &turn->site->ctl;
	struct file f;
	int result = file_open(&f, ctl, HISTORY_FILE, O_WRONLY, err);

	barrier_note(barrier, ctl, HISTORY_FILE, CHANGE_FILE);
	if (result == 0)
		result = file_write_at(&f, slice_of("<"), offset, err);
	return file_close(&f, result, err);
}

int
history_sync(const struct expire_lock *lock, struct error *err)
{
	struct file f;
	const int result =
	    file_open_optional(&f, &lock->site->ctl, HISTORY_FILE, O_RDWR, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	return file_close(&f, file_sync(&f, err), err);
}

int
history_reach(const struct site *site, int64_t *reach, struct error *err)
{
	uint64_t seconds;
	const int result = state_numbers(&reach_format, &site->ctl, REACH_FILE,
	    &seconds, 1, err);

	*reach = result == 0 ? (int64_t)seconds : INT64_MIN;
	return result == -1 ? -1 : 0;
}

int
history_advance_reach(const struct expire_lock *lock, int64_t reach,
    struct error *err)
{
	const struct site *site = lock->site;
	int64_t before;

	if (history_reach(site, &before, err) == -1)
		return -1;
	if (reach <= before)
		return site_sync_names(site, err);
	return state_replace(&reach_format, &site->ctl, REACH_FILE, err,
	    " %" PRId64 "\n", reach);
}
