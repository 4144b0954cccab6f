/* article.c - choosing a group, moving about in it, and fetching articles. */
#include <inttypes.h>

#include "news/format/article.h"
#include "session.h"

/* Nearly every header is shorter. */
#define HEADER_GUESS (4 * KIB)

struct marks
marks_of(struct session *s, const struct group *g)
{
	const uint32_t low = g->low > 0 ? g->low : 1;

	if (low <= g->high)
		return (struct marks){ g->high - low + 1, low, g->high };
	/*
	 * tin will not enter a group whose high mark is below its low one, and
	 * so could never ask for it.  RFC 3977 allows this form too.
	 */
	if (is_leaf(s))
		return (struct marks){ 0, g->high, g->high };
	if (g->high == NUMBER_MAX)
		return (struct marks){ 0, NUMBER_MAX, NUMBER_MAX - 1 };
	return (struct marks){ 0, g->high + 1, g->high };
}

static int
note_last(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	(void)fields;
	(void)err;
	*(uint32_t *)context = number;
	return 0;
}

static int
note_first(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	(void)note_last(context, number, fields, err);
	return STORE_STOP;
}

/* Set *found to the first article from a number on, or to 0. */
static int
find_first(struct session *s, struct slice group, uint32_t from,
    uint32_t *found, struct error *err)
{
	*found = 0;
	return visible_overview(s, group, (struct range){ from, NUMBER_MAX },
	    note_first, found, err);
}

/* Overview reads only forward, so look back in ever longer steps. */
static int
find_previous(struct session *s, uint32_t *found, struct error *err)
{
	uint64_t step = 1;

	*found = 0;
	for (uint32_t last = s->current - 1; *found == 0 && last > 0;
	     step *= 4) {
		const uint32_t before = last > step ? last - (uint32_t)step : 0;

		if (visible_overview(s, buf_slice(&s->group),
			(struct range){ before + 1, last }, note_last, found,
			err) == -1)
			return -1;
		last = before;
	}
	return 0;
}

/* Make it the selected group.  May return ANSWERED. */
static int
enter_group(struct session *s, struct slice name,
    bool (*visit)(struct session *, struct slice group), struct marks *marks,
    struct error *err)
{
	const struct active *active;
	const struct group *g;
	uint32_t first = 0;

	/* This goes by the name alone, and so tells nothing of what exists. */
	if (!may(s, RIGHT_READ, name)) {
		if (login_helps(s, RIGHT_READ, name))
			return refuse(s, "480 Log in first");
		return s->login.in_doubt ? refuse_in_doubt(s) :
					   refuse(s, "411 No such group");
	}
	if ((active = view_active(s->view, err)) == NULL)
		return -1;
	if (active_find(active, name) != NULL && visit(s, name) &&
	    (active = view_active(s->view, err)) == NULL)
		return -1;
	if ((g = active_find(active, name)) == NULL)
		return refuse(s, "411 No such group");
	*marks = marks_of(s, g);
	if (marks->count > 0 &&
	    find_first(s, name, marks->low, &first, err) == -1)
		return -1;
	if (marks->count > 0 && first != marks->low)
		view_check_listed(s->view, (struct link){ name, marks->low });
	if (first > marks->high) /* it has come this instant */
		first = 0;
	marks->count = first > 0 ? marks->high - first + 1 : 0;
	s->current = first;
	if (name.p != s->group.p) {
		s->group.len = 0;
		buf_add(&s->group, name);
	}
	s->counts[NNTPLOG_GROUPS]++;
	return reply(s, "211 %" PRIu32 " %" PRIu32 " %" PRIu32 " %.*s",
	    marks->count, marks->low, marks->high, SLICE_ARGS(name));
}

int
do_group(struct session *s, const struct request *r, struct error *err)
{
	struct marks marks;

	return enter_group(s, r->v[0], visit_enter, &marks, err);
}

static int
list_number(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	struct session *s = context;

	(void)fields;
	buf_add_number(&s->wire.output, number);
	buf_add_string(&s->wire.output, "\r\n");
	return send_if_full(s, err);
}

int
do_listgroup(struct session *s, const struct request *r, struct error *err)
{
	const struct slice name = r->count > 0 ? r->v[0] : buf_slice(&s->group);
	struct range range = { 1, NUMBER_MAX };
	struct marks marks = { 0 };
	int result;

	if (r->count > 1 && !nntp_range(r->v[1], &range))
		return reply(s, "501 Bad range");
	if (name.len == 0)
		return reply(s, "412 No group is selected");
	if ((result = enter_group(s, name, visit_read, &marks, err)) != 0)
		return result;
	s->in_block = true;
	if (marks.count == 0)
		return end_block(s, 0);
	if (range.first < marks.low)
		range.first = marks.low;
	if (range.last > marks.high)
		range.last = marks.high;
	return end_block(s,
	    visible_overview(s, name, range, list_number, s, err));
}

/* Where the client may read the article of an ID.  May return FILE_ABSENT. */
static int
locate(struct session *s, struct slice id, struct link *link, struct error *err)
{
	struct index_hit hit;
	struct histlink l;
	const int result = view_find(s->view, id, &hit, err);

	while (result == 1 && histline_next(&hit.entry.links, &l))
		if (l.state == LINK_LIVE && may(s, RIGHT_READ, l.link.group)) {
			/* The view's next call may overwrite the line. */
			s->place.len = 0;
			buf_add(&s->place, l.link.group);
			*link = (struct link){ buf_slice(&s->place),
				l.link.number };
			return check_visible(s, *link, err);
		}
	return result == -1 ? -1 : FILE_ABSENT;
}

