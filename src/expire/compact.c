/* compact.c - rewriting history without its dead links and forgotten IDs. */
#include "compact.h"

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
	struct buf cancelled; /* those forgotten IDs that must stay refused */
	uint64_t end;	      /* of the last whole line */
	int64_t latest;	      /* arrival of any ID that is forgotten */
};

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
			c->done->forgotten++;
			if (h.arrival > c->latest)
				c->latest = h.arrival;
			if (histline_is_cancelled(&h))
				buf_printf(&c->cancelled, "%.*s\n",
				    SLICE_ARGS(h.id));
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
	struct turn *turn = NULL;
	struct copying c = { .forget_before = forget_before, .done = done };
	int result = 0;

	*done = (struct compaction){ 0 };
	if (turn_settled_history(lock, &done->before, err) == -1 ||
	    (c.history = newhistory_begin(lock, err)) == NULL ||
	    history_each(site, 0, done->before, copy_line, &c, err) == -1 ||
	    newhistory_prepare(c.history, err) == -1 ||
	    takedowns_record(lock, CANCELLED_FILE, buf_slice(&c.cancelled),
		err) == -1 ||
	    /* An article can be dated up to a day after it came. */
	    (done->forgotten > 0 &&
		history_advance_reach(lock, c.latest + DAY, err) == -1) ||
	    (turn = turn_begin(site, err)) == NULL ||
	    newhistory_install(c.history, turn, c.end, err) == -1)
		result = -1;
	turn_end(turn);
	newhistory_free(c.history);
	buf_free(&c.line);
	buf_free(&c.cancelled);
	return result;
}
