/*
 * disk.c - how full the spool's disks were on each day.
 *
 * The record is a line a day in batchlog.  So it needs no file or lock of its
 * own, and is rotated away with the other logs of that day.
 */
#include <inttypes.h>

#include "news/site/log.h"
#include "newsstat.h"

/* No feed's name has a bracket. */
#define LABEL "(disk)"

static bool
read_line(void *disk, struct stamp when, struct slice text)
{
	struct disk_space space;

	if (slice_take(&text, LABEL " used=") &&
	    slice_number(slice_cut(&text, ' '), INT64_MAX, &space.used) &&
	    slice_take(&text, "free=") &&
	    slice_number(slice_word(&text), INT64_MAX, &space.free))
		daily_enter(disk, when)->space = space;
	return true;
}

int
track_disk(struct report *r, struct error *err)
{
	const struct log_reader reader = { &r->site, &r->disk.calendar,
		read_line, &r->disk };
	int result = log_read_own(&reader, LOG_BATCHES, r->since, err);
	const struct day *today = daily_find(&r->disk, &r->dates[r->days - 1]);
	struct buf line = { 0 };

	if (!r->site.ours || r->space.used == 0 ||
	    (today != NULL && today->space.used > 0))
		return result;
	buf_printf(&line, LABEL " used=%" PRIu64 " free=%" PRIu64,
	    r->space.used, r->space.free);
	if (log_line(&r->site, LOG_BATCHES, buf_slice(&line), err) == -1)
		result = -1;
	buf_free(&line);
	return result;
}
