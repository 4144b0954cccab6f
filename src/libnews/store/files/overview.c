/* overview.c - each group's .overview. */
#include "overview.h"

#include <stdlib.h>

#include "../kind.h"
#include "news/base/draft.h"
#include "news/base/parallel.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/format/article.h"
#include "news/format/overline.h"
#include "spool.h"

#define WRITE_SIZE (256 * KIB)
/* These bound the room that drafts take at once. */
#define ROUND_GROUPS 512
#define ROUND_FILES 100000

const char *
overview_name(struct link_name *n, struct slice group)
{
	return group_file_name(n, group, ".overview");
}

static void
add_line(struct buf *lines, const struct site *site, struct link link,
    struct slice text)
{
	struct buf own_xref = { 0 };
	struct error ignored;
	struct article a;
	struct slice xref;

	/* What is in the spool is listed, even if we would not take it now. */
	(void)article_parse(&a, text, SIZE_MAX, &ignored);
	if (!msgid_valid(a.value[HEADER_MESSAGE_ID]))
		return;
	xref = a.value[HEADER_XREF];
	if (xref.len == 0) {
		buf_printf(&own_xref, "%s ", site->name);
		link_format(&own_xref, link, ':');
		xref = buf_slice(&own_xref);
	}
	buf_add_number(lines, link.number);
	overline_format(lines, &a, text.len, xref);
	buf_free(&own_xref);
}

static int
write_lines(struct store *s, struct slice group, const struct numbers *numbers,
    const struct file *to, struct error *err)
{
	struct buf text = { 0 }, lines = { 0 };
	int result = 0;

	for (size_t i = 0; i < numbers->count && result != -1; i++) {
		const struct link link = { group, numbers->v[i] };

		if ((result = store_read(s, link, SIZE_MAX, &text, err)) != 0)
			continue;
		add_line(&lines, s->site, link, buf_slice(&text));
		if ((result = stop_check(err)) == 0)
			result = file_drain(to, &lines, WRITE_SIZE, err);
	}
	if (result != -1)
		result = file_drain(to, &lines, 0, err);
	buf_free(&text);
	buf_free(&lines);
	return result;
}

/* Overviews that are written together, and share their barriers. */
struct round {
	struct store *store; /* it has no state, so threads may share it */
	const struct slice *groups;
	struct numbers numbers[ROUND_GROUPS];
	struct draft drafts[ROUND_GROUPS];
	size_t count, files;
};

static int
write_draft(void *context, size_t i, struct error *err)
{
	struct round *r = context;
	struct draft *d = &r->drafts[i];
	struct link_name n;

	if (draft_begin(d, &r->store->site->arts,
		overview_name(&n, r->groups[i]), err) == -1)
		return -1;
	return file_close(&d->file,
	    write_lines(r->store, r->groups[i], &r->numbers[i], &d->file, err),
	    err);
}

/* Take as many of the groups into the round as fit, and rebuild them. */
static int
rebuild_round(struct round *r, size_t groups, struct barrier *barrier,
    struct error *err)
{
	const struct site *site = r->store->site;

	while (r->count < groups && r->count < ROUND_GROUPS &&
	    r->files < ROUND_FILES) {
		struct numbers *numbers = &r->numbers[r->count];

		if (spool_numbers(site, r->groups[r->count++], numbers, err) ==
		    -1)
			return -1;
		r->files += numbers->count;
	}
	if (parallel_for_files(r->count, r->files, write_draft, r, err) == -1)
		return -1;
	for (size_t i = 0; i < r->count; i++)
		barrier_note(barrier, &site->arts, r->drafts[i].temporary,
		    CHANGE_NEW_FILE);
	if (barrier_wait(barrier, err) == -1)
		return -1;
	for (size_t i = 0; i < r->count; i++) {
		barrier_note(barrier, &site->arts, r->drafts[i].name,
		    CHANGE_NAME);
		if (draft_rename(&r->drafts[i], err) == -1)
			return -1;
	}
	return barrier_wait(barrier, err);
}

int
overview_rebuild(struct store *s, const struct slice *groups, size_t count,
    struct error *err)
{
	struct barrier *barrier = site_barrier(s->site);
	int result = 0;

	for (size_t done = 0; done < count && result == 0;) {
		struct round r = { .store = s, .groups = groups + done };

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

int
overview_retire(struct store *s, struct slice group, struct error *err)
{
	const struct site *site = s->site;
	struct numbers left = { 0 };
	struct link_name n;
	int result = spool_numbers(site, group, &left, err);

	free(left.v);
	if (result == -1 || left.count > 0)
		return result;
	if (dir_remove(&site->arts, overview_name(&n, group), err) == -1)
		return -1;
	return spool_remove_group(site, group, err);
}
