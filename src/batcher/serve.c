/* serve.c - compress on all cores, send in order. */
#include <inttypes.h>

#include "batcher.h"
#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/cli/program.h"

struct slot {
	struct batch batch;
	struct error why; /* if the batch is unreadable */
};

struct serving {
	struct target *target;
	uint64_t room; /* for so many batches */
	struct tally *sent;
	struct building building;
	struct pipeline pipeline;
	struct slot slots[PIPELINE_MOST_SLOTS];
};

static int
build_all(void *context, struct error *err)
{
	struct serving *s = context;

	for (uint64_t n = 0; n < s->room; n++) {
		struct slot *slot = &s->slots[pipeline_filling(&s->pipeline)];
		int result;

		if (pipeline_await_room(&s->pipeline, 1, err) == -1)
			return -1;
		/* To free the slot's last batch here keeps the sender going. */
		file_drop(&slot->batch.file);
		if ((result = build(&s->building, &slot->batch, err)) != 1)
			return result;
		if (slot->batch.unreadable)
			slot->why = *err;
		if (pipeline_hand_over(&s->pipeline, err) == -1)
			return -1;
	}
	return 0;
}

static int
compress_one(void *context, size_t slot, struct error *err)
{
	struct serving *s = context;

	return compress_batch(s->target, &s->slots[slot].batch, err);
}

static void
add_tally(struct tally *sum, const struct tally *t)
{
	sum->batches += t->articles > 0;
	sum->articles += t->articles;
	sum->bytes += t->bytes;
	sum->compressed += t->compressed;
	sum->gone += t->gone;
	sum->foreign += t->foreign;
}

/*
 * Returns 1 to go on, 0 to claim again, or -1.  Only the admin's own sender or
 * a mailer can object to a batch: the others take any, or none.
 */
static int
deliver(void *context, size_t slot, struct error *err)
{
	const struct serving *s = context;
	struct target *t = s->target;
	const struct batch *batch = &s->slots[slot].batch;
	const struct tally *tally = &batch->tally;

	if (stop_check(err) == -1)
		return -1;
	if (batch->unreadable) {
		*err = s->slots[slot].why;
		return queue_fail(&t->queue, batch->queue_end, err);
	}
	if (tally->articles > 0 && send_batch(t, batch, err) == -1)
		return t->parms->sender == SENDER_SHELL ||
			t->parms->sender == SENDER_MAIL ?
		    queue_fail(&t->queue, batch->queue_end, err) :
		    -1;
	add_tally(s->sent, tally);
	if (t->verbose && tally->articles > 0)
		program_print("%s: batch %" PRIu64 ": %" PRIu64
			      " article%s, %" PRIu64 " bytes",
		    t->name, s->sent->batches, tally->articles,
		    plural(tally->articles), tally->compressed);
	progress_show(t->name, batch->queue_end, t->queue.lines.end);
	/* A kill before this sends the one batch again, which does no harm. */
	return queue_advance(&t->queue, batch->queue_end, err) == -1 ? -1 : 1;
}

/* Send what has been claimed of the queue, or up to `room' batches of it. */
static int
serve_claim(struct target *t, uint64_t room, struct tally *sent,
    struct error *err)
{
	/* Beside those being compressed, one is built and one is sent. */
	const size_t slots =
	    2 + (t->parms->compression == COMPRESSION_NONE ? 1 : os_cores());
	struct serving s = { .target = t,
		.room = room,
		.sent = sent,
		.building = { .target = t,
		    .store = store_open(t->site, STORE_IN_ORDER, err) },
		.pipeline = { .fill = build_all,
		    .work = compress_one,
		    .context = &s,
		    .slots = slots } };
	int result;

	if (s.building.store == NULL)
		return -1;
	if (slots > PIPELINE_MOST_SLOTS)
		s.pipeline.slots = PIPELINE_MOST_SLOTS;
	result = pipeline_run(&s.pipeline, deliver, &s, err);
	for (size_t i = 0; i < s.pipeline.slots; i++)
		file_drop(&s.slots[i].batch.file);
	building_free(&s.building);
	return result;
}

int
serve(struct target *t, uint64_t room, struct tally *sent, struct error *err)
{
	int result = build_check(t, err);

	/* Each try may be a connection, and a batch is seldom at fault. */
	if (t->parms->builder == BUILDER_BATCH)
		t->queue.most_failures = 2;
	/* At the limit too, claim once more, to clear a finished work file. */
	while (result == 0 && (result = queue_claim(&t->queue, err)) == 1 &&
	    sent->batches < room)
		result = serve_claim(t, room - sent->batches, sent, err);
	return result == -1 ? -1 : 0;
}