int
refuse_absent(struct session *s, const struct selection *found)
{
	if (found->id.len > 0)
		return refuse(s, "430 No such article");
	if (found->current)
		return refuse(s, "420 There is no current article");
	return refuse(s, "423 No such article in this group");
}

static int
select_by_id(struct session *s, struct selection *found, struct error *err)
{
	struct link link;
	int result;

	if (!msgid_valid(found->id))
		return refuse(s, "501 Bad Message-ID");
	if ((result = locate(s, found->id, &link, err)) != 0)
		return result == -1 ? -1 : refuse_absent(s, found);
	found->group = link.group;
	found->range = (struct range){ link.number, link.number };
	return 0;
}

int
select_articles(struct session *s, struct slice argument, bool ranges,
    struct selection *found, struct error *err)
{
	*found = (struct selection){ .group = buf_slice(&s->group),
		.range = { s->current, s->current },
		.current = argument.len == 0 };
	if (slice_starts(argument, "<")) {
		found->id = argument;
		return select_by_id(s, found, err);
	}
	if (!found->current &&
	    (!nntp_range(argument, &found->range) ||
		(!ranges && slice_has(argument, '-'))))
		return refuse(s, "501 Bad article number");
	if (s->group.len == 0)
		return refuse(s, "412 No group is selected");
	(void)visit_read(s, found->group);
	if (found->current && s->current == 0)
		return refuse_absent(s, found);
	return 0;
}

int
read_header(struct session *s, struct link link, struct error *err)
{
	struct slice head, body;
	int result;

	for (size_t most = HEADER_GUESS;; most *= 8) {
		result = view_read(s->view, link, most, &s->text, err);
		if (result != 0 || s->text.len < most ||
		    article_split(buf_slice(&s->text), &head, &body))
			return result;
	}
}

/* Add a header, and whatever follows it, with Xref as the client may see it. */
static int
add_with_header(struct session *s, struct slice text, struct error *err)
{
	struct slice rest = text, xref;
	struct field f;

	while (!reads_all(s) && header_next(&rest, &f)) {
		if (!slice_is_nocase(f.name, "Xref") ||
		    (xref = visible_xref(s, f.value)).p == f.value.p)
			continue;
		s->line.len = 0;
		buf_add(&s->line,
		    slice_head(text, (size_t)(f.whole.p - text.p)));
		buf_add_string(&s->line, "Xref: ");
		buf_add(&s->line, xref);
		if (add_lines(s, buf_slice(&s->line), err) == -1)
			return -1;
		text = rest;
	}
	return add_lines(s, text, err);
}

/* reply() would take a tenth of the time.  A valid ID is safe in a line. */
static void
add_status(struct session *s, enum part part, uint32_t number, struct slice id)
{
	struct buf *b = &s->wire.output;

	buf_add_number(b, 220 + (unsigned)part);
	buf_add_char(b, ' ');
	buf_add_number(b, number);
	buf_add_char(b, ' ');
	buf_add(b, id);
	buf_add_string(b, "\r\n");
}

static int
send_part(struct session *s, const struct selection *found, enum part part,
    struct error *err)
{
	const struct link link = { found->group, found->range.first };
	struct slice id, parts[PART_STAT];
	int result = FILE_ABSENT;

	if (link.number > 0 && link.number <= NUMBER_MAX)
		result = check_visible(s, link, err);
	if (result == 0)
		result = part == PART_HEAD || part == PART_STAT ?
		    read_header(s, link, err) :
		    view_read(s->view, link, SIZE_MAX, &s->text, err);
	if (result != 0)
		return result == -1 ? -1 : refuse_absent(s, found);
	parts[PART_ARTICLE] = buf_slice(&s->text);
	id = header_find(parts[PART_ARTICLE], "Message-ID");
	/* An empty or foreign file in the spool is no article. */
	if (!msgid_valid(id) ||
	    (found->id.len > 0 && !msgid_equal(id, found->id)))
		return refuse_absent(s, found);
	if (found->id.len == 0)
		s->current = link.number;
	add_status(s, part, found->id.len > 0 ? 0 : link.number, id);
	if (part == PART_STAT)
		return 0;
	s->in_block = true;
	s->counts[NNTPLOG_ARTICLES] += part != PART_HEAD;
	if (part != PART_ARTICLE)
		(void)article_split(parts[PART_ARTICLE], &parts[PART_HEAD],
		    &parts[PART_BODY]);
	return end_block(s,
	    part == PART_BODY ? add_lines(s, parts[part], err) :
				add_with_header(s, parts[part], err));
}

int
do_article(struct session *s, const struct request *r, struct error *err)
{
	struct selection found;
	const int result = select_articles(s, r->v[0], false, &found, err);

	return result != 0 ? result :
			     send_part(s, &found, (enum part)r->variant, err);
}

static int
step(struct session *s, bool forward, struct error *err)
{
	struct selection found;
	uint32_t *number = &found.range.first;
	int result = select_articles(s, slice_of(""), false, &found, err);

	if (result == 0)
		result = forward ?
		    find_first(s, found.group, s->current + 1, number, err) :
		    find_previous(s, number, err);
	if (result != 0)
		return result;
	if (*number > 0)
		return send_part(s, &found, PART_STAT, err);
	return forward ? reply(s, "421 There is no next article") :
			 reply(s, "422 There is no previous article");
}

int
do_next(struct session *s, const struct request *r, struct error *err)
{
	(void)r;
	return step(s, true, err);
}

int
do_last(struct session *s, const struct request *r, struct error *err)
{
	(void)r;
	return step(s, false, err);
}
