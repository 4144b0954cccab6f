/*
 * hits.c - a query's hits, newest first.
 *
 * Stretches are searched in the order of their newest articles, until none that
 * is left could get on the page.
 */
#include <stdlib.h>

#include "reading.h"

/* Reading a hit's card takes as long as going down so many dates. */
#define CARD_COST 8

struct hunt {
	struct catalog *catalog;
	const struct query *query;
	struct matcher matcher;
	struct extent *extents;
	size_t extent_count, extent_room;

	struct place below;
	size_t wanted;
	struct card *hits; /* without their refs */
	size_t count, room;
	int64_t floor; /* nothing older can be among those wanted */
	struct arena scratch;
};

static int
compare_extents(const void *a, const void *b)
{
	return COMPARE(((const struct extent *)b)->newest,
	    ((const struct extent *)a)->newest);
}

static int
load_extents(struct hunt *h, struct db *db, struct error *err)
{
	struct rows r = db_select(db,
	    "SELECT id, used, oldest, newest FROM stretch", NO_ARGUMENTS);
	int more;

	while ((more = rows_next(&r, err)) == 1) {
		h->extents = mem_grow(h->extents, h->extent_count,
		    &h->extent_room, sizeof *h->extents);
		h->extents[h->extent_count++] =
		    (struct extent){ db, rows_number(&r, 0), rows_number(&r, 1),
			    rows_number(&r, 2), rows_number(&r, 3) };
	}
	mem_sort(h->extents, h->extent_count, sizeof *h->extents,
	    compare_extents);
	return more;
}

static int
compare_hits(const void *a, const void *b)
{
	return place_compare(place_of(b), place_of(a));
}

static void
keep_newest(struct hunt *h)
{
	mem_sort(h->hits, h->count, sizeof *h->hits, compare_hits);
	if (h->count >= h->wanted) {
		h->count = h->wanted;
		h->floor = h->hits[h->count - 1].date;
	}
}

static int
consider(struct hunt *h, int64_t serial, struct error *err)
{
	struct card card;
	int result;

	if (h->scratch.used > 32 * KIB)
		arena_free(&h->scratch);
	result = catalog_card(h->catalog, serial, &card, &h->scratch, err);
	if (result != 0 || card.date < h->floor ||
	    place_compare(place_of(&card), h->below) >= 0)
		return result == -1 ? -1 : 0;
	h->hits = mem_grow(h->hits, h->count, &h->room, sizeof *h->hits);
	card.refs = (struct slice){ 0 };
	card.links = arena_copy(&h->catalog->arena, card.links);
	h->hits[h->count++] = card;
	if (h->count % h->wanted == 0)
		keep_newest(h);
	return 0;
}

static int
consider_by_date(struct hunt *h, const struct extent *e,
    const struct bits *bits, struct error *err)
{
	struct rows r = db_select(e->db,
	    "SELECT serial, date FROM article WHERE serial >> 16 = ? AND date <= ? ORDER BY date DESC",
	    ARGUMENTS(NUMBER(e->id), NUMBER(h->below.date)));
	int more;

	while ((more = rows_next(&r, err)) == 1 &&
	    rows_number(&r, 1) >= h->floor)
		if (bits_has(bits, rows_number(&r, 0)) &&
		    consider(h, rows_number(&r, 0), err) == -1)
			return -1;
	return more == -1 ? -1 : 0;
}

/* The first place from i on that is a hit; or past the stretch's end. */
static int64_t
next_hit(const struct extent *e, const struct bits *bits, int64_t i)
{
	while (i < e->used && !bits_has(bits, i))
		i = bits->v[i / 64] == 0 ? (i | 63) + 1 : i + 1;
	return i;
}

/* The more hits there are, the sooner going down the dates fills a page. */
static int
search_stretch(struct hunt *h, const struct extent *e, struct error *err)
{
	struct bits bits;
	uint64_t count = 0;

	if (match_stretch(&h->matcher, e, h->query->top, &bits, err) == -1)
		return -1;
	for (int64_t i = -1; (i = next_hit(e, &bits, i + 1)) < e->used;)
		count++;
	if (count * count * CARD_COST > h->wanted * (uint64_t)e->used)
		return consider_by_date(h, e, &bits, err);
	for (int64_t i = -1; (i = next_hit(e, &bits, i + 1)) < e->used;)
		if (consider(h, e->id << SERIAL_BITS | i, err) == -1)
			return -1;
	return 0;
}

static int
find_hits(struct hunt *h, struct error *err)
{
	h->count = 0;
	h->floor = INT64_MIN;
	for (size_t i = 0;
	     i < h->extent_count && h->extents[i].newest >= h->floor; i++) {
		if (h->extents[i].oldest <= h->below.date &&
		    search_stretch(h, &h->extents[i], err) == -1)
			return -1;
		keep_newest(h);
	}
	return 0;
}

static int
check_hits(struct hunt *h, struct entries *entries, struct error *err)
{
	for (size_t i = 0; i < h->count; i++) {
		struct entry e = { .place = place_of(&h->hits[i]),
			.articles = 1 };
		const int result = catalog_summary(h->catalog, &h->hits[i],
		    true, &e.article, err);

		if (result == -1)
			return -1;
		if (result == 0)
			entries_add(entries, e);
		h->below = e.place;
	}
	return 0;
}

int
catalog_search(struct catalog *c, const struct query *q, struct place below,
    size_t most, struct page *page, struct error *err)
{
	struct hunt h = {
		.catalog = c, .query = q, .matcher.catalog = c, .below = below
	};
	struct entries entries = { 0 };
	int result = 0;

	for (enum part i = 0; i < PARTS && result == 0; i++)
		if (c->parts[i] != NULL)
			result = load_extents(&h, c->parts[i], err);
	/* Where hits turn out to have left the site, others take their place.
	 */
	while (result == 0 && h.count == h.wanted && entries.count <= most) {
		h.wanted = most + 1;
		if ((result = find_hits(&h, err)) == 0)
			result = check_hits(&h, &entries, err);
	}
	entries_finish(c, &entries, most, page);
	matcher_free(&h.matcher);
	arena_free(&h.scratch);
	free(h.extents);
	free(h.hits);
	return catalog_result(c, result, err);
}
