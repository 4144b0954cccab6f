/* nfa.h - an expression as a nondeterministic automaton, after Thompson. */
#ifndef NFA_H
#define NFA_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"

#define NFA_MOST_NODES 2000

/* What lies on one side of a place in the text. */
enum side {
	SIDE_EDGE, /* of the line */
	SIDE_WORD,
	SIDE_OTHER
};

#define BETWEEN(before, after) (1U << (3 * (before) + (after)))

/* Each goes on to the next node, but for a jump.  Past the last is a match. */
struct node {
	enum {
		NODE_BYTE,  /* takes a byte of the set */
		NODE_PLACE, /* needs one of the places */
		NODE_FORK,  /* also goes by the distance */
		NODE_JUMP   /* only does that */
	} kind;
	int distance;
	unsigned places; /* by BETWEEN() */
	uint64_t set[4]; /* text is looked up in lower case */
};

struct nfa {
	struct node *v;
	size_t count, room;
};

static inline bool
has_bit(const uint64_t *bits, size_t i)
{
	return (bits[i / 64] >> i % 64 & 1) != 0;
}

static inline void
set_bit(uint64_t *bits, size_t i)
{
	bits[i / 64] |= UINT64_C(1) << i % 64;
}

static inline enum side
side_of(char c)
{
	if (c == '\n')
		return SIDE_EDGE;
	return is_letter(c) || is_digit(c) || c == '_' ? SIDE_WORD : SIDE_OTHER;
}

/* n starts zeroed.  Free n->v even after a failure. */
int nfa_compile(struct nfa *n, struct slice source, struct error *err);

#endif
