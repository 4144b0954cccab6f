/* checkhistory.c - checking each line of history against the store. */
#include "check.h"
#include "news/base/progress.h"
#include "news/format/queueline.h"
#include "news/history/history.h"

struct claim {
	struct inventory *inv;
	struct findings *findings;
	struct checked_history *history;

	/* The line in hand. */
	struct histline entry;
	uint32_t id_hash;
	struct link whole; /* one of its links that is; number 0 if none */
};

#define note_line(c, kind, ...)                                               \
	findings_add((c)->findings, kind, &(c)->inv->site->ctl, HISTORY_FILE, \
	    (c)->findings->tally.lines, __VA_ARGS__)

static void
note_link(const struct claim *c, enum damage kind, struct link link,
    const char *what, struct slice other_id)
{
	struct link_name n;

	note_line(c, kind, "%.*s is filed as %s, which %s%.*s",
	    SLICE_ARGS(slice_head(c->entry.id, MSGID_MAX)), link_name(&n, link),
	    what, SLICE_ARGS(other_id));
}

/* Judge a file that no other line has taken for its own. */
static void
judge_file(struct claim *c, struct held_group *group, struct held *h,
    const struct header_read *s)
{
	const struct link link = { group->name, h->number };
	const struct slice none = { 0 };
	const uint64_t size = c->entry.size;
	const bool same = msgid_equal(s->id, c->entry.id);

	if (!same && msgid_valid(s->id)) {
		note_link(c, DAMAGE_WRONG_FILE, link, "holds ", s->id);
		return;
	}
	h->id_hash = c->id_hash & ID_HASH_MASK;
	/* C News took IDs that we would not, and its articles stay. */
	h->nameless = same && !msgid_valid(s->id);
	if (!same || s->size < size) {
		const char *why = why_broken(s, size);

		note_link(c, DAMAGE_BROKEN_FILE, link, why, none);
		inventory_add_broken(c->inv, group, h, size, why);
	} else if (size > 0 && s->size > size) {
		note_link(c, DAMAGE_WRONG_SIZE, link, "has grown", none);
		h->state = HELD_RESIZED;
		group->stale = true;
	} else {
		h->state = HELD_WHOLE;
		c->whole = link;
	}
}

static int
claim_link(struct claim *c, struct link link, struct error *err)
{
	struct held_group *group = inventory_group(c->inv, link.group);
	struct held *h = held_find(group, link.number);
	const struct slice none = { 0 };
	struct header_read s;
	int result;

	if (h != NULL && h->state != HELD_UNSEEN) {
		if (h->id_hash == c->id_hash)
			note_link(c, DAMAGE_REPEATED_LINK, link,
			    "is listed twice", none);
		else
			note_link(c, DAMAGE_WRONG_FILE, link,
			    "an earlier line claims too", none);
		return 0;
	}
	result =
	    h != NULL ? inventory_read(c->inv, link, &s, err) : FILE_ABSENT;
	if (result == 0)
		result = inventory_describe(c->inv, link, &s, h, err);
	if (result == FILE_ABSENT)
		note_link(c, DAMAGE_MISSING_FILE, link, "is missing", none);
	else if (result == 0)
		judge_file(c, group, h, &s);
	return result == -1 ? -1 : 0;
}

static int
claim_links(struct claim *c, struct error *err)
{
	struct inventory *inv = c->inv;
	const size_t earlier = inv->broken_count;
	struct slice rest = c->entry.links;
	struct histlink l;

	c->id_hash = inventory_hash(inv, c->entry.id);
	while (histline_next(&rest, &l))
		if (l.state == LINK_LIVE && claim_link(c, l.link, err) == -1)
			return -1;
	for (size_t i = earlier; i < inv->broken_count; i++)
		inv->broken[i].twin = c->whole;
	return 0;
}

/* These numbers are spent, whatever has become of their files. */
static void
note_numbers(struct inventory *inv, struct slice links)
{
	struct histlink l;

	while (histline_next(&links, &l)) {
		struct held_group *s = l.state == LINK_LIVE ?
		    inventory_group(inv, l.link.group) :
		    NULL;

		if (s != NULL && l.link.number > s->top)
			s->top = l.link.number;
	}
}

static int
check_line(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct claim *c = context;
	struct checked_history *h = c->history;
	int seen;

	c->findings->tally.lines++;
	c->whole = (struct link){ 0 };
	progress_show("checking history", offset, h->length);
	if (findings_go_on(c->findings, err) == -1)
		return -1;
	if (histline_is_replaced(line))
		return 0;
	if (!histline_parse(line, &c->entry)) {
		note_line(c, DAMAGE_GARBLED_LINE, "the line is %s",
		    slice_ends(line, "\n") ? "garbled" : "torn");
		return 0;
	}
	note_numbers(c->inv, c->entry.links);
	if ((seen = idset_add(&h->ids, c->entry.id, offset, err)) != 1)
		return seen == -1 ? -1 : claim_links(c, err);
	/* Its files are left as strays, and so will join the first line. */
	note_line(c, DAMAGE_REPEATED_ID, "%.*s has a line already",
	    SLICE_ARGS(slice_head(c->entry.id, MSGID_MAX)));
	h->repeats = mem_grow(h->repeats, h->repeat_count, &h->repeat_room,
	    sizeof *h->repeats);
	h->repeats[h->repeat_count++] = offset;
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
check_history(struct inventory *inv, struct findings *f,
    struct checked_history *h, struct error *err)
{
	struct claim c = { .inv = inv, .findings = f, .history = h };
	size_t lines = 0;

	if (history_each(inv->site, 0, h->length, count_line, &lines, err) ==
		-1 ||
	    idset_open(&h->ids, inv->site, lines, err) == -1)
		return -1;
	return history_each(inv->site, 0, h->length, check_line, &c, err);
}
