/* compacthistory.c - rewriting history without what is dead or forgotten. */
#include "compacthistory.h"

#include <time.h>

#include "news/base/progress.h"
#include "news/commit/turn.h"
#include "news/format/date.h"
#include "news/history/history.h"
#include "news/history/newhistory.h"

struct copying {
	int64_t forget_before, now;
	struct compaction *done;
	struct newhistory *history;
	struct buf line;
	uint64_t end;  /* of the last whole line */
	int64_t reach; /* which will refuse the IDs that are forgotten */
};

static void
forget(struct copying *c, const struct histline *h)
{
	if (slice_starts(h->id, SPILL_START))
		return;
	c->done->forgotten++;
	/* An article can be dated up to a day after it came. */
	if (h->arrival + DAY > c->reach)
		c->reach = h->arrival + DAY;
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
		if (histline_may_go(&h, c->forget_before, c->now) &&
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
	struct copying c = {
		.forget_before = forget_before, .now = now, .done = done
	};
	int result = 0;

	*done = (struct compaction){ 0 };
	/*
	 * A pretended time can ask for a reach so late that it would refuse
	 * news which is still on its way.
	 */
	if (forget_before > now - DAY)
		c.forget_before = now - 2 * DAY;
	if (turn_settled_history(lock, &done->before, err) == -1 ||
	    (c.history = newhistory_begin(lock, err)) == NULL ||
	    history_each(site, 0, done->before, copy_line, &c, err) == -1 ||
	    newhistory_prepare(c.history, err) == -1 ||
	    (done->forgotten > 0 &&
		history_advance_reach(lock, c.reach, err) == -1) ||
	    (turn = turn_begin(site, err)) == NULL ||
	    newhistory_install(c.history, turn, c.end, err) == -1)
		result = -1;
	turn_finish(turn, result, err);
	newhistory_free(c.history);
	buf_free(&c.line);
	return result;
}
