/* match.c - working a query out for one stretch, as sets of bits. */
#include <inttypes.h>
#include <stdlib.h>

#include "news/format/pattern.h"
#include "reading.h"

/* FTS5 takes a long choice in time that grows with its square. */
#define MOST_GROUPS_AT_ONCE 16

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

	db_set_deadline(r.db, m->catalog->deadline);
	while ((more = rows_next(&r, err)) == 1)
		bits_set(bits, rows_number(&r, 0));
	db_set_deadline(r.db, 0);
	return catalog_check_time(m->catalog, err) == -1 ? -1 : more;
}

/* NOLINTBEGIN(misc-no-recursion): a query has few terms. */
/*
 * FTS5 skips quickly through a common word beside a rare one, so it is given as
 * much at once as is safe.  The count is too high if it cannot have the term,
 * or for a prefix, which is slow even beside a word that is not there.
 */
static size_t
count_words(const struct term *t)
{
	if (t->kind == TERM_AND || t->kind == TERM_OR)
		return count_words(t->a) + count_words(t->b);
	return t->kind == TERM_WORDS && !t->prefix ? slice_count(t->text, ' ') :
						     QUERY_MOST_TERMS;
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

/* Set the bits of the articles that fit m->expression, and empty that. */
static int
match_expression(struct matcher *m, const struct extent *e, struct bits *bits,
    struct error *err)
{
	const struct slice expression = buf_slice(&m->expression);

	m->sql.len = m->expression.len = 0;
	buf_printf(&m->sql, "SELECT rowid FROM words_%" PRId64 " (?)", e->id);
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

/* Only groups in scope are listed, so no other can be probed for. */
static int
match_group(struct matcher *m, const struct extent *e, const struct term *t,
    struct bits *bits, struct error *err)
{
	struct buf *b = &m->expression;
	size_t named = 0;

	if (m->groups == NULL &&
	    catalog_groups(m->catalog, &m->groups, &m->group_count, err) == -1)
		return -1;
	for (size_t i = 0; i < m->group_count; i++) {
		if (!pattern_match(t->text, m->groups[i].name))
			continue;
		buf_add_string(b, b->len > 0 ? "OR " : "");
		card_add_group_word(b, m->groups[i].name);
		if (++named % MOST_GROUPS_AT_ONCE == 0 &&
		    match_expression(m, e, bits, err) == -1)
			return -1;
	}
	return b->len > 0 ? match_expression(m, e, bits, err) : 0;
}

/* Words come first: where they are not, a whole group need not be listed. */
static int
match_pair(struct matcher *m, const struct extent *e, const struct term *t,
    struct bits *bits, struct error *err)
{
	const bool swapped = count_words(t->b) < count_words(t->a);
	int result = match_stretch(m, e, swapped ? t->b : t->a, bits, err);
	struct bits *other;

	if (result == -1 || (t->kind == TERM_AND && bits_are_clear(bits)))
		return result;
	other = mem_alloc(1, sizeof *other);
	result = match_stretch(m, e, swapped ? t->a : t->b, other, err);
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
	if (t->kind == TERM_WORDS || count_words(t) <= QUERY_MOST_REPEATS) {
		add_expression(&m->expression, t, t->kind);
		return match_expression(m, e, bits, err);
	}
	if (t->kind == TERM_DATE)
		return match_date(m, e, t, bits, err);
	if (t->kind == TERM_ID)
		return match_id(m, e, t, bits, err);
	if (t->kind == TERM_GROUP)
		return match_group(m, e, t, bits, err);
	if (t->kind != TERM_NOT)
		return match_pair(m, e, t, bits, err);
	if (match_stretch(m, e, t->a, bits, err) == -1)
		return -1;
	bits_invert(bits);
	return 0;
}
/* NOLINTEND(misc-no-recursion) */

void
matcher_free(struct matcher *m)
{
	buf_free(&m->sql);
	buf_free(&m->expression);
}
