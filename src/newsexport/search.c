/* search.c - extended regular expressions, without case, line by line. */
#include "search.h"

#include <limits.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "news/base/buf.h"
#include "news/base/mem.h"

/* Each phrase costs a pass over the text. */
#define MOST_PHRASES 12
#define FLAGS (REG_EXTENDED | REG_ICASE | REG_NEWLINE | REG_NOSUB)

struct phrase {
	struct slice text;
	/* How far to move on when this byte is under the phrase's last. */
	size_t step[UCHAR_MAX + 1];
};

struct search {
	regex_t regex;
	char *expression;
	/* Every match is one of these; with none, nothing is known. */
	struct phrase phrases[MOST_PHRASES];
	size_t count;
	struct buf copy;
};

static void
prepare_phrase(struct phrase *p, struct slice text)
{
	p->text = text;
	for (size_t c = 0; c <= UCHAR_MAX; c++) {
		p->step[c] = text.len;
		for (size_t i = 0; i + 1 < text.len; i++)
			if (to_lower(text.p[i]) == to_lower((char)c))
				p->step[c] = text.len - 1 - i;
	}
}

/* How many plain phrases the expression is a choice of; 0 if it is more. */
static size_t
prepare_phrases(struct search *s)
{
	struct slice rest = slice_of(s->expression);
	const size_t count = slice_count(rest, '|') + 1;

	if (count > MOST_PHRASES ||
	    strpbrk(s->expression, "\\.[](){}*+?^$\n") != NULL)
		return 0;
	for (size_t i = 0; i < count; i++) {
		prepare_phrase(&s->phrases[i], slice_cut(&rest, '|'));
		if (s->phrases[i].text.len == 0)
			return 0;
	}
	return count;
}

struct search *
search_new(const char *expression, struct error *err)
{
	struct search *s = mem_alloc(1, sizeof *s);
	const int fault = regcomp(&s->regex, expression, FLAGS);
	char text[200];

	if (fault == 0) {
		s->expression = mem_string(slice_of(expression));
		s->count = prepare_phrases(s);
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
	free(s->expression);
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

/* Horspool's search, without case. */
static bool
phrase_finds(const struct phrase *p, struct slice text)
{
	const size_t len = p->text.len;
	const char last = to_lower(p->text.p[len - 1]);

	for (size_t end = len; end <= text.len;
	     end += p->step[(unsigned char)text.p[end - 1]])
		if (to_lower(text.p[end - 1]) == last &&
		    slice_equal_nocase(p->text,
			(struct slice){ text.p + end - len, len }))
			return true;
	return false;
}

bool
search_finds(struct search *s, struct slice text)
{
	/* No line comes after the last newline. */
	text.len -= slice_ends(text, "\n");
	for (size_t i = 0; i < s->count; i++)
		if (phrase_finds(&s->phrases[i], text))
			return true;
	return s->count == 0 && regex_finds(s, text);
}
