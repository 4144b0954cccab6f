/* search.c - extended regular expressions, without case, line by line. */
#include "search.h"

#include <limits.h>
#include <regex.h>
#include <stdlib.h>

#include "news/base/buf.h"
#include "news/base/mem.h"

/* Each word costs a pass over the text. */
#define MOST_WORDS 12
#define LONGEST_WORD 32 /* the bits of a mask */
#define MOST_GROUPS 32
#define FLAGS (REG_EXTENDED | REG_ICASE | REG_NEWLINE | REG_NOSUB)
#define BYTES (UCHAR_MAX + 1)

/* The bytes that one atom matches, such as a or [0-9]. */
struct atom {
	bool matches[BYTES];
	unsigned rarity; /* roughly, how many bits of a byte it fixes */
};

/* Atoms that match one after another. */
struct word {
	const struct atom *v[LONGEST_WORD];
	size_t len;
	unsigned rarity;
};

/* Every match holds one of these; with none, nothing is known. */
struct words {
	struct word v[MOST_WORDS];
	size_t count;
};

struct search {
	regex_t regex;
	struct words words;
	/* The places in each word that a byte fits; bit 0 is the last. */
	uint32_t places[MOST_WORDS][BYTES];
	struct arena atoms;
	struct buf copy;
};

/* That of the commonest. */
static unsigned
rarity(const struct words *w)
{
	unsigned least = w->count > 0 ? UINT_MAX : 0;

	for (size_t i = 0; i < w->count; i++)
		if (w->v[i].rarity < least)
			least = w->v[i].rarity;
	return least;
}

static void
keep_better(struct words *best, const struct words *other)
{
	if (rarity(other) > rarity(best))
		*best = *other;
}

static void
extend(struct word *w, const struct atom *atom, size_t times)
{
	for (; times > 0 && w->len < LONGEST_WORD; times--) {
		w->v[w->len++] = atom;
		w->rarity += atom->rarity;
	}
}

/* Pass over the rest of [^]a[:digit:]]. */
static const char *
skip_bracket(const char *p)
{
	p += *p == '^';
	for (p += *p == ']'; *p != ']' && *p != '\0'; p++)
		if (p[0] == '[' && p[1] != '\0' &&
		    strchr(":.=", p[1]) != NULL) {
			const char *end =
			    strstr(p + 2, (char[]){ p[1], ']', '\0' });

			p = end != NULL ? end + 1 : p;
		}
	return p + (*p == ']');
}

/* How often an atom or group occurs. */
struct repeat {
	size_t least;
	bool exact;
};

/* Take any *, +, ? and {m,n}. */
static struct repeat
take_repeats(const char **p)
{
	struct repeat r = { 1, true };

	for (; **p != '\0' && strchr("*+?{", **p) != NULL; *p += **p != '\0') {
		size_t least = **p == '+';

		if (**p == '{') {
			char *end;

			least = strtoul(*p + 1, &end, 10);
			*p = end + strcspn(end, "}");
			r.exact &= *p == end;
		} else {
			r.exact = false;
		}
		r.least = least < LONGEST_WORD ? least * r.least :
						 r.least * LONGEST_WORD;
		if (r.least >= LONGEST_WORD)
			r = (struct repeat){ LONGEST_WORD, false };
	}
	return r;
}

/* The C library alone knows what a bracket holds, so ask it about each byte. */
static const struct atom *
try_atom(struct search *s, struct slice text)
{
	struct atom *atom = arena_alloc(&s->atoms, sizeof *atom);
	size_t count = 0;
	regex_t regex;

	s->copy.len = 0;
	buf_add(&s->copy, text);
	if (regcomp(&regex, buf_string(&s->copy), FLAGS) != 0)
		return NULL;
	*atom = (struct atom){ .rarity = 0 };
	for (int c = 1; c < BYTES; c++) {
		atom->matches[c] = regexec(&regex, (char[]){ (char)c, '\0' }, 0,
				       NULL, 0) != REG_NOMATCH;
		count += atom->matches[c];
	}
	regfree(&regex);
	while ((count + 1) << atom->rarity < BYTES / 4)
		atom->rarity++;
	return atom;
}

/* Take an atom other than a group.  NULL unless it matches just one byte. */
static const struct atom *
take_atom(struct search *s, const char **p)
{
	const char *start = (*p)++;

	if (*start == '[')
		*p = skip_bracket(*p);
	/* What \w, \< and the like mean is up to the C library. */
	if (*start == '\\' &&
	    (**p == '\0' || strchr(".[]()|^$*+?{}\\/-", *(*p)++) == NULL))
		return NULL;
	if (strchr("^$*+?{\n", *start) != NULL)
		return NULL;
	return try_atom(s, (struct slice){ start, (size_t)(*p - start) });
}

/* NOLINTBEGIN(misc-no-recursion): MOST_GROUPS bounds it. */

static void read_choice(struct search *s, const char **p, unsigned depth,
    struct words *all);

