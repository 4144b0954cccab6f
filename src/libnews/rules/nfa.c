/*
 * nfa.c - parsing an extended regular expression.
 *
 * Distances are relative, so a piece of the automaton can be moved or copied.
 * What POSIX leaves undefined is refused, since it is nearly always a slip.
 */
#include "nfa.h"

#include <stdlib.h>

#include "news/base/mem.h"
#include "news/format/settings.h"

#define MOST_DEPTH 30
#define MOST_REPEATS 255
#define UNBOUNDED UINT64_MAX

#define AFTER(side)                                            \
	(BETWEEN(side, SIDE_EDGE) | BETWEEN(side, SIDE_WORD) | \
	    BETWEEN(side, SIDE_OTHER))
#define BEFORE(side)                                           \
	(BETWEEN(SIDE_EDGE, side) | BETWEEN(SIDE_WORD, side) | \
	    BETWEEN(SIDE_OTHER, side))
#define WORD_START (BEFORE(SIDE_WORD) & ~AFTER(SIDE_WORD))
#define WORD_END (AFTER(SIDE_WORD) & ~BEFORE(SIDE_WORD))

/* Each with the first and last bytes of its ranges, and perhaps an escape. */
static const struct {
	const char *name, *ranges;
	char escape;
} classes[] = { { "[:alpha:]", "az", 0 }, { "[:lower:]", "az", 0 },
	{ "[:upper:]", "az", 0 }, { "[:alnum:]", "az09", 0 },
	{ "[:digit:]", "09", 'd' }, { "[:xdigit:]", "09af", 0 },
	{ "[:space:]", "\t\r  ", 's' }, { "[:blank:]", "\t\t  ", 0 },
	{ "[:punct:]", "!/:@[`{~", 0 }, { "[:print:]", " ~", 0 },
	{ "[:graph:]", "!~", 0 }, { "[:cntrl:]", "\1\37\177\177", 0 },
	{ "[:word:]", "az09__", 'w' } };

/* An open parenthesis, or the whole. */
struct level {
	size_t start, branch; /* where it and its last alternative begin */
};

static void
insert(struct nfa *n, size_t at, struct node node)
{
	n->v = mem_grow(n->v, n->count, &n->room, sizeof node);
	memmove(n->v + at + 1, n->v + at, (n->count++ - at) * sizeof node);
	n->v[at] = node;
}

static void
append(struct nfa *n, struct node node)
{
	insert(n, n->count, node);
}

static char
take_byte(struct slice *rest)
{
	const char c = (char)(rest->len > 0 ? rest->p[0] : '\0');

	*rest = slice_from(*rest, 1);
	return c;
}

static void
add_range(struct node *node, char first, char last)
{
	for (unsigned c = (unsigned char)first; c <= (unsigned char)last; c++)
		set_bit(node->set, (unsigned char)to_lower((char)c));
}

static void
add_class(struct node *node, size_t class)
{
	for (const char *r = classes[class].ranges; *r != '\0'; r += 2)
		add_range(node, r[0], r[1]);
}

static void
invert(struct node *node)
{
	for (size_t i = 0; i < COUNT_OF(node->set); i++)
		node->set[i] = ~node->set[i];
}

static int
read_member(struct node *node, struct slice *rest, struct error *err)
{
	char first, last;

	for (size_t i = 0; i < COUNT_OF(classes); i++)
		if (slice_take(rest, classes[i].name)) {
			add_class(node, i);
			return 0;
		}
	if (slice_starts(*rest, "[:") || slice_starts(*rest, "[.") ||
	    slice_starts(*rest, "[="))
		return settings_refuse(err,
		    "unknown class; write one such as [[:digit:]]");
	first = last = take_byte(rest);
	if (first == '\\' && rest->len > 0 && is_letter(rest->p[0]))
		return settings_refuse(err,
		    "\\ escapes nothing within [ ]; write a class such as [[:space:]]");
	if (!slice_starts(*rest, "-]") && slice_take(rest, "-"))
		last = take_byte(rest);
	if (last == '\0')
		return settings_refuse(err, "a [ is not closed");
	if (((first | last) & 0x80) != 0)
		return settings_refuse(err,
		    "[ ] takes only ASCII; write other characters as (x|y)");
	if (first > last)
		return settings_refuse(err, "a range runs backwards");
	add_range(node, first, last);
	return 0;
}

static int
read_bracket(struct node *node, struct slice *rest, struct error *err)
{
	const bool negated = slice_take(rest, "^");

	if (slice_starts(*rest, ":") &&
	    slice_ends(slice_head(*rest, slice_find(*rest, ']')), ":") &&
	    slice_find(*rest, ']') > 2)
		return settings_refuse(err,
		    "a class needs two pairs of brackets, as in [[:digit:]]");
	do {
		if (read_member(node, rest, err) == -1)
			return -1;
	} while (!slice_take(rest, "]"));
	if (negated)
		invert(node);
	return 0;
}

static struct node
place(unsigned places)
{
	return (struct node){ .kind = NODE_PLACE, .places = places };
}

static int
read_escape(struct node *node, char c, struct error *err)
{
	for (size_t i = 0; c != '\0' && i < COUNT_OF(classes); i++)
		if (to_lower(c) == classes[i].escape) {
			add_class(node, i);
			if (c != to_lower(c))
				invert(node);
			return 0;
		}
	if (c == 'b' || c == '<' || c == '>')
		*node = place((c != '>' ? WORD_START : 0) |
		    (c != '<' ? WORD_END : 0));
	else if (c < ' ' || c > '~' || is_letter(c) || is_digit(c))
		return settings_refuse(err,
		    "\\ goes only before punctuation, or one of b d s w D S W");
	else
		add_range(node, c, c);
	return 0;
}

