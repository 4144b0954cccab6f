/* restore.c - judging an article that history knows, but that has expired. */
#include "restore.h"

static bool
may_return(const struct histline *h)
{
	return !histline_has(h, LINK_CANCELLED) &&
	    !slice_is(h->note, NOTE_CANCELLED) &&
	    !slice_is(h->note, NOTE_REFUSED);
}

int
restore_begin(const struct criteria *c, struct judgement *j,
    const struct article *a, const struct index_hit *hit, struct error *err)
{
	const char *site = c->turn->site->name;
	struct slice xref = a->value[HEADER_XREF], path = a->value[HEADER_PATH];
	const int lifted = takedowns_lifted(&c->refusals->taken_down,
	    a->value[HEADER_MESSAGE_ID], a->text.len, err);

	j->former = hit != NULL && may_return(&hit->entry) ?
	    *hit :
	    (struct index_hit){ 0 };
	j->own_copy = slice_is(slice_word(&xref), site) &&
	    slice_is(slice_cut(&path, '!'), site);
	j->lifted = lifted == 1;
	return lifted == -1 ? -1 : 0;
}

/* Find a line's link of this state in a group.  Returns its number, or 0. */
static uint32_t
number_in(struct slice links, struct slice group, enum link_state state)
{
	struct histlink l;
	uint32_t number = 0;

	while (histline_next(&links, &l)) {
		if (l.state != state ||
		    !histlink_is(&l, (struct link){ group, l.link.number }))
			continue;
		/* Dead links lack the byte by which two names may differ. */
		if (number != 0 && state != LINK_LIVE)
			return 0;
		number = l.link.number;
	}
	return number;
}

bool
restore_where_missing(struct judgement *j)
{
	const struct histline *h = &j->former.entry;
	size_t kept = 0;

	if (!histline_has(h, LINK_LIVE))
		return true;
	for (size_t i = 0; i < j->place_count; i++)
		if (number_in(h->links, j->places[i].group->name, LINK_LIVE) ==
		    0)
			j->places[kept++] = j->places[i];
	j->place_count = kept;
	return kept > 0 && j->verdict != VERDICT_JUNKED;
}

/* Could a dead link of this place's group be taken for one of another's? */
static bool
is_ambiguous(const struct judgement *j, const struct placing *p)
{
	for (const struct placing *q = j->places;
	     q < j->places + j->place_count; q++)
		if (q != p &&
		    slice_equal(slice_from(q->group->name, 1),
			slice_from(p->group->name, 1)))
			return true;
	return false;
}

void
restore_numbers(struct judgement *j)
{
	const struct slice links = j->former.entry.links;

	for (struct placing *p = j->places; p < j->places + j->place_count; p++)
		if (!is_ambiguous(j, p))
			p->number =
			    number_in(links, p->group->name, LINK_EXPIRED);
}

/*
 * A site of our name may since have been made anew from this very copy, with
 * other numbers.  It would have added to the Path, so the size tells.
 */
bool
restore_trusts_xref(const struct criteria *c, const struct judgement *j,
    const struct article *a)
{
	const uint64_t size = j->former.entry.size;

	if (j->former.line.len == 0)
		return j->own_copy && (a->date <= c->reach || j->lifted);
	return j->own_copy && (size == 0 || size == a->text.len);
}
