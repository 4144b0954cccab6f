/* rebuild.c - writing many groups' overviews anew, with few barriers. */
#include <stdlib.h>

#include "news/base/parallel.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/format/article.h"
#include "news/format/overline.h"
#include "overfile.h"

#define WRITE_SIZE (256 * KIB)
/* These bound the room that drafts take at once. */
#define ROUND_GROUPS 512
#define ROUND_LINES 100000

bool
store_describe(struct buf *fields, const struct site *site, struct link link,
    struct slice text)
{
	struct buf own_xref = { 0 };
	struct error ignored;
	struct article a;
	struct slice xref;

	/* What is in the store is listed, even if we would not take it now. */
	(void)article_parse(&a, text, SIZE_MAX, &ignored);
	xref = a.value[HEADER_XREF];
	if (xref.len == 0) {
		buf_printf(&own_xref, "%s ", site->name);
		link_format(&own_xref, link, ':');
		xref = buf_slice(&own_xref);
	}
	overline_format(fields, &a, text.len, xref);
	buf_free(&own_xref);
	return msgid_valid(a.value[HEADER_MESSAGE_ID]);
}

/* Overviews that are written together, and share their barriers. */
struct round {
	struct store *store;
	overfile_line *add_line;
	void *context;
	const struct slice *groups;
	struct numbers numbers[ROUND_GROUPS];
	struct draft drafts[ROUND_GROUPS];
	size_t count, lines;
};

static int
write_draft(void *context, size_t i, struct error *err)
{
	struct round *r = context;
	struct draft *d = &r->drafts[i];
	struct buf name = { 0 }, lines = { 0 };
	int result;

	store_repairing(r->store)->overview_name(r->store, r->groups[i], &name);
	result = draft_begin(d, &r->store->site->arts, buf_string(&name), err);
	for (size_t k = 0; k < r->numbers[i].count && result == 0; k++)
		if (stop_check(err) == -1 ||
		    r->add_line(r->context,
			(struct link){ r->groups[i], r->numbers[i].v[k] },
			&lines, err) == -1 ||
		    file_drain(&d->file, &lines, WRITE_SIZE, err) == -1)
			result = -1;
	if (result == 0)
		result = file_drain(&d->file, &lines, 0, err);
	buf_free(&name);
	buf_free(&lines);
	return file_close(&d->file, result, err);
}

/* Take as many of the groups into the round as fit, and rebuild them. */
static int
rebuild_round(struct round *r, size_t groups, struct barrier *barrier,
    struct error *err)
{
	const struct dir *arts = &r->store->site->arts;

	while (r->count < groups && r->count < ROUND_GROUPS &&
	    r->lines < ROUND_LINES) {
		struct numbers *numbers = &r->numbers[r->count];

		if (store_numbers(r->store, r->groups[r->count++], numbers,
			err) == -1)
			return -1;
		r->lines += numbers->count;
	}
	if (parallel_for_files(r->count, r->lines, write_draft, r, err) == -1)
		return -1;
	for (size_t i = 0; i < r->count; i++)
		barrier_note(barrier, arts, r->drafts[i].temporary,
		    CHANGE_NEW_FILE);
	if (barrier_wait(barrier, err) == -1)
		return -1;
	for (size_t i = 0; i < r->count; i++) {
		barrier_note(barrier, arts, r->drafts[i].name, CHANGE_NAME);
		if (draft_rename(&r->drafts[i], err) == -1)
			return -1;
	}
	return barrier_wait(barrier, err);
}

int
overfile_rebuild(struct store *s, const struct slice *groups, size_t count,
    overfile_line *add_line, void *context, struct error *err)
{
	struct barrier *barrier = site_barrier(s->site);
	int result = 0;

	/* It would know of no article, and leave the overviews empty. */
	if (s->use != STORE_CHECKING)
		error_fatal(
		    "overview is rebuilt through a store that is not checking");
	for (size_t done = 0; done < count && result == 0;) {
		struct round r = { .store = s,
			.add_line = add_line,
			.context = context,
			.groups = groups + done };

		progress_show("writing overview", done, count);
		result = rebuild_round(&r, count - done, barrier, err);
		for (size_t i = 0; i < r.count; i++) {
			draft_discard(&r.drafts[i]);
			free(r.numbers[i].v);
		}
		done += r.count;
	}
	barrier_free(barrier);
	return result;
}
