/* cancel.c - acting on the cancels that commits have queued. */
#include "news/removal/cancel.h"

#include <errno.h>

#include "cancelline.h"
#include "news/commit/turn.h"
#include "news/feed/queue.h"
#include "news/history/index.h"
#include "news/removal/removal.h"
#include "news/rules/held.h"
#include "news/site/lock.h"
#include "news/site/log.h"
#include "news/store/store.h"

/* How many cancels are judged in one turn. */
#define TURN 1000
/* Bytes of the queue in a round, each of which rewrites its overviews. */
#define ROUND (16 * MIB)

struct round {
	const struct site *site;
	struct store *store;
	struct index *index;
	struct removal removal;
	struct log log;
	struct buf text;

	/* The lines of the cancels: */
	struct buf early;  /* whose targets have not come */
	struct buf proven; /* whose keys have just been seen to fit */
	struct buf obeyed; /* that the removal is for */
	struct buf failed; /* that are for the next run, because of: */
	struct error fault;
};

static void
add_line(struct buf *b, struct slice line)
{
	buf_add(b, slice_trim(line));
	buf_add_char(b, '\n');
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

/*
 * A cancel whose key fits is queued again as proven, before anything goes.
 * After a crash, the Cancel-Lock may no longer be there to read.
 */
static void
check_key(struct round *r, struct slice line, const struct cancel *cancel,
    const struct histline *target)
{
	/* The header as stored has our Xref too. */
	const size_t most = (size_t)r->site->conf.max_header * 2;
	struct error err;
	const int result =
	    store_read_any(r->store, target->links, most, &r->text, &err);

	if (result == -1) {
		r->fault = err;
		add_line(&r->failed, line);
	} else if (result == FILE_ABSENT) {
		log_outcome(r, cancel,
		    "not obeyed: the article is missing, so no key can be checked");
	} else if (cancel_allowed(r->site, cancel,
		       header_find(buf_slice(&r->text), "Cancel-Lock"))) {
		cancel_format_proven(&r->proven, cancel);
	} else {
		log_outcome(r, cancel, "not obeyed: no Cancel-Key matches");
	}
}

/* Returns FILE_ABSENT unless the target is held.  Then the cancel is done with.
 */
static int
cancel_held(struct round *r, struct slice line, const struct cancel *cancel,
    struct error *err)
{
	char name[HELD_NAME_SIZE];
	struct held h;
	int result;

	held_name(name, cancel->target);
	result = held_load(&h, r->site, name, err);
	if (result == 0 &&
	    !cancel_allowed(r->site, cancel,
		header_find(h.text, "Cancel-Lock")))
		log_outcome(r, cancel, "not obeyed: no Cancel-Key matches");
	else if (result == 0 &&
	    (result = held_remove(r->site, name, err)) == 0) {
		/* History may not know the ID, or be told to forget it. */
		add_line(&r->early, line);
		log_outcome(r, cancel, "obeyed");
	}
	buf_free(&h.contents);
	if (result == -1) {
		r->fault = *err;
		add_line(&r->failed, line);
	}
	return result;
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
	result = index_find(r->index, turn, cancel.target, &hit, err);
	if ((result == 0 ||
		(result == 1 && slice_is(hit.entry.note, NOTE_REFUSED))) &&
	    cancel_held(r, line, &cancel, err) != FILE_ABSENT)
		return 0;
	if (result == 0) {
		add_line(&r->early, line);
		log_outcome(r, &cancel, "waits for the article");
	} else if (result == 1 && !histline_has(&hit.entry, LINK_LIVE)) {
		/* If it has only expired, it may yet be restored. */
		if (!histline_is_cancelled(&hit.entry) &&
		    !slice_is(hit.entry.note, NOTE_REFUSED))
			add_line(&r->early, line);
		log_outcome(r, &cancel, "finds the article gone");
	} else if (result == 1 &&
	    cancel_allowed(r->site, &cancel, slice_of(""))) {
		removal_add_article(&r->removal, &hit);
		add_line(&r->obeyed, line);
	} else if (result == 1) {
		check_key(r, line, &cancel, &hit.entry);
	}
	return result == -1 ? -1 : 0;
}

/* In one turn, so that no target can slip in between looking and waiting. */
static int
judge_some(struct round *r, struct stream *lines, bool *ended,
    struct error *err)
{
	struct slice line;
	struct turn *turn = turn_begin(r->site, err);
	int result = turn != NULL ? index_update(r->index, turn, err) : -1;

	for (size_t i = 0; i < TURN && result == 0; i++) {
		if ((result = stream_line(lines, &line, err)) != 1) {
			*ended = true;
			break;
		}
		result = judge(r, turn, line, err);
	}
	if (result == 0)
		result =
		    cancelwait_add(turn, r->index, buf_slice(&r->early), err);
	r->early.len = 0;
	turn_finish(turn, result, err);
	return result;
}

/* Cancels that fail go to the end of the queue, and so hold up no others. */
static int
carry_out(struct round *r, const struct expire_lock *lock, struct queue *q,
    struct error *err)
{
	struct cancel cancel;
	struct error fault;

	if (r->proven.len > 0 &&
	    queue_add(r->site, QUEUE_CANCELS, buf_slice(&r->proven), err) == -1)
		return -1;
	if (removal_run(&r->removal, lock, LINK_CANCELLED, &fault) == -1) {
		r->fault = fault;
		buf_add(&r->failed, buf_slice(&r->obeyed));
		r->obeyed.len = 0;
	}
	for (struct slice rest = buf_slice(&r->obeyed);
	     cancel_parse(slice_cut(&rest, '\n'), &cancel);)
		log_outcome(r, &cancel, "obeyed");
	if (r->failed.len > 0 &&
	    queue_defer(q, buf_slice(&r->failed), err) == -1)
		return -1;
	return queue_advance(q, q->lines.offset, err);
}

/* Returns 0, or 1 if some have failed, as *fault says; or -1. */
static int
settle_round(const struct expire_lock *lock, struct queue *q,
    struct error *fault, struct error *err)
{
	const struct site *site = lock->site;
	struct round r = { .site = site,
		.index = index_new(site),
		.store = store_open(site, STORE_ANY_ORDER, err) };
	const uint64_t stop = q->lines.offset + ROUND;
	bool ended = false;
	int result = r.store != NULL ? 0 : -1;

	while (result == 0 && !ended && q->lines.offset < stop)
		result = judge_some(&r, &q->lines, &ended, err);
	if (result == 0 && (result = carry_out(&r, lock, q, err)) == 0)
		result = log_flush(&r.log, site, err);
	if (result == 0 && r.failed.len > 0) {
		*fault = r.fault;
		result = 1;
	}
	store_close(r.store);
	index_free(r.index);
	removal_free(&r.removal);
	log_free(&r.log);
	buf_free(&r.text);
	buf_free(&r.early);
	buf_free(&r.proven);
	buf_free(&r.obeyed);
	buf_free(&r.failed);
	return result;
}

/* Returns as settle_round() does, with any reason in err. */
static int
settle_queue(const struct expire_lock *lock, struct error *err)
{
	struct error fault;
	struct queue q;
	bool failed = false;
	int result = queue_open(&q, lock->site, QUEUE_CANCELS, true, err);

	while (result != -1 && (result = queue_claim(&q, err)) == 1)
		failed |= (result = settle_round(lock, &q, &fault, err)) == 1;
	if (queue_close(&q, result, err) == -1)
		return -1;
	if (failed)
		*err = fault;
	return failed;
}

int
cancel_settle(struct expire_lock *lock, struct error *err)
{
	struct turn *turn;
	int result, failures = 0;

	do {
		turn = turn_begin_filing(lock->site, err);
		result = turn != NULL ?
		    queue_has_work(lock->site, QUEUE_CANCELS, err) :
		    -1;
		if (result != 1)
			break;
		turn_end(turn);
		turn = NULL;
		/*
		 * After a failure, go round once more, for those just proven.
		 */
		if ((result = settle_queue(lock, err)) == 1 && ++failures == 2)
			result = -1;
	} while (result != -1);
	/* Within the turn, so whoever queues the next finds the lock free. */
	expire_lock_release(lock);
	turn_end(turn);
	return result;
}

int
cancel_release(struct expire_lock *lock, int result, struct error *err)
{
	if (result != -1)
		return cancel_settle(lock, err);
	expire_lock_release(lock);
	return -1;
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
