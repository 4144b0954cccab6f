/* strays.c - finding what history has lost track of, for a takedown. */
#include "strays.h"

#include <stdlib.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/format/article.h"

/* Overview's fields start with a tab; then come Subject, From and Date. */
#define TABS_BEFORE_ID 4

struct search {
	const struct site *site;
	struct store *store;
	const struct id_list *ids;
	struct removal *due;
	struct buf text;
	struct names groups;

	/* Of the group in hand: */
	struct numbers held; /* 0 for one that overview says is another's */
	size_t next; /* of those, the first that overview has not passed */
	struct numbers named; /* that overview lists with one of the IDs */
};

static int
note_group(void *context, struct slice group, struct error *err)
{
	struct search *s = context;

	names_add(&s->groups, mem_string(group));
	return stop_check(err);
}

static int
note_line(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	struct search *s = context;
	struct numbers *named = &s->named;

	(void)err;
	for (int i = 0; i < TABS_BEFORE_ID; i++)
		(void)slice_cut(&fields, '\t');
	if (id_list_has(s->ids, slice_trim(slice_cut(&fields, '\t')))) {
		named->v = mem_grow(named->v, named->count, &named->room,
		    sizeof number);
		named->v[named->count++] = number;
	}
	for (; s->next < s->held.count && s->held.v[s->next] <= number;
	     s->next++)
		if (s->held.v[s->next] == number)
			s->held.v[s->next] = 0;
	return 0;
}

/* Overview may be wrong, so it is believed only if the article cannot say. */
static int
judge_link(struct search *s, struct link link, bool named, struct error *err)
{
	const int result = store_read(s->store, link,
	    (size_t)s->site->conf.max_header, &s->text, err);

	if (result == -1 && err->cause != STORE_DAMAGED)
		return -1;
	if (result != 0 ? named :
			  id_list_has(s->ids,
			      header_find(buf_slice(&s->text), "Message-ID")))
		(void)removal_add(s->due, link, DUE_NOT_IN_HISTORY);
	else if (named)
		return error_set(err, ERROR_SYSTEM,
		    "the overview of %.*s has one's line under another's number; newscheck -r mends it",
		    SLICE_ARGS(link.group));
	return 0;
}

static int
search_group(struct search *s, struct slice group, struct error *err)
{
	int result = 0;

	s->next = s->named.count = 0;
	if (store_numbers(s->store, group, &s->held, err) == -1 ||
	    store_overview(s->store, group, 0, UINT32_MAX, note_line, s, err) ==
		-1)
		return -1;
	for (size_t i = 0; i < s->named.count && result == 0; i++)
		result = judge_link(s, (struct link){ group, s->named.v[i] },
		    true, err);
	for (size_t i = 0; i < s->held.count && result == 0; i++)
		if (s->held.v[i] != 0)
			result = judge_link(s,
			    (struct link){ group, s->held.v[i] }, false, err);
	return result;
}

int
strays_find(struct store *store, const struct site *site,
    const struct id_list *ids, struct removal *due, struct error *err)
{
	struct search s = {
		.site = site, .store = store, .ids = ids, .due = due
	};
	int result = store_each_group(store, note_group, &s, err);
	struct error fault;

	for (size_t i = 0; i < s.groups.count; i++) {
		progress_show("searching overview", i, s.groups.count);
		if (stop_check(&fault) == -1 ||
		    search_group(&s, slice_of(s.groups.v[i]), &fault) == -1) {
			*err = fault;
			result = -1;
		}
	}
	names_free(&s.groups);
	buf_free(&s.text);
	free(s.held.v);
	free(s.named.v);
	return result;
}