/* Read up to a | or the group's end. */
static void
read_branch(struct search *s, const char **p, unsigned depth,
    struct words *best)
{
	struct words run = { .count = 1 };
	struct word *word = &run.v[0];

	*best = (struct words){ .count = 0 };
	while (**p != '\0' && **p != '|' && (**p != ')' || depth == 0)) {
		struct words group = { .count = 0 };
		const struct atom *atom = NULL;
		struct repeat repeat;

		if (**p == '(') {
			++*p;
			read_choice(s, p, depth + 1, &group);
			*p += **p == ')';
		} else {
			atom = take_atom(s, p);
		}
		repeat = take_repeats(p);
		if (repeat.least > 0)
			keep_better(best, &group);
		if (atom != NULL)
			extend(word, atom, repeat.least);
		keep_better(best, &run);
		if (atom != NULL && repeat.exact)
			continue;
		/* The last few of a repeated atom start the next word. */
		*word = (struct word){ .len = 0 };
		if (atom != NULL)
			extend(word, atom, repeat.least);
	}
}

static void
read_choice(struct search *s, const char **p, unsigned depth, struct words *all)
{
	bool known = true;

	all->count = 0;
	do {
		struct words branch;

		read_branch(s, p, depth, &branch);
		known &=
		    branch.count > 0 && all->count + branch.count <= MOST_WORDS;
		for (size_t i = 0; known && i < branch.count; i++)
			all->v[all->count++] = branch.v[i];
	} while (**p == '|' && ++*p);
	if (!known)
		all->count = 0;
}

/* NOLINTEND(misc-no-recursion) */

static void
prepare_words(struct search *s, const char *expression)
{
	if (slice_count(slice_of(expression), '(') <= MOST_GROUPS)
		read_choice(s, &expression, 0, &s->words);
	for (size_t i = 0; i < s->words.count; i++)
		for (size_t k = 0; k < s->words.v[i].len; k++)
			for (int c = 0; c < BYTES; c++)
				s->places[i][c] = s->places[i][c] << 1 |
				    s->words.v[i].v[k]->matches[c];
}

struct search *
search_new(const char *expression, struct error *err)
{
	struct search *s = mem_alloc(1, sizeof *s);
	const int fault = regcomp(&s->regex, expression, FLAGS);
	char text[200];

	if (fault == 0) {
		prepare_words(s, expression);
		return s;
	}
	(void)regerror(fault, &s->regex, text, sizeof text);
	error_set(err, ERROR_DATA, "bad regular expression `%s': %s",
	    expression, text);
	free(s);
	return NULL;
}

void
search_free(struct search *s)
{
	if (s == NULL)
		return;
	regfree(&s->regex);
	arena_free(&s->atoms);
	buf_free(&s->copy);
	free(s);
}

static bool
regex_finds(struct search *s, struct slice text)
{
	int result;

	s->copy.len = 0;
	buf_add(&s->copy, text);
	for (size_t i = 0;
	     (i += slice_find(slice_from(text, i), '\0')) < text.len; i++)
		s->copy.p[i] = '\n';
	result = regexec(&s->regex, buf_string(&s->copy), 0, NULL, 0);
	if (result != 0 && result != REG_NOMATCH)
		error_fatal("out of memory");
	return result == 0;
}

/*
 * Where the i'th word next starts, or text.len.  Each window is read backwards
 * for as long as what has been read is a part of the word, and the next begins
 * at the last such part that could start it (Navarro and Raffinot's BNDM).
 */
static size_t
find_word(const struct search *s, size_t i, struct slice text, size_t at)
{
	const size_t len = s->words.v[i].len;
	const uint32_t *places = s->places[i], first = UINT32_C(1) << (len - 1);

	while (at + len <= text.len) {
		const unsigned char *window =
		    (const unsigned char *)text.p + at;
		size_t left = len - 1, step = len;

		for (uint32_t fits = places[window[left]]; fits != 0;
		     fits = fits << 1 & places[window[--left]]) {
			if (left == 0)
				return at;
			if (fits & first)
				step = left;
		}
		at += step;
	}
	return text.len;
}

/* Try each line that holds the i'th word. */
static bool
word_finds(struct search *s, size_t i, struct slice text)
{
	for (size_t end = 0; (end = find_word(s, i, text, end)) < text.len;
	     end++) {
		size_t start = end;

		while (start > 0 && text.p[start - 1] != '\n')
			start--;
		end += slice_find(slice_from(text, end), '\n');
		if (regex_finds(s,
			(struct slice){ text.p + start, end - start }))
			return true;
	}
	return false;
}

bool
search_finds(struct search *s, struct slice text)
{
	/* No line comes after the last newline. */
	text.len -= slice_ends(text, "\n");
	for (size_t i = 0; i < s->words.count; i++)
		if (word_finds(s, i, text))
			return true;
	return s->words.count == 0 && regex_finds(s, text);
}
