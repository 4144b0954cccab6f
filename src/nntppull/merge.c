/*
 * merge.c - putting new articles in an order that rises in every group.
 *
 * Each group is listed some way ahead.  The first in its list is chosen when it
 * is the first in its other groups too.  The primary filed them in such an
 * order, so one of them always is.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "news/base/progress.h"
#include "news/cli/program.h"
#include "replica.h"

/* About so many lines of overview are held, for all groups together. */
#define MOST_LINES 60000
#define LEAST_SPAN 16
#define MOST_STRIDE (1U << 17)
#define UNKNOWN_SIZE (64 * KIB)

enum link_verdict {
	LINK_TROUBLE = -1,
	LINK_NEXT,    /* it is the first in its group's list */
	LINK_WAITS,   /* for others before it */
	LINK_TOO_NEW, /* for this round */
	LINK_FALSE    /* the group does not have it so */
};

struct merging {
	struct replica *r;
	struct followed **v; /* the groups that have news */
	size_t count;
	uint64_t total, chosen;
	bool moved, too_new; /* in this pass */
	struct buf links;
};

static void
next_head(struct followed *f)
{
	struct slice line = slice_line(&f->rest);
	uint64_t number = 0;

	(void)slice_number(slice_word(&line), NUMBER_MAX, &number);
	f->head.number = (uint32_t)number;
	if (!slice_number(slice_word(&line), UINT32_MAX, &f->head.size))
		f->head.size = UNKNOWN_SIZE;
	f->head.id = slice_word(&line);
	f->head.xref = line;
}

/* fields follow the number.  False if the line has no ID. */
static bool
parse_overview(struct slice fields, struct listed_article *a,
    struct slice *size)
{
	for (int i = 0; i < 4; i++)
		a->id = slice_trim(slice_cut(&fields, '\t'));
	(void)slice_cut(&fields, '\t');
	*size = slice_trim(slice_cut(&fields, '\t'));
	while (fields.len > 0) {
		struct slice field = slice_cut(&fields, '\t');

		if (slice_is_nocase(slice_word(&field), "Xref:")) {
			(void)slice_word(&field); /* the site's name */
			a->xref = field;
		}
	}
	return msgid_valid(a->id);
}

static int
compare_ids(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	const struct listed_article *theirs = context;
	struct listed_article ours = { 0 };
	struct slice size;

	if (!parse_overview(slice_from(fields, 1), &ours, &size) ||
	    msgid_equal(ours.id, theirs->id))
		return 0;
	return error_set(err, ERROR_DATA, "%" PRIu32 " is %.*s, and ours %.*s",
	    number, SLICE_ARGS(theirs->id), SLICE_ARGS(ours.id));
}

/* Does a number that we have passed mean the same to the primary? */
static int
check_number(struct replica *r, const struct followed *f,
    struct listed_article *a, struct error *err)
{
	if (view_overview(r->view, f->name, a->number, a->number, compare_ids,
		a, err) == 0)
		return 0;
	if (err->kind != ERROR_DATA)
		return -1;
	error_wrap(err, "its %s", f->name.p);
	return record_stop(r, err);
}

/* Returns how many lines were added, or -1. */
static int
hear_lines(struct replica *r, struct followed *f, struct error *err)
{
	struct slice line, size;
	uint64_t number;
	int result, count = 0;

	while ((result = client_line(&r->client, MOST_STRIDE + UINT64_C(1000),
		    &line, err)) == 1) {
		struct listed_article a = { 0 };

		if (!slice_number(slice_trim(slice_cut(&line, '\t')), f->asked,
			&number) ||
		    !parse_overview(line, &a, &size))
			continue;
		a.number = (uint32_t)number;
		if (number == f->done && check_number(r, f, &a, err) == -1)
			return -1;
		if (number <= f->through)
			continue;
		buf_printf(&f->lines, "%" PRIu64 " %.*s %.*s %.*s\n", number,
		    SLICE_ARGS(slice_made_of(size, "") ? size : slice_of("-")),
		    SLICE_ARGS(a.id), SLICE_ARGS(a.xref));
		f->through = a.number;
		if ((uint32_t)++count == f->span)
			f->asked = a.number;
	}
	return result == -1 ? -1 : count;
}

