/*
 * expression.c - matching, by a deterministic automaton that is built as the
 * text calls for it.
 *
 * A state is a set of nodes.  A step that has been made before costs one look
 * in a table, and a new one a visit to each node at most.  When the table is
 * full it is emptied, so memory too depends on the expression alone.
 */
#include "news/rules/expression.h"

#include <limits.h>
#include <stdlib.h>

#include "news/base/mem.h"
#include "news/base/table.h"
#include "nfa.h"

/* The last alternative may add two nodes, and there is the match. */
#define MOST_PLACES (NFA_MOST_NODES + 3)

/* States are known by their rows' offsets.  The first is where lines start. */
#define MATCHED (UINT32_MAX - 1) /* and a step with all bits set is unknown */

struct expression {
	struct nfa nfa;
	/* Bytes that no node tells apart share a column. */
	uint8_t column[UCHAR_MAX + 1];
	size_t columns;

	size_t count, most; /* of states */
	uint32_t *steps;    /* a row for each state */
	/* For each state, so many words: the side before it, and its nodes. */
	uint64_t *states;
	size_t words;
	struct table known; /* the states, by their words */
};

static void
choose_columns(struct expression *e)
{
	uint64_t edges[4] = { 0 };

	for (const struct node *n = e->nfa.v; n < e->nfa.v + e->nfa.count; n++)
		for (size_t i = 0; i < COUNT_OF(edges); i++)
			edges[i] |= n->set[i] ^
			    (n->set[i] << 1 |
				(i > 0 ? n->set[i - 1] >> 63 : 0));
	for (size_t c = 1; c <= UCHAR_MAX; c++) {
		e->columns += has_bit(edges, c) || c == '\r' || c == '\r' + 1 ||
		    side_of((char)c) != side_of((char)(c - 1));
		e->column[c] = (uint8_t)e->columns;
	}
	e->columns++;
	for (size_t c = 'A'; c <= 'Z'; c++)
		e->column[c] = e->column[c - 'A' + 'a'];
}

/* Returns its row.  There must be room for one more. */
static uint32_t
find_state(struct expression *e, const uint64_t *state)
{
	const size_t size = e->words * sizeof *state;
	uint64_t *copy = memcpy(e->states + e->count * e->words, state, size);
	const uint64_t *old =
	    table_add(&e->known, (struct slice){ (char *)copy, size }, copy);

	if (old != NULL)
		return (uint32_t)((size_t)(old - e->states) / e->words *
		    e->columns);
	memset(e->steps + e->count * e->columns, 0xff,
	    e->columns * sizeof *e->steps);
	return (uint32_t)(e->count++ * e->columns);
}

static void
forget_states(struct expression *e)
{
	static const uint64_t start[MOST_PLACES / 64 + 2] = { SIDE_EDGE };

	table_free(&e->known);
	e->count = 0;
	(void)find_state(e, start);
}

struct expression *
expression_compile(struct slice source, struct error *err)
{
	struct expression *e = mem_alloc(1, sizeof *e);

	if (nfa_compile(&e->nfa, source, err) == -1) {
		error_wrap(err, "bad expression `%.*s'",
		    SLICE_ARGS(slice_head(source, 200)));
		expression_free(e);
		return NULL;
	}
	choose_columns(e);
	e->words = e->nfa.count / 64 + 2;
	e->most = 4 * e->nfa.count + 16;
	e->steps = mem_resize(NULL, e->most * e->columns, sizeof *e->steps);
	e->states = mem_resize(NULL, e->most * e->words, sizeof *e->states);
	forget_states(e);
	return e;
}

/* Set `to' to the state after c.  True instead if a match ends before c. */
static bool
advance(const struct expression *e, const uint64_t *from, char c, uint64_t *to)
{
	uint64_t seen[MOST_PLACES / 64 + 1] = { 0 };
	uint16_t pending[2 * MOST_PLACES];
	size_t count = 0;

	to[0] = side_of(c);
	pending[count++] = 0; /* a match may start anywhere */
	for (size_t w = 1; w < e->words; w++)
		for (uint64_t bits = from[w], i = 0; bits != 0; bits >>= 1, i++)
			if ((bits & 1) != 0)
				pending[count++] = (uint16_t)((w - 1) * 64 + i);
	while (count > 0) {
		const uint16_t i = pending[--count];
		const struct node *n = &e->nfa.v[i];

		if (i == e->nfa.count)
			return true;
		if (has_bit(seen, i))
			continue;
		set_bit(seen, i);
		if (n->kind == NODE_BYTE && to[0] != SIDE_EDGE &&
		    has_bit(n->set, (unsigned char)to_lower(c)))
			set_bit(to + 1, i + 1U);
		if (n->kind == NODE_FORK || n->kind == NODE_JUMP)
			pending[count++] = (uint16_t)(i + n->distance);
		if (n->kind == NODE_FORK ||
		    (n->places & BETWEEN(from[0], to[0])) != 0)
			pending[count++] = (uint16_t)(i + 1);
	}
	return false;
}

static uint32_t
learn_step(struct expression *e, uint32_t row, char c)
{
	uint32_t *step = &e->steps[row + e->column[(unsigned char)c]];
	uint64_t next[MOST_PLACES / 64 + 2] = { 0 };

	/* It is passed over, so that any line end is like a newline. */
	if (c == '\r')
		return *step = row;
	if (advance(e, e->states + row / e->columns * e->words, c, next))
		return *step = MATCHED;
	if (e->count < e->most)
		return *step = find_state(e, next);
	forget_states(e);
	return find_state(e, next);
}

static uint32_t
run(struct expression *e, uint32_t row, struct slice text)
{
	for (size_t i = 0; i < text.len; i++) {
		const uint32_t next =
		    e->steps[row + e->column[(unsigned char)text.p[i]]];

		if (next < MATCHED)
			row = next;
		else if (next == MATCHED ||
		    (row = learn_step(e, row, text.p[i])) == MATCHED)
			return MATCHED;
	}
	return row;
}

bool
expression_finds(struct expression *e, struct slice text)
{
	const uint32_t row = run(e, 0, text);

	return row == MATCHED ||
	    (!slice_ends(text, "\n") && run(e, row, slice_of("\n")) == MATCHED);
}

void
expression_free(struct expression *e)
{
	if (e == NULL)
		return;
	table_free(&e->known);
	free(e->nfa.v);
	free(e->steps);
	free(e->states);
	free(e);
}
