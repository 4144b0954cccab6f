/* search.c - extended regular expressions, without case, line by line. */
#include "search.h"

#include <limits.h>
#include <regex.h>
#include <stdlib.h>

#include "news/base/buf.h"
#include "news/base/mem.h"

/* Each word costs a pass over the text. */
#define MOST_WORDS 12
#define LONGEST_WORD 32
#define MOST_GROUPS 32

struct word {
	char text[LONGEST_WORD]; /* in lower case */
	size_t len;
};

/* Every match holds one of these; with none, nothing is known. */
struct words {
	struct word v[MOST_WORDS];
	size_t count;
};

struct search {
	regex_t regex;
	struct words words;
	/* How far each word can move on, by the byte under its end (Horspool).
	 */
	unsigned char shift[MOST_WORDS][UCHAR_MAX + 1];
	struct buf copy;
};

static size_t
shortest(const struct words *w)
{
	size_t least = w->count > 0 ? LONGEST_WORD : 0;

	for (size_t i = 0; i < w->count; i++)
		if (w->v[i].len < least)
			least = w->v[i].len;
	return least;
}

static void
keep_better(struct words *best, const struct words *other)
{
	if (shortest(other) > shortest(best))
		*best = *other;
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

/* Pass over any *, +, ? and {m,n}.  True if the atom must still be there. */
static bool
skip_repeats(const char **p)
{
	bool needed = true;

	while (**p != '\0' && strchr("*+?{", **p) != NULL) {
		needed &= **p == '+';
		if (**p == '{')
			*p += strcspn(*p, "}");
		*p += **p != '\0';
	}
	return needed;
}

/* Take an atom other than a group.  Returns the one byte it matches, or 0. */
static char
take_atom(const char **p)
{
	char c = *(*p)++;

	if (c == '[')
		*p = skip_bracket(*p);
	if (c != '\\' || **p == '\0')
		return (char)(strchr("[.^$*+?{\\\n", c) != NULL ? '\0' : c);
	/* What \w, \< and the like mean is up to the C library. */
	c = *(*p)++;
	return (char)(strchr(".[]()|^$*+?{}\\/-", c) != NULL ? c : '\0');
}

/* NOLINTBEGIN(misc-no-recursion): MOST_GROUPS bounds it. */

static void read_choice(const char **p, unsigned depth, struct words *all);

/* Read up to a | or the group's end. */
static void
read_branch(const char **p, unsigned depth, struct words *best)
{
	struct words run = { .count = 1 };
	struct word *word = &run.v[0];

	*best = (struct words){ .count = 0 };
	while (**p != '\0' && **p != '|' && (**p != ')' || depth == 0)) {
		struct words group = { .count = 0 };
		const char *after;
		char c = '\0';

		if (**p == '(') {
			++*p;
			read_choice(p, depth + 1, &group);
			*p += **p == ')';
		} else {
			c = take_atom(p);
		}
		after = *p;
		if (skip_repeats(p)) {
			if (c != '\0' && word->len < LONGEST_WORD)
				word->text[word->len++] = to_lower(c);
			keep_better(best, &group);
			keep_better(best, &run);
		}
		if (c == '\0' || *p != after)
			word->len = 0;
	}
}

static void
read_choice(const char **p, unsigned depth, struct words *all)
{
	bool known = true;

	all->count = 0;
	do {
		struct words branch;

		read_branch(p, depth, &branch);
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
		read_choice(&expression, 0, &s->words);
	for (size_t i = 0; i < s->words.count; i++) {
		const struct word *w = &s->words.v[i];

		for (int c = 0; c <= UCHAR_MAX; c++) {
			size_t by = 1;

			while (by < w->len &&
			    w->text[w->len - 1 - by] != to_lower((char)c))
				by++;
			s->shift[i][c] = (unsigned char)by;
		}
	}
}

struct search *
search_new(const char *expression, struct error *err)
{
	struct search *s = mem_alloc(1, sizeof *s);
	const int fault = regcomp(&s->regex, expression,
	    REG_EXTENDED | REG_ICASE | REG_NEWLINE | REG_NOSUB);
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

/* Try each line that holds the i'th word. */
static bool
word_finds(struct search *s, size_t i, struct slice text)
{
	const struct slice word = { s->words.v[i].text, s->words.v[i].len };
	const unsigned char *shift = s->shift[i];
	const size_t last = word.len - 1;

	for (size_t end = last; end < text.len;) {
		size_t start = end - last;

		if (to_lower(text.p[end]) != word.p[last] ||
		    to_lower(text.p[start]) != word.p[0] ||
		    !slice_equal_nocase((struct slice){ text.p + start,
					    word.len },
			word)) {
			end += shift[(unsigned char)text.p[end]];
			continue;
		}
		while (start > 0 && text.p[start - 1] != '\n')
			start--;
		end += slice_find(slice_from(text, end), '\n');
		if (regex_finds(s,
			(struct slice){ text.p + start, end - start }))
			return true;
		end += word.len;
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
