/*
 * offer.c - the sender vianntp, which makes no batches.  The server answers for
 * each article, so each leaves the queue by itself.
 */
#include "batcher.h"
#include "news/base/os.h"
#include "news/base/progress.h"
#include "news/cli/program.h"
#include "news/format/article.h"
#include "news/nntp/sender.h"

#define SAVE_INTERVAL 100 /* milliseconds */
/* A server that defers so many in a row is taking nothing for now. */
#define MOST_DEFERRED 2000

struct offering {
	struct target *target;
	struct tally *tally;
	struct sender *sender;
	struct store *store;

	/* What the queue has not yet been told. */
	uint64_t reached, saved, saved_at;
	struct buf deferred;

	unsigned deferred_in_a_row;
	bool unreadable; /* some article was, and this is why: */
	struct error why;
};

static int
save(struct offering *o, struct error *err)
{
	struct queue *q = &o->target->queue;

	if (o->reached == o->saved)
		return 0;
	if (queue_settle(q, o->reached, buf_slice(&o->deferred), err) == -1)
		return -1;
	o->deferred.len = 0;
	o->saved = o->reached;
	o->saved_at = os_millis();
	progress_show(o->target->name, o->reached, q->lines.end);
	return 0;
}

static void
defer(struct offering *o, struct slice line)
{
	buf_add(&o->deferred, line);
	buf_add_char(&o->deferred, '\n');
	o->deferred_in_a_row++;
}

static int
settle(void *context, bool deferred, struct slice line, uint64_t place,
    struct error *err)
{
	struct offering *o = context;

	if (deferred)
		defer(o, line);
	else
		o->deferred_in_a_row = 0;
	o->reached = place;
	return os_millis() - o->saved_at < SAVE_INTERVAL ? 0 : save(o, err);
}

static int
offer_line(struct offering *o, struct slice line, struct error *err)
{
	struct target *t = o->target;
	struct buf text = { 0 };
	struct error why;
	int result = 0;

	if (store_read_queued(o->store, line, &text, &why) == -1) {
		o->unreadable = true;
		o->why = why;
		defer(o, line);
	} else if (text.len == 0) {
		o->tally->gone++;
	} else if (t->parms->builder == BUILDER_POST &&
	    !posted_here(buf_slice(&text))) {
		o->tally->foreign++;
	} else if (t->provider != NULL &&
	    (result = provider_carries(t->provider, t->site,
		 header_find(buf_slice(&text), "Newsgroups"), err)) != 1) {
		o->tally->uncarried += result == 0;
	} else {
		result = sender_offer(o->sender, &text, line,
		    t->queue.lines.offset, err);
	}
	buf_free(&text);
	return result;
}

static int
offer_lines(struct offering *o, struct error *err)
{
	struct stream *lines = &o->target->queue.lines;
	struct slice line;
	int result = 0;

	while (o->deferred_in_a_row < MOST_DEFERRED &&
	    (result = stream_line(lines, &line, err)) == 1)
		if ((line = slice_trim(line)).len > 0 &&
		    offer_line(o, line, err) == -1)
			return -1;
	if (result == -1 || sender_settle(o->sender, err) == -1)
		return -1;
	if (result == 0 && lines->offset < lines->end)
		return error_set(err, ERROR_SYSTEM,
		    "read %s: it shrank meanwhile", o->target->queue.work.path);
	o->reached = lines->offset;
	return 0;
}

/* Offer what has been claimed.  Returns 1 to claim again, 0 to stop, or -1. */
static int
offer_claim(struct offering *o, struct error *err)
{
	const struct queue *q = &o->target->queue;
	const uint64_t start = q->lines.offset;
	struct error second;
	int result;

	o->reached = o->saved = start;
	o->saved_at = os_millis();
	o->deferred.len = o->deferred_in_a_row = 0;
	if ((o->store = store_open(q->site, STORE_IN_ORDER, err)) == NULL)
		return -1;
	result = offer_lines(o, err);
	store_close(o->store);
	if (save(o, result == -1 ? &second : err) == -1)
		return -1;
	if (result == 0)
		return q->retrying || o->reached == q->lines.end;
	/* An old article that ends every call must not hold up new ones. */
	return q->retrying && o->reached > start &&
		sender_start_over(o->sender, err) ?
	    1 :
	    -1;
}

int
offer_queue(struct target *t, struct tally *sent, struct error *err)
{
	const struct batchparm *p = t->parms;
	struct remote remote = { .starttls = p->starttls,
		.no_deflate = p->no_deflate };
	struct offering o = { .target = t, .tally = sent };
	int result;

	if (remote_parse(&remote, slice_of(p->argument), err) == -1)
		return error_wrap(err, "%s/batchparms:%u", t->site->ctl.path,
		    p->line);
	o.sender = sender_new((struct sender_options){ .site = t->site,
	    .remote = &remote,
	    .name = t->name,
	    .post = p->builder == BUILDER_POST,
	    .provider = t->provider,
	    .posted_here = posted_here,
	    .settle = settle,
	    .context = &o,
	    .report = program_report });
	result = build_check(t, err) == -1 ? -1 : 1;
	while (result == 1 && (result = queue_claim(&t->queue, err)) == 1)
		result = offer_claim(&o, err);
	if (result == 0 && o.unreadable) {
		*err = o.why;
		result = -1;
	}
	buf_free(&o.deferred);
	return sender_finish(o.sender, result, &sent->answers, err);
}