/* Anything but a parenthesis, of which c is the first byte. */
static int
read_atom(struct nfa *n, char c, struct slice *rest, struct error *err)
{
	struct node node = { .kind = NODE_BYTE };
	int result = 0;

	if (c == '[')
		result = read_bracket(&node, rest, err);
	else if (c == '\\')
		result = read_escape(&node, take_byte(rest), err);
	else if (c == '.')
		invert(&node);
	else if (c == '^' || c == '$')
		node = place(c == '^' ? AFTER(SIDE_EDGE) : BEFORE(SIDE_EDGE));
	else if (slice_has(slice_of("*+?{"), c))
		return settings_refuse(err,
		    "%c has nothing to repeat; write .* for any text, or \\%c for itself",
		    c, c);
	else
		add_range(&node, c, c);
	append(n, node);
	/* A character of UTF-8 is repeated as a whole. */
	while ((c & 0x80) != 0 && rest->len > 0 &&
	    (rest->p[0] & 0xc0) == 0x80) {
		node = (struct node){ .kind = NODE_BYTE };
		set_bit(node.set, (unsigned char)take_byte(rest));
		append(n, node);
	}
	return result;
}

/* Repeat the nodes from start on, stopping once there are too many. */
static void
repeat(struct nfa *n, size_t start, uint64_t least, uint64_t most)
{
	const size_t len = n->count - start;
	const uint64_t copies = most == UNBOUNDED ? least + 1 : most;
	struct node *piece = mem_alloc(len + 1, sizeof *piece);

	memcpy(piece, n->v + start, len * sizeof *piece);
	n->count = start;
	for (uint64_t i = 0; i < copies && n->count <= NFA_MOST_NODES; i++) {
		/* To pass over one optional copy is to pass over the rest. */
		const uint64_t over =
		    (copies - i) * (len + 1) + (most == UNBOUNDED);

		if (i >= least)
			append(n,
			    (struct node){
				.kind = NODE_FORK, .distance = (int)over });
		for (size_t k = 0; k < len; k++)
			append(n, piece[k]);
	}
	if (most == UNBOUNDED)
		append(n,
		    (struct node){
			.kind = NODE_JUMP, .distance = -(int)len - 1 });
	free(piece);
}

static bool
read_bounds(struct slice *rest, uint64_t *least, uint64_t *most)
{
	const bool closed = slice_has(*rest, '}');
	struct slice second = slice_cut(rest, '}');
	const bool two = slice_has(second, ',');

	if (!closed ||
	    !slice_number(slice_cut(&second, ','), MOST_REPEATS, least))
		return false;
	*most = two ? UNBOUNDED : *least;
	return second.len == 0 ||
	    (slice_number(second, MOST_REPEATS, most) && *most >= *least);
}

static int
read_repeat(struct nfa *n, size_t start, struct slice *rest, struct error *err)
{
	uint64_t least = 0, most = UNBOUNDED;

	if (slice_take(rest, "+"))
		least = 1;
	else if (slice_take(rest, "?"))
		most = 1;
	else if (!slice_starts(*rest, "{") && !slice_starts(*rest, "*"))
		return 0;
	else if (take_byte(rest) == '{' && !read_bounds(rest, &least, &most))
		return settings_refuse(err,
		    "write {3}, {3,} or {3,5}, up to %d; or \\{ for itself",
		    MOST_REPEATS);
	repeat(n, start, least, most);
	return 0;
}

/* Join the last alternative to those before it. */
static int
end_branch(struct nfa *n, struct level *l, struct error *err)
{
	if (n->count == l->branch)
		return settings_refuse(err,
		    "an alternative is empty, so anything would match");
	if (l->branch > l->start) {
		insert(n, l->branch,
		    (struct node){ .kind = NODE_JUMP,
			.distance = (int)(n->count - l->branch) + 1 });
		insert(n, l->start,
		    (struct node){ .kind = NODE_FORK,
			.distance = (int)(l->branch - l->start) + 2 });
	}
	l->branch = n->count;
	return 0;
}

int
nfa_compile(struct nfa *n, struct slice source, struct error *err)
{
	struct level levels[MOST_DEPTH] = { { 0, 0 } }, *l = levels;

	while (source.len > 0) {
		const char c = take_byte(&source);
		size_t start = n->count;
		int result = 0;

		if (c == '(' && ++l == levels + MOST_DEPTH)
			return settings_refuse(err, "too many ( are open");
		if (c == ')' && l == levels)
			return settings_refuse(err,
			    "a ) closes nothing; write \\) for itself");
		if (c == '(')
			*l = (struct level){ start, start };
		else if (c == '|' || c == ')')
			result = end_branch(n, l, err);
		else
			result = read_atom(n, c, &source, err);
		if (c == ')')
			start = (l--)->start;
		if (result == -1 ||
		    (c != '(' && c != '|' &&
			read_repeat(n, start, &source, err) == -1))
			return -1;
		if (n->count > NFA_MOST_NODES)
			return settings_refuse(err,
			    "it is too long, with its repeats written out; part it over several lines");
	}
	if (l > levels)
		return settings_refuse(err,
		    "a ( is not closed; write \\( for itself");
	return end_branch(n, l, err);
}
