/* auditlines.c - checking each line of history against the spool. */
#include "auditing.h"
#include "news/base/progress.h"
#include "news/history/history.h"
#include "news/store/files/spool.h"

/* The line in hand. */
struct claim {
	struct audit *audit;
	struct histline entry;
	uint32_t print;
	struct link whole; /* one of its links that is; number 0 if none */
};

#define note_line(a, kind, ...)                                              \
	audit_note(a, kind, &(a)->site->ctl, HISTORY_FILE, (a)->tally.lines, \
	    __VA_ARGS__)

bool
line_is_cancelled(const struct histline *h)
{
	return !histline_has(h, LINK_LIVE) &&
	    (histline_has(h, LINK_CANCELLED) ||
		slice_is(h->note, NOTE_CANCELLED));
}

bool
histlink_is(const struct histlink *l, struct link link)
{
	const size_t lost = l->state != LINK_LIVE;

	return l->link.number == link.number &&
	    slice_equal(slice_from(l->link.group, lost),
		slice_from(link.group, lost));
}

static void
note_link(const struct claim *c, enum damage kind, struct link link,
    const char *what, struct slice other_id)
{
	struct spool_name n;

	note_line(c->audit, kind, "%.*s is filed as %s, which %s%.*s",
	    SLICE_ARGS(slice_head(c->entry.id, MSGID_MAX)),
	    spool_name(&n, link), what, SLICE_ARGS(other_id));
}

/* Judge a file that no other line has taken for its own. */
static void
judge_file(struct claim *c, struct shelf *shelf, struct holding *h,
    const struct sighting *s)
{
	const struct link link = { shelf->name, h->number };
	const struct slice none = { 0 };
	const uint64_t size = c->entry.size;
	const bool same = msgid_equal(s->id, c->entry.id);

	if (!same && msgid_valid(s->id)) {
		note_link(c, DAMAGE_WRONG_FILE, link, "holds ", s->id);
		return;
	}
	h->print = c->print & PRINT_MASK;
	/* C News took IDs that we would not, and its articles stay. */
	h->nameless = same && !msgid_valid(s->id);
	if (!same || s->size < size) {
		const char *ruin = sighting_ruin(s, size);

		note_link(c, DAMAGE_RUINED_FILE, link, ruin, none);
		audit_add_ruin(c->audit, shelf, h, size, ruin);
	} else if (size > 0 && s->size > size) {
		note_link(c, DAMAGE_WRONG_SIZE, link, "has grown", none);
		h->state = HOLDING_RESIZED;
		shelf->stale = true;
	} else {
		h->state = HOLDING_WHOLE;
		c->whole = link;
	}
}

static int
claim_link(struct claim *c, struct link link, struct error *err)
{
	struct shelf *shelf = audit_shelf(c->audit, link.group);
	struct holding *h = shelf_find(shelf, link.number);
	const struct slice none = { 0 };
	struct sighting s;
	int result;

	if (h != NULL && h->state != HOLDING_UNSEEN) {
		if (h->print == c->print)
			note_link(c, DAMAGE_REPEATED_LINK, link,
			    "is listed twice", none);
		else
			note_link(c, DAMAGE_WRONG_FILE, link,
			    "an earlier line claims too", none);
		return 0;
	}
	result = h != NULL ? audit_read(c->audit, link, &s, err) : FILE_ABSENT;
	if (result == FILE_ABSENT)
		note_link(c, DAMAGE_MISSING_FILE, link, "is missing", none);
	else if (result == 0)
		judge_file(c, shelf, h, &s);
	return result == -1 ? -1 : 0;
}

static int
claim_links(struct claim *c, struct error *err)
{
	struct audit *a = c->audit;
	const size_t earlier_ruins = a->ruin_count;
	struct slice rest = c->entry.links;
	struct histlink l;

	c->print = audit_print(a, c->entry.id);
	while (histline_next(&rest, &l))
		if (l.state == LINK_LIVE && claim_link(c, l.link, err) == -1)
			return -1;
	for (size_t i = earlier_ruins; i < a->ruin_count; i++)
		a->ruins[i].twin = c->whole;
	return 0;
}

/* These numbers are spent, whatever has become of their files. */
static void
note_numbers(struct audit *a, struct slice links)
{
	struct histlink l;

	while (histline_next(&links, &l)) {
		struct shelf *s =
		    l.state == LINK_LIVE ? audit_shelf(a, l.link.group) : NULL;

		if (s != NULL && l.link.number > s->top)
			s->top = l.link.number;
	}
}

static int
check_line(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct audit *a = context;
	struct claim c = { .audit = a };
	int seen;

	a->tally.lines++;
	progress_show("checking history", offset, a->length);
	if (!histline_parse(line, &c.entry)) {
		note_line(a, DAMAGE_GARBLED_LINE, "the line is %s",
		    slice_ends(line, "\n") ? "garbled" : "torn");
		return 0;
	}
	note_numbers(a, c.entry.links);
	if ((seen = idset_add(&a->ids, c.entry.id, offset, err)) != 1)
		return seen == -1 ? -1 : claim_links(&c, err);
	/* Its files are left as strays, and so will join the first line. */
	note_line(a, DAMAGE_REPEATED_ID, "%.*s has a line already",
	    SLICE_ARGS(slice_head(c.entry.id, MSGID_MAX)));
	a->repeats = mem_grow(a->repeats, a->repeat_count, &a->repeat_room,
	    sizeof *a->repeats);
	a->repeats[a->repeat_count++] = offset;
	return 0;
}

static int
count_line(void *context, struct slice line, uint64_t offset, struct error *err)
{
	(void)line;
	(void)offset;
	(void)err;
	++*(size_t *)context;
	return 0;
}

int
audit_history(struct audit *a, struct error *err)
{
	size_t lines = 0;

	if (history_length(a->site, &a->length, err) == -1 ||
	    history_each(a->site, 0, a->length, count_line, &lines, err) ==
		-1 ||
	    idset_open(&a->ids, a->site, lines, err) == -1)
		return -1;
	return history_each(a->site, 0, a->length, check_line, a, err);
}
