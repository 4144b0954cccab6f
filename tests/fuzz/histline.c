/* History lines. */
#include "news/format/histline.h"

#include "fuzz.h"

static bool
next_live(struct slice *rest, struct histlink *l)
{
	while (histline_next(rest, l))
		if (l->state == LINK_LIVE)
			return true;
	return false;
}

/* However the line is written again, it must mean the same. */
static void
check_rewritten(const struct histline *h,
    void (*write)(struct buf *, const struct histline *))
{
	struct slice links = h->links;
	struct buf line = { 0 };
	struct histline again;
	struct histlink a, b;

	write(&line, h);
	REQUIRE(histline_parse(buf_slice(&line), &again));
	REQUIRE(slice_equal(again.id, h->id) && again.size == h->size);
	REQUIRE(again.arrival == h->arrival && again.expires == h->expires);
	while (next_live(&links, &a)) {
		REQUIRE(group_name_valid(a.link.group) &&
		    a.link.number <= NUMBER_MAX);
		REQUIRE(next_live(&again.links, &b) &&
		    slice_equal(a.link.group, b.link.group) &&
		    a.link.number == b.link.number);
	}
	REQUIRE(!next_live(&again.links, &b));
	buf_free(&line);
}

static void
fuzz(struct slice input)
{
	const struct slice line =
	    slice_head(input, slice_find(input, '\n') + 1);
	struct histline h;

	if (!histline_parse(line, &h))
		return;
	REQUIRE(lies_within(h.id, line) && lies_within(h.links, line));
	REQUIRE(h.arrival >= 0 && h.expires >= 0);
	check_rewritten(&h, histline_format);
	check_rewritten(&h, histline_compact);
}

FUZZ_TARGET("<a@b>\t790~791~950~imported\ta.b/7 #.d/8,!/9\n",
    "<a@b>\t790~2 Jan 1970 00:00 GMT\r\n",
    "<a@b>\t 01/17/95 12:26\tcancelled\n")
