/* A pack, plain or compressed, with any damage. */
#include "news/format/record.h"

#include "fuzz.h"
#include "news/format/bgzf.h"

#define PACK 1

static void
check_links(const struct record *r)
{
	for (struct record_link l = { 0 }; record_next_link(r, &l);) {
		REQUIRE(lies_within((struct slice){ l.status, 1 },
		    r->statuses));
		REQUIRE(*l.status != STATUS_LIVE || record_holds(r, l.link));
	}
}

/* The fuzzer cannot guess a check, so the record is written again with one. */
static void
check_found_after(const struct record *r, struct slice damage)
{
	struct record copy = *r, found = { 0 };
	struct buf pack = { 0 };
	struct slice rest;
	size_t line_len;

	copy.place.pack = PACK;
	copy.size = r->text.len;
	buf_add(&pack, damage);
	record_format(&pack, &copy);
	line_len = pack.len - damage.len;
	record_set_check(pack.p + damage.len, line_len, r->text, slice_of(""));
	buf_add(&pack, r->text);
	rest = buf_slice(&pack);
	while (rest.len > 0 && line_len <= RECORD_LINE_MAX)
		REQUIRE(record_next(&rest, PACK, &found));
	REQUIRE(rest.len > 0 || slice_equal(found.text, r->text));
	buf_free(&pack);
}

static void
check_compressed(struct slice input)
{
	struct buf packed = { 0 }, text = { 0 }, unread = { 0 };
	struct slice block;

	for (struct slice rest = input; bgzf_next(&rest, &block);)
		REQUIRE(lies_within(block, input));
	REQUIRE(!bgzf_unpack_all(&text, &unread, input) || unread.len == 0);
	text.len = 0;
	bgzf_add(&packed, input);
	bgzf_add_end(&packed);
	REQUIRE(bgzf_unpack_all(&text, &unread, buf_slice(&packed)));
	REQUIRE(slice_equal(buf_slice(&text), input));
	buf_free(&packed);
	buf_free(&unread);
	buf_free(&text);
}

static void
fuzz(struct slice input)
{
	struct record r;

	check_compressed(input);
	if (!record_parse(input, &r))
		return;
	REQUIRE(lies_within(record_whole(&r), input) && r.text.len <= r.size);
	check_links(&r);
	if (!record_is_sound(&r))
		check_found_after(&r, input);
}

FUZZ_TARGET("#! rnews 28 1 0000000000000001 0 790 - 00000000 -Le\n"
	    "Xref: here a.b:1 c:2\n\nHello\n",
    "#! rnews 3 1 0000000000000002 77 0 a.b:9 89abcdef Dc\nhi\n",
    "\037\213\010\004\1\1\1\1\1\377\006\1BC\002\1\033\1\003")
