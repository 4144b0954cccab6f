/* watch.c - under -w, which sites to serve again, and when. */
#include "batcher.h"
#include "news/base/os.h"
#include "news/base/stop.h"

/* In milliseconds. */
#define LOOK_INTERVAL 500
#define REST 10000

bool
watch_is_due(const struct watch *w, const struct site *site, const char *name)
{
	const uint64_t *rest_end = table_get(&w->rests, slice_of(name));
	struct error ignored; /* the next run will say what is wrong */
	struct buf queue = { 0 };
	bool due;

	if (!w->again)
		return true;
	queue_name_for(&queue, slice_of(name));
	due = (rest_end == NULL || os_millis() >= *rest_end) &&
	    (queue_has_news(site, buf_string(&queue), &ignored) == 1 ||
		has_submissions(site, name));
	buf_free(&queue);
	return due;
}

void
watch_rest(struct watch *w, const char *name)
{
	uint64_t *rest_end = table_get(&w->rests, slice_of(name));

	if (rest_end == NULL) {
		rest_end = arena_alloc(&w->arena, sizeof *rest_end);
		(void)table_add(&w->rests,
		    arena_copy(&w->arena, slice_of(name)), rest_end);
	}
	*rest_end = os_millis() + REST;
}

bool
watch_wait(struct watch *w)
{
	w->again = true;
	if (stop_requested() || os_millis() >= w->end)
		return false;
	os_pause(LOOK_INTERVAL * 1000);
	return !stop_requested();
}

void
watch_free(struct watch *w)
{
	table_free(&w->rests);
	arena_free(&w->arena);
}
