/* serve.c - compress on all cores, send in order. */
#include <inttypes.h>

#include "batcher.h"
#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/cli/program.h"

#define MOST_WORKERS 8
#define SLOTS (MOST_WORKERS + 2)

struct slot {
	struct batch batch;
	bool ready;
	int result; /* as from build() */
	struct error err;
};

/* Batch number n is made in slots[n % SLOTS]. */
struct pipeline {
	struct target *target;
	uint64_t room;
	size_t ahead; /* how many batches may be made before their time */

	pthread_mutex_t build_mutex; /* one builds at a time, and so in order */
	struct building building;
	uint64_t built;
	bool exhausted;

	pthread_mutex_t mutex; /* guards the rest, and each slot's `ready' */
	pthread_cond_t changed;
	uint64_t sent;
	bool stopping;
	struct slot slots[SLOTS];
};

/* Wait for a free slot and build in it.  NULL when there is no more to do. */
static struct slot *
build_next(struct pipeline *l)
{
	struct slot *slot = NULL;

	mutex_lock(&l->build_mutex);
	mutex_lock(&l->mutex);
	while (!l->exhausted && !l->stopping && l->built - l->sent == l->ahead)
		cond_wait(&l->changed, &l->mutex);
	if (!l->exhausted && !l->stopping && l->built < l->room)
		slot = &l->slots[l->built++ % SLOTS];
	mutex_unlock(&l->mutex);
	if (slot != NULL) {
		/*
		 * Freeing the slot's last batch here keeps the senders going.
		 */
		file_drop(&slot->batch.file);
		slot->result = build(&l->building, &slot->batch, &slot->err);
		l->exhausted = slot->result != 1;
	}
	mutex_unlock(&l->build_mutex);
	return slot;
}

static void *
work(void *argument)
{
	struct pipeline *l = argument;
	struct slot *slot;

	while ((slot = build_next(l)) != NULL) {
		if (slot->result == 1 &&
		    pack(l->target, &slot->batch, &slot->err) == -1)
			slot->result = -1;
		mutex_lock(&l->mutex);
		slot->ready = true;
		cond_wake(&l->changed);
		mutex_unlock(&l->mutex);
	}
	return NULL;
}

static void
add_tally(struct tally *sum, const struct tally *t)
{
	sum->batches += t->articles > 0;
	sum->articles += t->articles;
	sum->bytes += t->bytes;
	sum->packed += t->packed;
	sum->gone += t->gone;
	sum->foreign += t->foreign;
}

/*
 * Returns 1 to go on, 0 to claim again, or -1.  Only the admin's own sender can
 * object to a batch: the others take any, or none.
 */
static int
deliver(struct target *t, const struct slot *slot, struct tally *sent,
    struct error *err)
{
	const struct batch *batch = &slot->batch;
	const struct tally *tally = &batch->tally;

	if (stop_check(err) == -1)
		return -1;
	if (batch->unreadable) {
		*err = slot->err;
		return queue_fail(&t->queue, batch->queue_end, err);
	}
	if (tally->articles > 0 && send_batch(t, batch, err) == -1)
		return t->parms->sender == SENDER_SHELL ?
		    queue_fail(&t->queue, batch->queue_end, err) :
		    -1;
	add_tally(sent, tally);
	if (t->verbose && tally->articles > 0)
		program_print("%s: batch %" PRIu64 ": %" PRIu64
			      " article%s, %" PRIu64 " bytes",
		    t->name, sent->batches, tally->articles,
		    plural(tally->articles), tally->packed);
	/* A kill before this sends the one batch again, which does no harm. */
	return queue_advance(&t->queue, batch->queue_end, err) == -1 ? -1 : 1;
}

static int
send_in_order(struct pipeline *l, struct tally *sent, struct error *err)
{
	const uint64_t total = l->target->queue.lines.end;

	while (l->sent < l->room) {
		struct slot *slot = &l->slots[l->sent % SLOTS];
		int result;

		mutex_lock(&l->mutex);
		while (!slot->ready)
			cond_wait(&l->changed, &l->mutex);
		mutex_unlock(&l->mutex);
		if (slot->result == -1)
			*err = slot->err;
		if (slot->result != 1)
			return slot->result;
		if ((result = deliver(l->target, slot, sent, err)) != 1)
			return result;
		progress_show(l->target->name, slot->batch.queue_end, total);

		mutex_lock(&l->mutex);
		slot->ready = false;
		l->sent++;
		cond_wake(&l->changed);
		mutex_unlock(&l->mutex);
	}
	return 0;
}

/* Send what has been claimed of the queue, or up to `room' batches of it. */
static int
serve_claim(struct target *t, uint64_t room, struct tally *sent,
    struct error *err)
{
	size_t wanted = t->parms->packing == PACKING_NONE ? 1 : os_cores();
	struct pipeline l = { .target = t,
		.room = room,
		.build_mutex = PTHREAD_MUTEX_INITIALIZER,
		.building = { .target = t,
		    .store = store_open(t->site, STORE_IN_ORDER, err) },
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER };
	pthread_t workers[MOST_WORKERS];
	size_t started = 0;
	int result;

	if (l.building.store == NULL)
		return -1;
	if (wanted > MOST_WORKERS)
		wanted = MOST_WORKERS;
	l.ahead = wanted + 2;
	while (started < wanted &&
	    thread_start(&workers[started], work, &l, err) == 0)
		started++;
	result = started > 0 ? send_in_order(&l, sent, err) : -1;

	mutex_lock(&l.mutex);
	l.stopping = true;
	cond_wake(&l.changed);
	mutex_unlock(&l.mutex);
	while (started > 0)
		thread_join(workers[--started]);
	for (size_t i = 0; i < SLOTS; i++)
		file_drop(&l.slots[i].batch.file);
	building_free(&l.building);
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
