/*
 * erase.c - ridding the index of the words of articles that have gone.
 *
 * FTS5 cannot take a row out of a table that has no copy of the text.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "card.h"
#include "lag.h"
#include "news/history/takedowns.h"
#include "writing.h"

/* An article's flag says that it has merely expired, so its words may stay. */
static void
set_flags(struct serials *gone, struct slice id, bool flag)
{
	const int64_t key = card_key(id);

	for (size_t i = serials_find(gone, key);
	     i < gone->count && gone->v[i].hash == key; i++)
		gone->v[i].flag = flag;
}

static int
note_line(void *gone, struct slice line, uint64_t offset, struct error *err)
{
	struct histline h;

	(void)offset;
	(void)err;
	if (histline_parse(line, &h) && !histline_is_cancelled(&h))
		set_flags(gone, h.id, true);
	return 0;
}

static int
note_takedown(void *gone, struct slice id, struct error *err)
{
	(void)err;
	set_flags(gone, id, false);
	return 0;
}

static int
drop_stretch(struct db *db, int64_t id, int64_t used, struct error *err)
{
	struct buf sql = { 0 };
	int result = 0;

	for (int64_t i = 0; i < used && result == 0; i++)
		result = card_remove(db, id << SERIAL_BITS | i, err);
	buf_printf(&sql,
	    "DROP TABLE words_%" PRId64
	    "; DELETE FROM stretch WHERE id = %" PRId64
	    "; DELETE FROM gone WHERE serial >> %d = %" PRId64
	    "; DELETE FROM tally WHERE articles = 0",
	    id, id, SERIAL_BITS, id);
	if (result == 0)
		result = db_script(db, buf_string(&sql), err);
	buf_free(&sql);
	return result;
}

static bool
must_go(const struct serials *gone, int64_t id, int64_t used)
{
	int64_t expired = 0;

	for (size_t i = 0; i < gone->count; i++)
		if (gone->v[i].serial >> SERIAL_BITS == id &&
		    (!gone->v[i].flag || ++expired > used / 2))
			return true;
	return false;
}

int
erase_stretches(struct db *db, const struct site *site, struct error *err)
{
	struct serials gone = { 0 }, stretches = { 0 };
	int result =
	    serials_load(&gone, db, "SELECT key, serial FROM gone", err);

	if (result == 0 && gone.count > 0 &&
	    (history_each(site, 0, UINT64_MAX, note_line, &gone, err) == -1 ||
		takedowns_each(site, TAKEDOWNS_FILE, note_takedown, &gone,
		    err) == -1 ||
		serials_load(&stretches, db, "SELECT id, used FROM stretch",
		    err) == -1))
		result = -1;
	for (size_t i = 0; i < stretches.count && result != -1; i++) {
		const int64_t id = stretches.v[i].hash,
			      used = stretches.v[i].serial;

		if (must_go(&gone, id, used))
			result = drop_stretch(db, id, used, err) == -1 ? -1 : 1;
	}
	free(gone.v);
	free(stretches.v);
	return result;
}
