/*
 * members.c - gathering a thread, by following references both ways.
 *
 * No thread is stored.  So one that an article joined falls apart when that
 * article goes, or for a reader who may not see it.
 */
#include "reading.h"

struct gathering {
	struct catalog *catalog;
	bool read;
	struct members *members;
	struct table followed, met, joined; /* keys, serials and keys */
	struct arena arena;
};

static struct slice
bytes_of(const int64_t *number)
{
	return (struct slice){ (const char *)number, sizeof *number };
}

void *
number_get(const struct table *t, int64_t number)
{
	return table_get(t, bytes_of(&number));
}

void *
number_add(struct table *t, int64_t number, void *value, struct arena *arena)
{
	void *there = number_get(t, number);

	return there != NULL ?
	    there :
	    table_add(t, arena_copy(arena, bytes_of(&number)), value);
}

static bool
is_new(struct gathering *g, struct table *t, int64_t number)
{
	return number_add(t, number, g, &g->arena) == NULL;
}

static int
meet(struct gathering *g, int64_t serial, struct error *err)
{
	struct members *m = g->members;
	struct catalog *c = g->catalog;
	struct member member = { 0 };
	int result;

	if (!is_new(g, &g->met, serial))
		return 0;
	result = catalog_card(c, serial, &member.card, &c->arena, err);
	if (result == 0 && g->read)
		result = catalog_summary(c, &member.card, false,
		    &member.summary, err);
	if (result != 0 || !is_new(g, &g->joined, member.card.key))
		return result == -1 ? -1 : 0;
	if (m->count == THREAD_MOST) {
		m->cut = true;
		return 0;
	}
	m->v = mem_grow(m->v, m->count, &m->room, sizeof *m->v);
	m->v[m->count++] = member;
	return 0;
}

static int
meet_all(struct gathering *g, const char *sql, int64_t key, struct error *err)
{
	int more = 0;

	for (enum part i = 0; i < PARTS && more != -1; i++) {
		struct rows r;

		if (g->catalog->parts[i] == NULL)
			continue;
		r = db_select(g->catalog->parts[i], sql,
		    ARGUMENTS(NUMBER(key)));
		while (!g->members->cut && (more = rows_next(&r, err)) == 1)
			if (meet(g, rows_number(&r, 0), err) == -1)
				return -1;
	}
	return more == -1 ? -1 : 0;
}

static int
follow(struct gathering *g, int64_t key, struct error *err)
{
	return is_new(g, &g->followed, key) ?
	    meet_all(g, "SELECT serial FROM mention WHERE key = ?", key, err) :
	    0;
}

static int
compare_members(const void *a, const void *b)
{
	const struct member *x = a, *y = b;

	return x->is_reply != y->is_reply ?
	    COMPARE(x->is_reply, y->is_reply) :
	    place_compare(place_of(&x->card), place_of(&y->card));
}

static bool
refers_to_member(const struct gathering *g, struct slice refs)
{
	for (int64_t key; card_next_ref(&refs, &key);)
		if (number_get(&g->joined, key) != NULL)
			return true;
	return false;
}

int
members_find(struct catalog *c, int64_t key, bool read, struct members *m,
    struct error *err)
{
	struct gathering g = { .catalog = c, .read = read, .members = m };
	int result;

	m->count = 0;
	m->cut = false;
	/* The article itself comes first, so that no cut can leave it out. */
	result = meet_all(&g, SELECT_BY_KEY, key, err);
	for (size_t i = 0; i < m->count && !m->cut && result == 0; i++) {
		struct slice refs = m->v[i].card.refs;

		key = m->v[i].card.key;
		do
			result = follow(&g, key, err);
		while (result == 0 && card_next_ref(&refs, &key));
	}
	for (size_t i = 0; i < m->count; i++)
		m->v[i].is_reply = refers_to_member(&g, m->v[i].card.refs);
	mem_sort(m->v, m->count, sizeof *m->v, compare_members);
	table_free(&g.followed);
	table_free(&g.met);
	table_free(&g.joined);
	arena_free(&g.arena);
	return result;
}
