/* The addresses that newsweb is asked for. */
#include "../../src/newsweb/route.h"

#include "fuzz.h"

static bool
is_safe(const struct buf *b)
{
	return slice_made_of(buf_slice(b), "/%.-_~?=");
}

/* Whatever we write as an address leads back to what it was written for. */
static void
check_way_back(const struct buf *address, enum route_kind kind,
    const struct route *r)
{
	struct route again = { 0 };

	REQUIRE(is_safe(address));
	route_parse(&again, buf_slice(address));
	REQUIRE(again.kind == kind);
	REQUIRE(slice_equal(buf_slice(&again.name), buf_slice(&r->name)));
	REQUIRE(again.below.date == r->below.date &&
	    again.below.key == r->below.key);
	route_free(&again);
}

static void
fuzz(struct slice target)
{
	enum route_kind kind = ROUTE_NONE;
	struct buf address = { 0 };
	struct route r = { 0 };

	route_parse(&r, target);
	if (r.kind >= ROUTE_GROUP && r.kind <= ROUTE_FEED) {
		REQUIRE(group_name_valid(buf_slice(&r.name)));
		route_add_group(&address, buf_slice(&r.name));
		kind = ROUTE_GROUP;
	} else if (r.kind >= ROUTE_ARTICLE && r.kind <= ROUTE_ATTACHMENT) {
		REQUIRE(msgid_valid(buf_slice(&r.name)));
		route_add_article(&address, buf_slice(&r.name));
		kind = ROUTE_ARTICLE;
	}
	if (r.kind == ROUTE_NUMBER || r.kind == ROUTE_ATTACHMENT)
		REQUIRE(r.number >= 1 && r.number <= NUMBER_MAX);
	if (kind != ROUTE_NONE) {
		buf_add_char(&address, '?');
		route_add_place(&address, r.below);
		check_way_back(&address, kind, &r);
	}
	route_free(&r);
	buf_free(&address);
}

FUZZ_TARGET("/g/comp.lang.c%2B%2B/?month=1993-12", "/g/a.b/12", "/?in=comp",
    "/g/a/feed.atom", "/id/a%2Fb@c/thread.mbox", "/id/%3C..%3E/attachment-2",
    "/search?q=a+%22b%22&before=-12.9223372036854775807")
