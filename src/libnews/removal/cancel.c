/* cancel.c - acting on the cancels that commits have queued. */
#include "news/removal/cancel.h"

#include "cancelline.h"
#include "news/commit/turn.h"
#include "news/feed/queue.h"
#include "news/history/index.h"
#include "news/removal/removal.h"
#include "news/site/lock.h"
#include "news/site/log.h"
#include "news/store/files/spool.h"

/* How many requests are judged in one turn. */
#define ROUND 1000

struct round {
	struct site *site;
	struct index *index;
	struct removal removal;
	struct buf early; /* requests whose targets have not come */
	struct log log;
	struct buf text;
};

/* Does the target's own Cancel-Lock allow it?  Returns 1, 0 or -1. */
static int
allowed(struct round *r, const struct request *request,
    const struct histline *target, struct error *err)
{
	/* The header as stored has our Xref too. */
	const size_t most = (size_t)r->site->conf.max_header * 2;
	const int result =
	    spool_load_any(r->site, target->links, most, &r->text, err);

	if (result == -1)
		return -1;
	/* The files have gone already: we are finishing after a crash. */
	if (result == FILE_ABSENT)
		return 1;
	return request_allowed(r->site, request,
	    header_find(buf_slice(&r->text), "Cancel-Lock"));
}

static void
log_outcome(struct round *r, const struct request *request, const char *outcome)
{
	r->text.len = 0;
	buf_printf(&r->text, "cancel %.*s %s", SLICE_ARGS(request->target),
	    outcome);
	log_add(&r->log, slice_of(r->site->name), LOG_CONTROL, request->by,
	    buf_slice(&r->text));
}

static int
judge(struct round *r, struct slice line, struct error *err)
{
	struct request request;
	struct index_hit hit;
	int result;

	if (!request_parse(line, &request))
		return 0;
	if ((result = index_find(r->index, request.target, &hit, err)) == 0) {
		buf_add(&r->early, slice_trim(line));
		buf_add_char(&r->early, '\n');
		log_outcome(r, &request, "waits for the article");
	} else if (result == 1 && !histline_has(&hit.entry, LINK_LIVE)) {
		log_outcome(r, &request, "finds the article gone");
	} else if (result == 1) {
		if ((result = allowed(r, &request, &hit.entry, err)) == 1)
			removal_add_article(&r->removal, &hit);
		log_outcome(r, &request,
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
	int result = turn_begin(r->site, err);

	if (result == 0)
		result = index_update(r->index, err);
	for (size_t i = 0; i < ROUND && result == 0; i++) {
		if ((result = stream_line(lines, &line, err)) != 1)
			break;
		result = judge(r, line, err);
	}
	if (result == 0)
		result = waiting_add(r->site, buf_slice(&r->early), err);
	turn_end(r->site);
	return result;
}

static int
settle_round(struct site *site, struct queue *q, struct error *err)
{
	struct round r = { .site = site, .index = index_new(site) };
	int result = 0;

	if (judge_some(&r, &q->lines, err) == -1 ||
	    removal_run(&r.removal, site, LINK_CANCELLED, err) == -1 ||
	    queue_advance(q, q->lines.offset, err) == -1 ||
	    log_flush(&r.log, site, err) == -1)
		result = -1;
	index_free(r.index);
	removal_free(&r.removal);
	log_free(&r.log);
	buf_free(&r.early);
	buf_free(&r.text);
	return result;
}

static int
settle_queue(struct site *site, struct error *err)
{
	struct queue q;
	int result = queue_open(&q, site, QUEUE_CANCELS, true, err);

	while (result == 0 && (result = queue_claim(&q, err)) == 1)
		result = settle_round(site, &q, err);
	return queue_close(&q, result, err);
}

int
cancel_settle(struct site *site, struct file *expire_lock, struct error *err)
{
	int result;

	while ((result = turn_begin(site, err)) == 0 &&
	    (result = queue_has_work(site, QUEUE_CANCELS, err)) == 1) {
		turn_end(site);
		if ((result = settle_queue(site, err)) == -1)
			break;
	}
	/*
	 * Within the turn, so whoever queues the next one finds the lock free.
	 */
	lock_release(expire_lock);
	turn_end(site);
	return result;
}

int
cancel_try_settle(struct site *site, struct error *err)
{
	struct file lock;
	int result = queue_has_work(site, QUEUE_CANCELS, err);

	if (result != 1)
		return result;
	result = lock_take(&lock, &site->ctl, LOCK_EXPIRE, false, err);
	if (result == LOCK_BUSY)
		return 0;
	return result == -1 ? -1 : cancel_settle(site, &lock, err);
}