/* Keep only the lines from the head on, so that more can be added. */
static void
drop_chosen(struct followed *f)
{
	struct slice rest = buf_slice(&f->lines);
	struct buf kept = { 0 };

	if (f->head.number != 0) {
		while (rest.p + slice_find(rest, '\n') + 1 != f->rest.p)
			(void)slice_line(&rest);
		buf_add(&kept, rest);
	}
	buf_free(&f->lines);
	f->lines = kept;
}

/* INN may list a group that it cannot open.  XOVER then acts on the one before.
 */
static int
pass_over(struct client *c, struct followed *f, struct error *err)
{
	struct slice line;
	int result = client_reply(c, err);

	if (result == 224)
		while ((result = client_line(c, UINT64_MAX, &line, err)) == 1)
			continue;
	f->through = f->high;
	f->asked = 0;
	return result == -1 ? -1 : 0;
}

static int
hear_listing(struct merging *m, struct followed *f, struct error *err)
{
	struct client *c = &m->r->client;
	int code = client_reply(c, err), count = 0;

	m->moved = true;
	if (code == 411 && !m->r->extended)
		return pass_over(c, f, err);
	if (code != 211)
		return code == -1 ? -1 : client_unexpected(c, f->name.p, err);
	drop_chosen(f);
	if ((code = client_reply(c, err)) == -1 ||
	    (code == 224 && (count = hear_lines(m->r, f, err)) == -1))
		return -1;
	if (code != 224 && code != 423 && code != 420)
		return client_unexpected(c, "XOVER", err);
	f->stride = count > 0 ? f->span : f->stride * 8;
	if (f->stride > MOST_STRIDE)
		f->stride = MOST_STRIDE;
	f->through = f->asked;
	f->asked = 0;
	f->rest = buf_slice(&f->lines);
	next_head(f);
	return 0;
}

/* The first listing starts at an article that we have, to compare it. */
static int
list_ahead(struct merging *m, struct error *err)
{
	struct wire *wire = &m->r->client.wire;

	for (size_t i = 0; i < m->r->count; i++)
		m->r->groups[i]->latest = 0;
	for (size_t i = 0; i < m->count; i++) {
		struct followed *f = m->v[i];

		if (f->through == f->high ||
		    (f->head.number != 0 &&
			f->through - f->head.number >= f->span / 2))
			continue;
		f->asked = f->high - f->through < f->stride ?
		    f->high :
		    f->through + f->stride;
		wire_printf(wire, "GROUP %s", f->name.p);
		wire_printf(wire, "XOVER %" PRIu32 "-%" PRIu32,
		    f->through + (f->checked || f->through == 0), f->asked);
		f->checked = true;
	}
	for (size_t i = 0; i < m->count; i++)
		if (m->v[i]->asked != 0 && hear_listing(m, m->v[i], err) == -1)
			return -1;
	return 0;
}

/* It came since the marks were listed; or else the group was made anew. */
static enum link_verdict
judge_above_mark(struct replica *r, struct followed *f, uint32_t number,
    struct error *err)
{
	struct slice words;
	uint64_t high;

	if (f->latest == 0) {
		if (client_ask(&r->client, err, "GROUP %s", f->name.p) == -1)
			return LINK_TROUBLE;
		if (r->client.reply.code == 411)
			return LINK_FALSE;
		words = r->client.reply.text;
		(void)slice_word(&words);
		(void)slice_word(&words);
		if (r->client.reply.code != 211 ||
		    !slice_number(slice_word(&words), NUMBER_MAX, &high))
			return client_unexpected(&r->client, f->name.p, err);
		f->latest = (uint32_t)high;
	}
	return number <= f->latest ? LINK_TOO_NEW : LINK_FALSE;
}

/* Judge a word of an article's Xref.  Sets *f to its group. */
static enum link_verdict
judge_link(struct replica *r, struct slice id, struct slice word,
    struct followed **f, struct error *err)
{
	const struct listed_article *head;
	struct link link;

	if (!link_parse(word, ':', &link) ||
	    (*f = marks_find(r, link.group)) == NULL)
		return LINK_FALSE;
	if (link.number > (*f)->high)
		return judge_above_mark(r, *f, link.number, err);
	head = &(*f)->head;
	if (link.number > (*f)->through ||
	    (head->number != 0 && head->number < link.number))
		return LINK_WAITS;
	return head->number == link.number && msgid_equal(head->id, id) ?
	    LINK_NEXT :
	    LINK_FALSE;
}

