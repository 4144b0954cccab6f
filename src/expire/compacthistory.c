/* compacthistory.c - rewriting history without what is dead or forgotten. */
#include "compacthistory.h"

#include <time.h>

#include "news/base/progress.h"
#include "news/commit/turn.h"
#include "news/format/date.h"
#include "news/history/history.h"
#include "news/history/newhistory.h"
#include "news/history/takedowns.h"

struct copying {
	int64_t forget_before;
	struct compaction *done;
	struct newhistory *history;
	struct buf line;
	uint64_t end; /* of the last whole line */

	/* What will refuse the IDs that are forgotten (takedowns.h). */
	int64_t reach, latest_reach;
	struct buf cancelled, early;
};

static void
forget(struct copying *c, const struct histline *h)
{
	/* An article can be dated up to a day after it came. */
	const int64_t dated = h->arrival + DAY;

	c->done->forgotten++;
	if (histline_is_cancelled(h))
		buf_printf(&c->cancelled, "%.*s\n", SLICE_ARGS(h->id));
	/* A reach so late would refuse news that is still on its way. */
	if (dated > c->latest_reach)
		buf_printf(&c->early, "%.*s\n", SLICE_ARGS(h->id));
	else if (dated > c->reach)
		c->reach = dated;
}

static int
keep_refusing(const struct expire_lock *lock, const struct copying *c,
    struct error *err)
{
	const struct dir *ctl = &lock->site->ctl;
	struct stat st;
	int listed;

	if (history_advance_reach(lock, c->reach, err) == -1 ||
	    (listed = dir_stat(ctl, FORGOTTEN_FILE, &st, err)) == -1)
		return -1;
	/* All that it lists came before it was written. */
	if (listed == 0 && st.st_mtime + DAY < c->reach &&
	    dir_remove(ctl, FORGOTTEN_FILE, err) == -1)
		return -1;
	if (takedowns_record(lock, FORGOTTEN_FILE, buf_slice(&c->early), err) ==
	    -1)
		return -1;
	return takedowns_record(lock, CANCELLED_FILE, buf_slice(&c->cancelled),
	    err);
}

static int
copy_line(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct copying *c = context;
	struct histline h;

	progress_show("compacting history", offset, c->done->before);
	/* A torn last line is carried over, to stay last until it is mended. */
	if (!slice_ends(line, "\n") && offset + line.len == c->done->before)
		return 0;
	c->end = offset + line.len;
	if (histline_is_replaced(line))
		return 0;
	if (histline_parse(line, &h)) {
		if (h.arrival < c->forget_before &&
		    !histline_has(&h, LINK_LIVE)) {
			forget(c, &h);
			return 0;
		}
		c->line.len = 0;
		histline_compact(&c->line, &h);
		line = buf_slice(&c->line);
	}
	c->done->after += line.len;
	return newhistory_add(c->history, line, err);
}

int
compact(const struct expire_lock *lock, int64_t forget_before,
    struct compaction *done, struct error *err)
{
	const struct site *site = lock->site;
	const int64_t now = time(NULL);
	struct turn *turn = NULL;
	struct copying c = { .forget_before = forget_before, .done = done };
	int result = 0;

	*done = (struct compaction){ 0 };
	/* Only a pretended time can ask for a reach in the future. */
	c.latest_reach = forget_before > now - DAY ? now - DAY : now;
	if (turn_settled_history(lock, &done->before, err) == -1 ||
	    (c.history = newhistory_begin(lock, err)) == NULL ||
	    history_each(site, 0, done->before, copy_line, &c, err) == -1 ||
	    newhistory_prepare(c.history, err) == -1 ||
	    (done->forgotten > 0 && keep_refusing(lock, &c, err) == -1) ||
	    (turn = turn_begin(site, err)) == NULL ||
	    newhistory_install(c.history, turn, c.end, err) == -1)
		result = -1;
	turn_end(turn);
	newhistory_free(c.history);
	buf_free(&c.line);
	buf_free(&c.cancelled);
	buf_free(&c.early);
	return result;
}
