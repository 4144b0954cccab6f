/* arrivals.c - a list of articles that have been read, and their verdicts. */
#include "news/relay/arrivals.h"

#include <stdlib.h>

#define MOST_ARRIVALS 4096

bool
arrivals_fit(const struct arrivals *list, size_t len)
{
	return list->count == 0 ||
	    (list->count < MOST_ARRIVALS &&
		list->text.len + len <= ARRIVALS_BYTES);
}

struct arrival *
arrivals_add(struct arrivals *list, struct slice text)
{
	struct slice copy = { .len = text.len };

	if (!arrivals_fit(list, text.len))
		abort();
	/* All the room at once, since the parsed headers point into it. */
	if (list->count == 0) {
		list->text.len = 0;
		(void)buf_reserve(&list->text,
		    text.len > ARRIVALS_BYTES ? text.len : ARRIVALS_BYTES);
	}
	copy.p = list->text.p + list->text.len;
	buf_add(&list->text, text);
	list->v = mem_grow(list->v, list->count, &list->room, sizeof *list->v);
	list->v[list->count] = (struct arrival){ .article.text = copy };
	return &list->v[list->count++];
}

void
arrivals_add_refused(struct arrivals *list, enum arrival_kind kind,
    struct slice text, const char *reason)
{
	struct arrival *a = arrivals_add(list, text);
	struct error ignored; /* whatever headers it has are of use */

	a->kind = kind;
	(void)article_parse(&a->article, a->article.text, ARRIVAL_START_BYTES,
	    &ignored);
	arrivals_refuse(list, a, VERDICT_UNFIT, reason);
}

void
arrivals_refuse(struct arrivals *list, struct arrival *a, enum verdict verdict,
    const char *reason)
{
	a->verdict = verdict;
	a->reason = arena_copy(&list->reasons, slice_of(reason)).p;
}

void
arrivals_clear(struct arrivals *list)
{
	if (list->text.len > ARRIVALS_BYTES)
		buf_free(&list->text);
	list->text.len = list->count = 0;
	arena_free(&list->reasons);
}

void
arrivals_free(struct arrivals *list)
{
	free(list->v);
	buf_free(&list->text);
	arena_free(&list->reasons);
	*list = (struct arrivals){ 0 };
}
