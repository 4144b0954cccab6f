/* reader.c - a thread that reads one input ahead of the filing. */
#include "reader.h"

#include "news/base/os.h"

/*
 * Milliseconds for which an article waits for more input to share its commit.
 */
#define MOST_DELAY 500

static struct arrivals *
current_list(struct reader *r)
{
	return &r->lists[pipeline_filling(&r->pipeline)];
}

static int
hand_over(struct reader *r, struct error *err)
{
	r->never_waits = r->splitter->input->seekable &&
	    !filter_is_set(&r->intake->site->conf);
	return current_list(r)->count > 0 ?
	    pipeline_hand_over(&r->pipeline, err) :
	    0;
}

/* Begin another list, once so many are free. */
static int
next_list(struct reader *r, size_t wanted, struct error *err)
{
	if (hand_over(r, err) == -1 ||
	    pipeline_await_room(&r->pipeline, wanted, err) == -1)
		return -1;
	arrivals_clear(current_list(r));
	return 0;
}

/* What has come on a slow pipe is filed without waiting for a full list. */
static int
while_waiting(void *context, struct error *err)
{
	struct reader *r = context;

	if (current_list(r)->count > 0 &&
	    os_millis() - r->list_begun >= MOST_DELAY)
		return next_list(r, 1, err);
	return pipeline_check(&r->pipeline, err);
}

/* An article larger than a list is alone in memory: no other list is in use. */
static int
make_room(struct reader *r, size_t len, struct error *err)
{
	const struct arrivals *list = current_list(r);
	const bool alone =
	    len > ARRIVALS_BYTES || list->text.len > ARRIVALS_BYTES;

	if (pipeline_check(&r->pipeline, err) == -1 ||
	    ((alone || !arrivals_fit(list, len)) &&
		next_list(r, alone ? READER_LISTS : 1, err) == -1))
		return -1;
	if (current_list(r)->count == 0)
		r->list_begun = os_millis();
	for (size_t i = 0; alone && i < READER_LISTS; i++)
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

static int
fill_lists(void *context, struct error *err)
{
	struct reader *r = context;
	const int result = read_all(r, err);

	/* It is as large as the largest article; the commit needs the room. */
	stream_free(&r->splitter->input->text);
	r->done = true;
	return hand_over(r, err) == -1 ? -1 : result;
}

int
reader_run(struct reader *r, struct splitter *splitter, struct intake *intake,
    int (*take)(void *context, size_t list, struct error *err), void *context,
    struct error *err)
{
	int result;

	/* The store's writers may still point into the latest list. */
	*r = (struct reader){ .splitter = splitter,
		.intake = intake,
		.pipeline = { .fill = fill_lists,
		    .context = r,
		    .slots = READER_LISTS,
		    .keep = 1 } };
	splitter->input->text.tick = while_waiting;
	splitter->input->text.tick_context = r;
	result = pipeline_run(&r->pipeline, take, context, err);
	for (size_t i = 0; i < READER_LISTS; i++)
		arrivals_free(&r->lists[i]);
	return result;
}

bool
reader_has_ended(struct reader *r)
{
	return pipeline_state(&r->pipeline, r->done) == PIPELINE_ENDED;
}

bool
reader_has_more(struct reader *r)
{
	return pipeline_state(&r->pipeline, r->never_waits) == PIPELINE_READY;
}
