/* withdrawals.c - what has lately been cancelled or taken down. */
#include "news/history/withdrawals.h"

#include <inttypes.h>

#include "news/base/os.h"
#include "news/site/statefile.h"

#define WITHDRAWALS_FILE "withdrawals"
#define MOST_BYTES (64 * MIB)

static const struct state_format format = { "tidings-withdrawals", 1,
	STATE_DERIVED, NULL };

int
withdrawals_open(struct withdrawals *w, const struct site *site,
    struct error *err)
{
	char start[64];
	struct slice heading;
	ssize_t got;
	int result;

	*w = (struct withdrawals){ 0 };
	if ((result = file_open_optional(&w->file, &site->ctl, WITHDRAWALS_FILE,
		 O_RDONLY, err)) != 0)
		return result;
	if (file_size(&w->file, &w->end, err) == -1 ||
	    (got = file_read_at(&w->file, start, sizeof start, 0, err)) == -1)
		return -1;
	heading = slice_line(&(struct slice){ start, (size_t)got });
	w->start = heading.len;
	if (state_check(&format, w->file.path, &heading, err) == -1)
		return -1;
	return slice_number(slice_word(&heading), INT64_MAX, &w->key) &&
		w->key != 0 ?
	    0 :
	    FILE_ABSENT;
}

int
withdrawals_provide(const struct expire_lock *lock, struct error *err)
{
	struct withdrawals w;
	const int result = withdrawals_open(&w, lock->site, err);

	file_drop(&w.file);
	if (result != FILE_ABSENT)
		return result;
	os_random(&w.key, sizeof w.key);
	return state_replace(&format, &lock->site->ctl, WITHDRAWALS_FILE, err,
	    " %" PRIu64 "\n", w.key % INT64_MAX + 1);
}

int
withdrawals_add(const struct expire_lock *lock, struct slice lines,
    struct error *err)
{
	const struct site *site = lock->site;
	uint64_t size = 0;

	if (lines.len > 0 &&
	    dir_size(&site->ctl, WITHDRAWALS_FILE, &size, err) == -1)
		return -1;
	if (size == 0 ||
	    (size < MOST_BYTES &&
		file_append(&site->ctl, WITHDRAWALS_FILE, lines, "\n", err) ==
		    0 &&
		site_sync(site, &site->ctl, WITHDRAWALS_FILE, CHANGE_FILE,
		    err) == 0))
		return 0;
	/* With a line missing it would mislead. */
	if (dir_remove(&site->ctl, WITHDRAWALS_FILE, err) == -1)
		return -1;
	return site_sync_names(site, err);
}
