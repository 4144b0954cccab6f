/* match.c - working a query out for one stretch, as sets of bits. */
#include <inttypes.h>
#include <stdlib.h>

#include "news/format/pattern.h"
#include "reading.h"

/* The articles of the groups that a term names. */
struct group_bits {
	struct table by_stretch;
	struct group_bits *next;
};

static void
bits_set(struct bits *b, int64_t serial)
{
	b->v[serial % STRETCH_MOST / 64] |= UINT64_C(1) << serial % 64;
}

static void
bits_invert(struct bits *b)
{
	for (size_t i = 0; i < COUNT_OF(b->v); i++)
		b->v[i] = ~b->v[i];
}

static bool
bits_are_clear(const struct bits *b)
{
	static const struct bits clear;

	return memcmp(b, &clear, sizeof clear) == 0;
}

static int
set_rows(struct matcher *m, struct rows r, struct bits *bits, struct error *err)
{
	int more;

	for (unsigned n = 0; (more = rows_next(&r, err)) == 1; n++) {
		if (n % 64 == 0 && catalog_check_time(m->catalog, err) == -1)
			return -1;
		bits_set(bits, rows_number(&r, 0));
	}
	return more;
}

/* NOLINTBEGIN(misc-no-recursion): a query has few terms. */
/*
 * Should FTS5 have it whole?  It skips quickly through a common word beside a
 * rare one.  But a prefix can be slow, and the clock is read only between
 * terms.
 */
static bool
is_all_words(const struct term *t)
{
	if (t->kind == TERM_AND || t->kind == TERM_OR)
		return is_all_words(t->a) && is_all_words(t->b);
	return t->kind == TERM_WORDS && !t->prefix;
}

/* Folded words have no character that means anything within FTS5's quotes. */
static void
add_expression(struct buf *b, const struct term *t, enum term_kind within)
{
	static const char *const columns[] = { [FIELD_ANY] = "",
		[FIELD_SUBJECT] = "subject:",
		[FIELD_FROM] = "author:",
		[FIELD_BODY] = "body:" };

	if (t->kind == TERM_WORDS) {
		buf_printf(b, "%s\"%.*s\"%s", columns[t->field],
		    SLICE_ARGS(t->text), t->prefix ? "*" : "");
		return;
	}
	buf_add_string(b, t->kind != within ? "(" : "");
	add_expression(b, t->a, t->kind);
	buf_add_string(b, t->kind == TERM_AND ? " AND " : " OR ");
	add_expression(b, t->b, t->kind);
	buf_add_string(b, t->kind != within ? ")" : "");
}

static int
match_words(struct matcher *m, const struct extent *e, const struct term *t,
    struct bits *bits, struct error *err)
{
	struct slice expression;

	m->sql.len = m->expression.len = 0;
	buf_printf(&m->sql, "SELECT rowid FROM words_%" PRId64 " (?)", e->id);
	add_expression(&m->expression, t, t->kind);
	expression = buf_slice(&m->expression);
	return set_rows(m,
	    db_select(e->db, buf_string(&m->sql), ARGUMENTS(TEXT(expression))),
	    bits, err);
}

static int
match_date(struct matcher *m, const struct extent *e, const struct term *t,
    struct bits *bits, struct error *err)
{
	if (t->since <= e->oldest && t->until > e->newest) {
		bits_invert(bits);
		return 0;
	}
	return set_rows(m,
	    db_select(e->db,
		"SELECT serial FROM article WHERE serial >> 16 = ? AND date >= ? AND date < ?",
		ARGUMENTS(NUMBER(e->id), NUMBER(t->since), NUMBER(t->until))),
	    bits, err);
}

static int
match_id(struct matcher *m, const struct extent *e, const struct term *t,
    struct bits *bits, struct error *err)
{
	return set_rows(m,
	    db_select(e->db, SELECT_BY_KEY " AND serial >> 16 = ?",
		ARGUMENTS(NUMBER(card_key(t->text)), NUMBER(e->id))),
	    bits, err);
}

