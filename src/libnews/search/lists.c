/* lists.c - a group's articles and threads, newest first. */
#include <stdlib.h>

#include "reading.h"

/* Going down a group's links, in both parts at once. */
struct lister {
	struct catalog *catalog;
	struct slice group;
	struct rows rows[PARTS];
	int more[PARTS];
	struct entries entries;

	struct members members;
	struct table met;    /* the serials of the threads so far */
	struct table in_cut; /* the keys that those mention which were cut */
};

void
entries_add(struct entries *e, struct entry entry)
{
	e->v = mem_grow(e->v, e->count, &e->room, sizeof *e->v);
	e->v[e->count++] = entry;
}

void
entries_finish(struct catalog *c, struct entries *e, size_t most,
    struct page *page)
{
	page->more = e->count > most;
	page->count = page->more ? most : e->count;
	page->v = catalog_keep(c, e->v, page->count, sizeof *e->v);
}

static struct place
place_in(const struct rows *r)
{
	return (struct place){ rows_number(r, 0), rows_number(r, 1) };
}

/* Returns 1, 0 or -1. */
static int
next_serial(struct lister *l, int64_t *serial, struct error *err)
{
	enum part newest = l->more[PART_KEPT] == 1 ? PART_KEPT : PART_RECENT;

	if (l->more[PART_KEPT] == -1 || l->more[PART_RECENT] == -1)
		return -1;
	if (l->more[newest] == 0)
		return 0;
	if (l->more[PART_RECENT] == 1 &&
	    place_compare(place_in(&l->rows[PART_RECENT]),
		place_in(&l->rows[newest])) > 0)
		newest = PART_RECENT;
	*serial = rows_number(&l->rows[newest], 2);
	return (l->more[newest] = rows_next(&l->rows[newest], err)) == -1 ? -1 :
									    1;
}

static int
list_article(struct lister *l, const struct card *card, struct error *err)
{
	struct entry e = { .place = place_of(card), .articles = 1 };
	const int result =
	    catalog_summary(l->catalog, card, false, &e.article, err);

	if (result == 0)
		entries_add(&l->entries, e);
	return result;
}

static bool
is_in_group(const struct card *card, struct slice group)
{
	struct histlink l;

	for (struct slice rest = card->links; histline_next(&rest, &l);)
		if (slice_equal(l.link.group, group))
			return true;
	return false;
}

static void
note_cut(struct lister *l, const struct card *card)
{
	struct slice refs = card->refs;
	int64_t key = card->key;

	do
		(void)number_add(&l->in_cut, key, l, &l->catalog->arena);
	while (card_next_ref(&refs, &key));
}

/* Is it of a thread that has been met, but was too large to be seen whole? */
static bool
joins_cut(const struct lister *l, const struct card *card)
{
	struct slice refs = card->refs;
	int64_t key = card->key;

	while (number_get(&l->in_cut, key) == NULL)
		if (!card_next_ref(&refs, &key))
			return false;
	return true;
}

/* A thread is listed at its newest article in the group, and nowhere else. */
static int
list_thread(struct lister *l, const struct card *card, struct error *err)
{
	struct catalog *c = l->catalog;
	const struct members *m = &l->members;
	struct entry e = { .place = place_of(card) };
	int result = FILE_ABSENT;
	bool newest = true;

	if (joins_cut(l, card)) {
		note_cut(l, card);
		return 0;
	}
	if (members_find(c, card->key, false, &l->members, err) == -1)
		return -1;
	for (size_t i = 0; i < m->count; i++) {
		const struct card *other = &m->v[i].card;

		if (number_add(&l->met, other->serial, l, &c->arena) != NULL)
			newest = false;
		if (m->cut)
			note_cut(l, other);
		if (place_compare(place_of(other), e.place) > 0 &&
		    is_in_group(other, l->group))
			newest = false;
	}
	for (size_t i = 0; i < m->count && newest && result == FILE_ABSENT;
	     i++) {
		e.articles = m->count - i;
		result =
		    catalog_summary(c, &m->v[i].card, false, &e.article, err);
	}
	if (result == 0)
		entries_add(&l->entries, e);
	return result;
}

static int
list(struct catalog *c, struct slice group, struct place below, size_t most,
    int (*add)(struct lister *, const struct card *, struct error *),
    struct page *page, struct error *err)
{
	struct lister l = { .catalog = c, .group = group };
	int64_t serial = 0;
	int result = 0;

	for (enum part i = 0; i < PARTS && catalog_has_group(c, group); i++)
		if (c->parts[i] != NULL) {
			l.rows[i] = db_select(c->parts[i],
			    "SELECT date, key, serial FROM link WHERE name = ? AND (date, key) < (?, ?)"
			    " ORDER BY date DESC, key DESC",
			    ARGUMENTS(TEXT(group), NUMBER(below.date),
				NUMBER(below.key)));
			l.more[i] = rows_next(&l.rows[i], err);
		}
	while (result != -1 && l.entries.count <= most &&
	    (result = next_serial(&l, &serial, err)) == 1) {
		struct card card;

		if (number_get(&l.met, serial) == NULL &&
		    (result = catalog_card(c, serial, &card, &c->arena, err)) ==
			0)
			result = add(&l, &card, err);
	}
	entries_finish(c, &l.entries, most, page);
	table_free(&l.met);
	table_free(&l.in_cut);
	free(l.members.v);
	return catalog_result(c, result == -1 ? -1 : 0, err);
}

int
catalog_threads(struct catalog *c, struct slice group, struct place below,
    size_t most, struct page *page, struct error *err)
{
	return list(c, group, below, most, list_thread, page, err);
}

int
catalog_articles(struct catalog *c, struct slice group, struct place below,
    size_t most, struct page *page, struct error *err)
{
	return list(c, group, below, most, list_article, page, err);
}
