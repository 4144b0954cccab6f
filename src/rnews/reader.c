/* reader.c - a thread that reads one input ahead of the filing. */
#include "reader.h"

#include "news/base/os.h"

/*
 * Milliseconds for which an article waits for more input to share its commit.
 */
#define MOST_DELAY 500

/* Only the reading thread changes `filled', so it needs no mutex to read it. */
static struct arrivals *
current_list(struct reader *r)
{
	return &r->lists[r->filled % READER_LISTS];
}

/* Hand over the current list, and wait until at most so many are in use. */
static void
hand_over(struct reader *r, size_t most_in_use)
{
	mutex_lock(&r->mutex);
	r->filled += current_list(r)->count > 0;
	r->never_waits = r->splitter->input->seekable &&
	    r->intake->site->conf.filter[0] == '\0' && most_in_use > 0;
	cond_wake(&r->changed);
	while (r->filled - r->released > most_in_use && !r->cancelled)
		cond_wait(&r->changed, &r->mutex);
	mutex_unlock(&r->mutex);
}

static int
check_cancelled(const struct reader *r, struct error *err)
{
	return r->cancelled ?
	    error_set(err, ERROR_SYSTEM, "reading was abandoned") :
	    0;
}

/* What has come on a slow pipe is filed without waiting for a full list. */
static int
while_waiting(void *context, struct error *err)
{
	struct reader *r = context;

	if (!r->cancelled && current_list(r)->count > 0 &&
	    os_millis() - r->list_begun >= MOST_DELAY)
		hand_over(r, READER_LISTS - 1);
	return check_cancelled(r, err);
}

/* An article larger than a list is alone in memory: no other list is in use. */
static int
make_room(struct reader *r, size_t len, struct error *err)
{
	const struct arrivals *list = current_list(r);
	const bool large = len > ARRIVALS_BYTES;

	if (large || list->text.len > ARRIVALS_BYTES)
		hand_over(r, 0);
	else if (!arrivals_fit(list, len))
		hand_over(r, READER_LISTS - 1);
	if (check_cancelled(r, err) == -1)
		return -1;
	if (current_list(r)->count == 0)
		r->list_begun = os_millis();
	for (size_t i = 0; large && i < READER_LISTS; i++)
		arrivals_free(&r->lists[i]);
	return 0;
}

static int
read_all(struct reader *r, struct error *err)
{
	struct piece p;
	int result;

	while ((result = split_next(r->splitter, &p, err)) == 1) {
		if (make_room(r, p.text.len, err) == -1)
			return -1;
		if (p.kind != ARRIVAL_WHOLE)
			arrivals_add_refused(current_list(r), p.kind, p.text,
			    p.reason);
		else if (intake_add(r->intake, current_list(r), p.text, err) ==
		    -1)
			return -1;
	}
	return result;
}

static void *
run(void *argument)
{
	struct reader *r = argument;

	r->result = read_all(r, &r->error);
	/*
	 * Its buffer is as large as the largest article; the commit needs the
	 * room.
	 */
	stream_free(&r->splitter->input->text);
	mutex_lock(&r->mutex);
	if (!r->cancelled)
		r->filled += current_list(r)->count > 0;
	r->ended = true;
	cond_wake(&r->changed);
	mutex_unlock(&r->mutex);
	return NULL;
}

int
reader_start(struct reader *r, struct splitter *splitter, struct intake *intake,
    struct error *err)
{
	*r = (struct reader){ .splitter = splitter,
		.intake = intake,
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER };
	splitter->input->text.tick = while_waiting;
	splitter->input->text.tick_context = r;
	return thread_start(&r->thread, run, r, err);
}

struct arrivals *
reader_next(struct reader *r)
{
	struct arrivals *list = NULL;

	mutex_lock(&r->mutex);
	while (r->filled == r->taken && !r->ended)
		cond_wait(&r->changed, &r->mutex);
	if (r->filled > r->taken)
		list = &r->lists[r->taken++ % READER_LISTS];
	mutex_unlock(&r->mutex);
	return list;
}

enum reader_state
reader_state(struct reader *r)
{
	enum reader_state state = READER_READY;

	mutex_lock(&r->mutex);
	if (r->filled == r->taken)
		state = r->ended ? READER_ENDED : READER_BUSY;
	mutex_unlock(&r->mutex);
	return state;
}

bool
reader_has_more(struct reader *r)
{
	mutex_lock(&r->mutex);
	while (r->filled == r->taken && !r->ended && r->never_waits)
		cond_wait(&r->changed, &r->mutex);
	mutex_unlock(&r->mutex);
	return reader_state(r) == READER_READY;
}

void
reader_release(struct reader *r, size_t keep)
{
	mutex_lock(&r->mutex);
	while (r->taken - r->released > keep)
		arrivals_clear(&r->lists[r->released++ % READER_LISTS]);
	cond_wake(&r->changed);
	mutex_unlock(&r->mutex);
}

int
reader_finish(struct reader *r, struct error *err)
{
	mutex_lock(&r->mutex);
	r->cancelled = true;
	cond_wake(&r->changed);
	mutex_unlock(&r->mutex);
	thread_join(r->thread);
	for (size_t i = 0; i < READER_LISTS; i++)
		arrivals_free(&r->lists[i]);
	*err = r->error;
	return r->result;
}