static int
add_group(struct matcher *m, struct db *db, struct slice name,
    struct group_bits *g, struct error *err)
{
	struct rows r = db_select(db, "SELECT serial FROM link WHERE name = ?",
	    ARGUMENTS(TEXT(name)));
	int more;

	while ((more = rows_next(&r, err)) == 1) {
		const int64_t serial = rows_number(&r, 0);
		struct bits *bits =
		    number_get(&g->by_stretch, serial >> SERIAL_BITS);

		if (bits == NULL) {
			bits = memset(arena_alloc(&m->arena, sizeof *bits), 0,
			    sizeof *bits);
			(void)number_add(&g->by_stretch, serial >> SERIAL_BITS,
			    bits, &m->arena);
		}
		bits_set(bits, serial);
	}
	return more == -1 ? -1 : catalog_check_time(m->catalog, err);
}

/* Only groups in scope are listed, so no other can be probed for. */
static struct group_bits *
load_groups(struct matcher *m, struct slice patterns, struct error *err)
{
	struct group_bits *g = arena_alloc(&m->arena, sizeof *g);
	struct catalog *c = m->catalog;
	const struct group_count *groups;
	size_t count;

	*g = (struct group_bits){ .next = m->all_in_groups };
	m->all_in_groups = g;
	(void)table_add(&m->in_groups, patterns, g);
	if (catalog_groups(c, &groups, &count, err) == -1)
		return NULL;
	for (size_t k = 0; k < count; k++)
		for (enum part i = 0; i < PARTS; i++)
			if (c->parts[i] != NULL &&
			    pattern_match(patterns, groups[k].name) &&
			    add_group(m, c->parts[i], groups[k].name, g, err) ==
				-1)
				return NULL;
	return g;
}

static int
match_group(struct matcher *m, const struct extent *e, const struct term *t,
    struct bits *bits, struct error *err)
{
	const struct group_bits *g = table_get(&m->in_groups, t->text);
	const struct bits *found;

	if (g == NULL && (g = load_groups(m, t->text, err)) == NULL)
		return -1;
	if ((found = number_get(&g->by_stretch, e->id)) != NULL)
		*bits = *found;
	return 0;
}

static int
match_second(struct matcher *m, const struct extent *e, const struct term *t,
    struct bits *bits, struct error *err)
{
	struct bits *other = mem_alloc(1, sizeof *other);
	const int result = match_stretch(m, e, t->b, other, err);

	for (size_t i = 0; i < COUNT_OF(bits->v); i++)
		bits->v[i] = t->kind == TERM_AND ? bits->v[i] & other->v[i] :
						   bits->v[i] | other->v[i];
	free(other);
	return result;
}

int
match_stretch(struct matcher *m, const struct extent *e, const struct term *t,
    struct bits *bits, struct error *err)
{
	memset(bits, 0, sizeof *bits);
	if (catalog_check_time(m->catalog, err) == -1)
		return -1;
	if (t->kind == TERM_WORDS || is_all_words(t))
		return match_words(m, e, t, bits, err);
	if (t->kind == TERM_DATE)
		return match_date(m, e, t, bits, err);
	if (t->kind == TERM_ID)
		return match_id(m, e, t, bits, err);
	if (t->kind == TERM_GROUP)
		return match_group(m, e, t, bits, err);
	if (match_stretch(m, e, t->a, bits, err) == -1)
		return -1;
	if (t->kind == TERM_NOT) {
		bits_invert(bits);
		return 0;
	}
	return t->kind == TERM_AND && bits_are_clear(bits) ?
	    0 :
	    match_second(m, e, t, bits, err);
}
/* NOLINTEND(misc-no-recursion) */

void
matcher_free(struct matcher *m)
{
	for (struct group_bits *g = m->all_in_groups; g != NULL; g = g->next)
		table_free(&g->by_stretch);
	table_free(&m->in_groups);
	arena_free(&m->arena);
	buf_free(&m->sql);
	buf_free(&m->expression);
}