static void
pass_head(struct merging *m, struct followed *f)
{
	link_format(&m->links, (struct link){ f->name, f->head.number }, ':');
	buf_add_char(&m->links, ' ');
	f->done = f->head.number;
	next_head(f);
	m->chosen++;
	m->moved = true;
}

/* Choose a group's first article, in each group in which it is the first. */
static int
choose(struct merging *m, struct followed *f, struct error *err)
{
	const struct listed_article a = f->head;
	struct slice rest = a.xref, word;
	struct followed *other = NULL;

	m->links.len = 0;
	pass_head(m, f);
	while ((word = slice_word(&rest)).len > 0) {
		const enum link_verdict v =
		    judge_link(m->r, a.id, word, &other, err);

		if (v == LINK_TROUBLE)
			return -1;
		if (v == LINK_NEXT && other != f)
			pass_head(m, other);
	}
	progress_show("articles", m->chosen, m->total);
	return copy_add(m->r, &a, slice_trim(buf_slice(&m->links)), err);
}

/* May a group's first article be chosen?  Returns 1, 0 or -1. */
static int
is_ready(struct merging *m, const struct followed *f, struct error *err)
{
	struct slice rest = f->head.xref, word;
	struct followed *other;

	while (f->head.number != 0 && (word = slice_word(&rest)).len > 0) {
		const enum link_verdict v =
		    judge_link(m->r, f->head.id, word, &other, err);

		m->too_new |= v == LINK_TOO_NEW;
		if (v != LINK_NEXT && v != LINK_FALSE)
			return v == LINK_TROUBLE ? -1 : 0;
	}
	return f->head.number != 0;
}

static int
choose_all_ready(struct merging *m, struct error *err)
{
	uint64_t before;
	int result = 0;

	do {
		before = m->chosen;
		for (size_t i = 0; i < m->count && result == 0; i++)
			while ((result = is_ready(m, m->v[i], err)) == 1)
				if (choose(m, m->v[i], err) == -1)
					return -1;
	} while (result == 0 && m->chosen > before);
	return result;
}

/* Imports that kept their numbers can leave two articles in either order. */
static int
break_circle(struct merging *m, struct error *err)
{
	for (size_t i = 0; i < m->count; i++) {
		struct followed *f = m->v[i];

		if (f->head.number == 0)
			continue;
		error_set(err, ERROR_DATA,
		    "%s: the numbers of %.*s fit no order, so some of its groups will lack it here",
		    m->r->primary.name, SLICE_ARGS(f->head.id));
		(void)program_report(m->r->site, err);
		return choose(m, f, err);
	}
	return 0;
}

static void
begin(struct merging *m)
{
	for (size_t i = 0; i < m->r->count; i++) {
		struct followed *f = m->r->groups[i];

		f->through = f->done;
		f->head.number = 0;
		f->checked = false;
		if (!f->exists || f->done == f->high)
			continue;
		m->v[m->count++] = f;
		m->total += f->high - f->done;
	}
	/* A busy group is listed further, so that all reach about the same
	 * time. */
	for (size_t i = 0; i < m->count; i++)
		m->v[i]->stride = m->v[i]->span = LEAST_SPAN +
		    (uint32_t)((uint64_t)(m->v[i]->high - m->v[i]->done) *
			MOST_LINES / m->total);
}

/* INN moves a mark before the article is listed, so its last gap may fill. */
static void
end(struct merging *m)
{
	m->r->settled = true;
	for (size_t i = 0; i < m->count; i++) {
		struct followed *f = m->v[i];

		if (f->head.number == 0 && m->r->extended)
			f->done = f->through;
		m->r->settled &= f->done == f->high;
		buf_free(&f->lines);
	}
	buf_free(&m->links);
	free(m->v);
}

int
merge(struct replica *r, struct error *err)
{
	struct merging m = { .r = r,
		.v = mem_alloc(r->count + 1, sizeof(struct followed *)) };
	int result = 0;

	begin(&m);
	do {
		m.moved = m.too_new = false;
		if (list_ahead(&m, err) == -1 ||
		    choose_all_ready(&m, err) == -1 ||
		    (!m.moved && !m.too_new && break_circle(&m, err) == -1))
			result = -1;
	} while (result == 0 && m.moved);
	end(&m);
	return result == -1 ? -1 : copy_flush(r, err);
}
