/*
 * hits.c - a query's hits, newest first.
 *
 * Stretches are searched in the order of their newest articles, until none that
 * is left could get on the page.
 */
#include <stdlib.h>

#include "reading.h"

/* With more hits than this in a stretch, it is quicker to go down its dates. */
#define FEW_HITS 500

struct hit {
	struct place place;
	int64_t serial;
};

struct hunt {
	struct catalog *catalog;
	const struct query *query;
	struct matcher matcher;
	struct extent *extents;
	size_t extent_count, extent_room;

	struct place below;
	size_t wanted;
	struct hit *hits;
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
	struct rows r = db_select(db, "SELECT id, oldest, newest FROM stretch",
	    NO_ARGUMENTS);
	int more;

	while ((more = rows_next(&r, err)) == 1) {
		h->extents = mem_grow(h->extents, h->extent_count,
		    &h->extent_room, sizeof *h->extents);
		h->extents[h->extent_count++] =
		    (struct extent){ db, rows_number(&r, 0), rows_number(&r, 1),
			    rows_number(&r, 2) };
	}
	mem_sort(h->extents, h->extent_count, sizeof *h->extents,
	    compare_extents);
	return more;
}

static int
compare_hits(const void *a, const void *b)
{
	return place_compare(((const struct hit *)b)->place,
	    ((const struct hit *)a)->place);
}

static void
keep_newest(struct hunt *h)
{
	mem_sort(h->hits, h->count, sizeof *h->hits, compare_hits);
	if (h->count >= h->wanted) {
		h->count = h->wanted;
		h->floor = h->hits[h->count - 1].place.date;
	}
}

static int
consider(struct hunt *h, int64_t serial, struct error *err)
{
	struct card card;
	const int result =
	    catalog_card(h->catalog, serial, &card, &h->scratch, err);

	if (h->scratch.used > 32 * KIB)
		arena_free(&h->scratch);
	if (result != 0 || card.date < h->floor ||
	    place_compare(place_of(&card), h->below) >= 0)
		return result == -1 ? -1 : 0;
	h->hits = mem_grow(h->hits, h->count, &h->room, sizeof *h->hits);
	h->hits[h->count++] = (struct hit){ place_of(&card), serial };
	if (h->count == 2 * h->wanted)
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

static int
search_stretch(struct hunt *h, const struct extent *e, struct error *err)
{
	int64_t few[FEW_HITS];
	struct bits bits;
	size_t count = 0;

	if (match_stretch(&h->matcher, e, h->query->top, &bits, err) == -1)
		return -1;
	for (int64_t i = 0; i < STRETCH_MOST;
	     i += bits.v[i / 64] == 0 ? 64 : 1) {
		if (!bits_has(&bits, i))
			continue;
		if (count == FEW_HITS)
			return consider_by_date(h, e, &bits, err);
		few[count++] = e->id << SERIAL_BITS | i;
	}
	for (size_t i = 0; i < count; i++)
		if (consider(h, few[i], err) == -1)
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
	struct catalog *c = h->catalog;

	for (size_t i = 0; i < h->count; i++) {
		struct entry e = { .place = h->hits[i].place, .articles = 1 };
		struct card card;
		int result =
		    catalog_card(c, h->hits[i].serial, &card, &c->arena, err);

		if (result == 0)
			result = catalog_summary(c, &card, &e.article, err);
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
