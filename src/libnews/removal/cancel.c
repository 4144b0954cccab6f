/* cancel.c - acting on the cancels that commits have queued. */
#include "news/removal/cancel.h"

#include <errno.h>

#include "cancelline.h"
#include "news/commit/turn.h"
#include "news/feed/queue.h"
#include "news/history/index.h"
#include "news/removal/removal.h"
#include "news/site/lock.h"
#include "news/site/log.h"
#include "news/store/store.h"

/* How many cancels are judged in one turn. */
#define ROUND 1000

struct round {
	const struct site *site;
	struct store *store;
	struct index *index;
	struct removal removal;
	struct buf early; /* cancels whose targets have not come */
	struct log log;
	struct buf text;
};

/* Does the target's own Cancel-Lock allow it?  Returns 1, 0 or -1. */
static int
allowed(struct round *r, const struct cancel *cancel,
    const struct histline *target, struct error *err)
{
	/* The header as stored has our Xref too. */
	const size_t most = (size_t)r->site->conf.max_header * 2;
	const int result =
	    store_read_any(r->store, target->links, most, &r->text, err);

	if (result == -1)
		return -1;
	/* It has gone already: we are finishing after a crash. */
	if (result == FILE_ABSENT)
		return 1;
	return cancel_allowed(r->site, cancel,
	    header_find(buf_slice(&r->text), "Cancel-Lock"));
}

static void
log_outcome(struct round *r, const struct cancel *cancel, const char *outcome)
{
	r->text.len = 0;
	buf_printf(&r->text, "cancel %.*s %s", SLICE_ARGS(cancel->target),
	    outcome);
	log_add(&r->log, slice_of(r->site->name), LOG_CONTROL, cancel->by,
	    buf_slice(&r->text));
}

static void
keep_waiting(struct round *r, struct slice line)
{
	buf_add(&r->early, slice_trim(line));
	buf_add_char(&r->early, '\n');
}

static int
judge(struct round *r, const struct turn *turn, struct slice line,
    struct error *err)
{
	struct cancel cancel;
	struct index_hit hit;
	int result;

	if (!cancel_parse(line, &cancel))
		return 0;
	if ((result = index_find(r->index, turn, cancel.target, &hit, err)) ==
	    0) {
		keep_waiting(r, line);
		log_outcome(r, &cancel, "waits for the article");
	} else if (result == 1 && !histline_has(&hit.entry, LINK_LIVE)) {
		/* If it has only expired, it may yet be restored. */
		if (!histline_is_cancelled(&hit.entry) &&
		    !slice_is(hit.entry.note, NOTE_REFUSED))
			keep_waiting(r, line);
		log_outcome(r, &cancel, "finds the article gone");
	} else if (result == 1) {
		if ((result = allowed(r, &cancel, &hit.entry, err)) == 1)
			removal_add_article(&r->removal, &hit);
		log_outcome(r, &cancel,
		    result == 1 ? "obeyed" :
				  "not obeyed: no Cancel-Key matches");
	}
	return result == -1 ? -1 : 0;
}

/* In one turn, so that no target can slip in between looking and waiting. */
static int
judge_some(struct round *r, struct stream *lines, struct error *err)
{
	struct slice line;
	struct turn *turn = turn_begin(r->site, err);
	int result = turn != NULL ? index_update(r->index, turn, err) : -1;

	for (size_t i = 0; i < ROUND && result == 0; i++) {
		if ((result = stream_line(lines, &line, err)) != 1)
			break;
		result = judge(r, turn, line, err);
	}
	if (result == 0)
		result = cancelwait_add(turn, buf_slice(&r->early), err);
	turn_end(turn);
	return result;
}

static int
settle_round(const struct expire_lock *lock, struct queue *q, struct error *err)
{
	const struct site *site = lock->site;
	struct round r = { .site = site, .index = index_new(site) };
	int result = 0;

	if ((r.store = store_open(site, STORE_ANY_ORDER, err)) == NULL ||
	    judge_some(&r, &q->lines, err) == -1 ||
	    removal_run(&r.removal, lock, LINK_CANCELLED, err) == -1 ||
	    queue_advance(q, q->lines.offset, err) == -1 ||
	    log_flush(&r.log, site, err) == -1)
		result = -1;
	store_close(r.store);
	index_free(r.index);
	removal_free(&r.removal);
	log_free(&r.log);
	buf_free(&r.early);
	buf_free(&r.text);
	return result;
}

static int
settle_queue(const struct expire_lock *lock, struct error *err)
{
	struct queue q;
	int result = queue_open(&q, lock->site, QUEUE_CANCELS, true, err);

	while (result == 0 && (result = queue_claim(&q, err)) == 1)
		result = settle_round(lock, &q, err);
	return queue_close(&q, result, err);
}

int
cancel_settle(struct expire_lock *lock, struct error *err)
{
	struct turn *turn;
	int result;

	do {
		turn = turn_begin(lock->site, err);
		result = turn != NULL ?
		    queue_has_work(lock->site, QUEUE_CANCELS, err) :
		    -1;
		if (result != 1)
			break;
		turn_end(turn);
		turn = NULL;
	} while ((result = settle_queue(lock, err)) != -1);
	/* Within the turn, so whoever queues the next one finds the lock free.
	 */
	expire_lock_release(lock);
	turn_end(turn);
	return result;
}

int
cancel_try_settle(const struct site *site, struct error *err)
{
	struct expire_lock *lock;
	const int result = queue_has_work(site, QUEUE_CANCELS, err);

	if (result != 1)
		return result;
	if ((lock = expire_lock_take(site, false, err)) == NULL)
		return err->cause == EWOULDBLOCK ? 0 : -1;
	return cancel_settle(lock, err);
}
