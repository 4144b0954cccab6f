/* histline.c - one line of history. */
#include "news/format/histline.h"

#include "news/format/date.h"

/* Far beyond any date, and far below overflow. */
#define TIME_MAX (INT64_C(1) << 48)

/* Seconds; or a date, as B News wrote arrivals and C News wrote expiries. */
static bool
parse_time(struct slice text, int64_t *when)
{
	uint64_t seconds;

	if (!slice_number(text, TIME_MAX, &seconds))
		return date_parse(text, when) && *when >= 0;
	*when = (int64_t)seconds;
	return true;
}

static bool
parse_dates(struct slice field, struct histline *h)
{
	struct slice expiry;

	if (!parse_time(slice_cut(&field, '~'), &h->arrival))
		return false;
	expiry = slice_cut(&field, '~');
	if (slice_is(expiry, "-") || !parse_time(expiry, &h->expires))
		h->expires = 0;
	if (!slice_number(slice_cut(&field, '~'), UINT64_MAX, &h->size))
		h->size = 0;
	h->note = field;
	return true;
}

/* Fill in *l from a word, and say whether the word is a link. */
static bool
split_link(struct slice word, struct histlink *l)
{
	uint64_t number = 0;
	bool numbered;

	l->state = word.p[0] == LINK_EXPIRED || word.p[0] == LINK_CANCELLED ?
	    (enum link_state)word.p[0] :
	    LINK_LIVE;
	l->link.group = slice_cut(&word, '/');
	numbered = slice_number(word, NUMBER_MAX, &number);
	l->link.number = (uint32_t)number;
	return numbered;
}

/* Links are separated by spaces, or in old files by commas. */
static bool
next_word(struct slice *rest, struct slice *word)
{
	while (rest->len > 0) {
		*word = slice_head(*rest, slice_find(*rest, ' '));
		word->len = slice_find(*word, ',');
		*rest = slice_from(*rest, word->len + 1);
		if (word->len > 0)
			return true;
	}
	return false;
}

static bool
parse_line(struct slice line, struct histline *h)
{
	struct slice word;
	struct histlink l;

	if (!slice_ends(line, "\n"))
		return false;
	line.len -= slice_ends(line, "\r\n") ? 2 : 1;
	h->id = slice_cut(&line, '\t');
	if (h->id.len < 2 || h->id.p[h->id.len - 1] != '>' ||
	    !parse_dates(slice_cut(&line, '\t'), h))
		return false;
	if (slice_is(slice_trim(line), NOTE_CANCELLED)) { /* B News's way */
		h->note = slice_of(NOTE_CANCELLED);
		line.len = 0;
	}
	h->links = line;
	while (next_word(&line, &word))
		if (!split_link(word, &l) ||
		    (l.state == LINK_LIVE && !group_name_valid(l.link.group)))
			return false;
	return true;
}

bool
histline_parse(struct slice line, struct histline *h)
{
	return slice_starts(line, "<") && parse_line(line, h);
}

bool
histline_is_replaced(struct slice line)
{
	struct histline h;

	/* A # before the bracket is an admin's, and not ours. */
	return slice_starts(line, "#") && !slice_starts(line, "#<") &&
	    parse_line(line, &h);
}

bool
histline_next(struct slice *rest, struct histlink *l)
{
	struct slice word;

	return next_word(rest, &word) && split_link(word, l);
}

bool
histline_has(const struct histline *h, enum link_state state)
{
	struct slice rest = h->links;
	struct histlink l;

	while (histline_next(&rest, &l))
		if (l.state == state)
			return true;
	return false;
}

static void
format_start(struct buf *b, const struct histline *h, struct slice note)
{
	buf_add(b, h->id);
	buf_add_char(b, '\t');
	buf_add_number(b, (uint64_t)h->arrival);
	buf_add_char(b, '~');
	if (h->expires > 0)
		buf_add_number(b, (uint64_t)h->expires);
	else
		buf_add_char(b, '-');
	buf_add_char(b, '~');
	if (h->size > 0)
		buf_add_number(b, h->size);
	if (note.len > 0) {
		buf_add_char(b, '~');
		buf_add(b, note);
	}
}

void
histline_format(struct buf *b, const struct histline *h)
{
	format_start(b, h, h->note);
	if (h->links.len > 0) {
		buf_add_char(b, '\t');
		buf_add(b, h->links);
	}
	buf_add_char(b, '\n');
}

void
histline_compact(struct buf *b, const struct histline *h)
{
	struct slice rest = h->links;
	struct histlink l;
	char sep = '\t';

	format_start(b, h,
	    histline_has(h, LINK_CANCELLED) ? slice_of(NOTE_CANCELLED) :
					      h->note);
	while (histline_next(&rest, &l))
		if (l.state == LINK_LIVE) {
			buf_add_char(b, sep);
			link_format(b, l.link, '/');
			sep = ' ';
		}
	buf_add_char(b, '\n');
}

bool
histline_is_cancelled(const struct histline *h)
{
	return !histline_has(h, LINK_LIVE) &&
	    (histline_has(h, LINK_CANCELLED) ||
		slice_is(h->note, NOTE_CANCELLED));
}

bool
histline_may_go(const struct histline *h, int64_t forget_before, int64_t now)
{
	if (slice_starts(h->id, SPILL_START))
		return h->arrival < now - 2 * SPILL_PERIOD;
	return h->arrival < forget_before && !histline_is_cancelled(h);
}

bool
histlink_is(const struct histlink *l, struct link link)
{
	const size_t lost = l->state != LINK_LIVE;

	return l->link.number == link.number &&
	    slice_equal(slice_from(l->link.group, lost),
		slice_from(link.group, lost));
}
