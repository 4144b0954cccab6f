/* overview.c - each group's .overview. */
#include "news/store/files/overview.h"

#include <stdlib.h>

#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/format/article.h"
#include "news/format/overline.h"

#define WRITE_SIZE (256 * KIB)

const char *
overview_name(struct spool_name *n, struct slice group)
{
	return spool_group_file(n, group, ".overview");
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
write_lines(const struct site *site, struct slice group,
    const struct numbers *numbers, const struct file *to, struct error *err)
{
	struct buf text = { 0 }, lines = { 0 };
	int result = 0;

	for (size_t i = 0; i < numbers->count && result != -1; i++) {
		const struct link link = { group, numbers->v[i] };

		if ((result = spool_load(site, link, SIZE_MAX, &text, err)) !=
		    0)
			continue;
		add_line(&lines, site, link, buf_slice(&text));
		if ((result = stop_check(err)) == 0)
			result = file_drain(to, &lines, WRITE_SIZE, err);
	}
	if (result != -1)
		result = file_drain(to, &lines, 0, err);
	buf_free(&text);
	buf_free(&lines);
	return result;
}

/* After a failure, d is to be discarded. */
static int
write_draft(const struct site *site, struct slice group, struct draft *d,
    struct error *err)
{
	struct numbers numbers = { 0 };
	struct spool_name n;
	int result = -1;

	*d = (struct draft){ 0 };
	if (spool_numbers(site, group, &numbers, err) == 0 &&
	    draft_begin(d, &site->arts, overview_name(&n, group), err) == 0)
		result = write_lines(site, group, &numbers, &d->file, err);
	free(numbers.v);
	return result;
}

int
overview_rebuild(const struct site *site, struct slice group, struct error *err)
{
	struct draft d;

	if (write_draft(site, group, &d, err) == 0)
		return draft_finish(&d, 0, err);
	draft_discard(&d);
	return -1;
}

int
overview_draft(const struct site *site, struct slice group, struct draft *d,
    struct error *err)
{
	const int result = write_draft(site, group, d, err);

	if (file_close(&d->file, result, err) == 0)
		return 0;
	draft_discard(d);
	return -1;
}

struct order {
	uint32_t last;
	bool rising;
};

static int
check_order(void *context, struct slice line, struct error *err)
{
	struct order *order = context;
	uint32_t number = 0;

	(void)err;
	if (!overline_number(line, &number) || number <= order->last)
		order->rising = false;
	order->last = number;
	return 0;
}

int
overview_in_order(const struct site *site, struct slice group,
    struct error *err)
{
	struct order order = { 0, true };
	struct spool_name n;

	if (file_each_line(&site->arts, overview_name(&n, group), check_order,
		&order, err) == -1)
		return -1;
	return order.rising;
}

int
overview_retire(const struct site *site, struct slice group, struct error *err)
{
	struct numbers left = { 0 };
	struct spool_name n;
	int result = spool_numbers(site, group, &left, err);

	free(left.v);
	if (result == -1 || left.count > 0)
		return result;
	if (dir_remove(&site->arts, overview_name(&n, group), err) == -1)
		return -1;
	return spool_remove_group(site, group, err);
}

static int
measure(const struct site *site, struct slice group, uint64_t *length,
    struct error *err)
{
	struct spool_name n;

	return dir_size(&site->arts, overview_name(&n, group), length, err);
}

int
pruning_begin(const struct site *site, struct pruning *p, struct error *err)
{
	return measure(site, p->group, &p->length, err);
}

static bool
has_draft(const struct pruning *p)
{
	return p->draft.temporary != NULL;
}

/* Write kept lines to the draft, which is not made until there are some. */
static int
keep(const struct site *site, struct pruning *p, struct buf *lines,
    struct error *err)
{
	struct spool_name n;

	if (lines->len == 0)
		return 0;
	if (!has_draft(p) &&
	    draft_begin(&p->draft, &site->arts, overview_name(&n, p->group),
		err) == -1)
		return -1;
	if (!file_is_open(&p->draft.file) &&
	    file_open(&p->draft.file, &site->arts, p->draft.temporary,
		O_WRONLY | O_APPEND, err) == -1)
		return -1;
	return file_drain(&p->draft.file, lines, 0, err);
}

static int
copy_range(const struct site *site, struct pruning *p, uint64_t from,
    uint64_t to, struct error *err)
{
	struct buf lines = { 0 };
	struct spool_name n;
	struct stream s;
	struct slice line;
	struct file f;
	int result;

	if (from >= to)
		return 0;
	if (file_open(&f, &site->arts, overview_name(&n, p->group), O_RDONLY,
		err) == -1)
		return -1;
	stream_from_range(&s, &f, from, to);
	while ((result = stream_line(&s, &line, err)) == 1) {
		uint32_t number;

		if (slice_ends(line, "\n") && overline_number(line, &number) &&
		    !p->doomed(p->context, number))
			buf_add(&lines, line);
		if (lines.len >= WRITE_SIZE &&
		    (result = keep(site, p, &lines, err)) == -1)
			break;
	}
	if (result == 0)
		result = keep(site, p, &lines, err);
	buf_free(&lines);
	stream_free(&s);
	file_drop(&f);
	return result;
}

void
pruning_copy(const struct site *site, struct pruning *p)
{
	struct error err;
	int result = copy_range(site, p, 0, p->length, &err);

	p->copied = file_close(&p->draft.file, result, &err) == 0;
	if (!p->copied)
		pruning_abandon(p);
}

void
pruning_note(const struct site *site, const struct pruning *p,
    struct barrier *barrier)
{
	if (has_draft(p))
		barrier_note(barrier, &site->arts, p->draft.temporary,
		    CHANGE_NEW_FILE);
}

int
pruning_finish(const struct site *site, struct pruning *p,
    struct barrier *barrier, struct error *err)
{
	struct spool_name n;
	uint64_t length;

	if (measure(site, p->group, &length, err) == -1 ||
	    copy_range(site, p, p->copied ? p->length : 0, length, err) == -1) {
		pruning_abandon(p);
		return -1;
	}
	if (length == 0)
		return 0;
	barrier_note(barrier, &site->arts, overview_name(&n, p->group),
	    CHANGE_FILE);
	if (file_is_open(&p->draft.file)) /* it has grown since its barrier */
		return draft_finish(&p->draft, 0, err);
	if (has_draft(p))
		return draft_rename(&p->draft, err);
	return dir_shorten(&site->arts, n.text, 0, err);
}

void
pruning_abandon(struct pruning *p)
{
	draft_discard(&p->draft);
}
