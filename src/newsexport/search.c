/* search.c - extended regular expressions, without case, line by line. */
#include "search.h"

#include <limits.h>
#include <locale.h>
#include <pthread.h>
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
	/* The expression read as bytes, as UTF-8, or in both ways. */
	regex_t bytes, characters;
	bool by_bytes;
	locale_t utf8; /* for `characters'; or 0 */
	char *expression;
	/* Every match is one of these; with none, nothing is known. */
	struct phrase phrases[MOST_PHRASES];
	size_t count;
	struct buf copy;
};

/* Enter the UTF-8 locale, or for 0 the usual one, for a call of regex.h. */
#if defined(__NetBSD__) || defined(WITHOUT_USELOCALE)

/* There the threads have one locale between them, and must take turns. */
static pthread_mutex_t locale_mutex = PTHREAD_MUTEX_INITIALIZER;

static void
enter_locale(locale_t utf8)
{
	if (pthread_mutex_lock(&locale_mutex) != 0)
		error_fatal("cannot lock the locale");
	if (utf8 != (locale_t)0 && setlocale(LC_CTYPE, "C.UTF-8") == NULL &&
	    setlocale(LC_CTYPE, "en_US.UTF-8") == NULL)
		error_fatal("cannot load a UTF-8 locale");
}

static void
leave_locale(void)
{
	(void)setlocale(LC_CTYPE, "C");
	(void)pthread_mutex_unlock(&locale_mutex);
}

#else

static void
enter_locale(locale_t utf8)
{
	(void)uselocale(utf8); /* 0 changes nothing */
}

static void
leave_locale(void)
{
	(void)uselocale(LC_GLOBAL_LOCALE);
}

#endif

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

static int
compile(regex_t *regex, locale_t locale, const char *expression,
    struct error *err)
{
	char text[200];
	int fault;

	enter_locale(locale);
	fault = regcomp(regex, expression, FLAGS);
	leave_locale();
	if (fault == 0)
		return 0;
	(void)regerror(fault, regex, text, sizeof text);
	return error_set(err, ERROR_DATA, "bad regular expression `%s': %s",
	    expression, text);
}

static int
compile_utf8(struct search *s, struct error *err)
{
	locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	int result;

	if (utf8 == (locale_t)0)
		utf8 = newlocale(LC_CTYPE_MASK, "en_US.UTF-8", (locale_t)0);
	if (utf8 == (locale_t)0)
		return s->by_bytes ? 0 : error_sys(err, "load a UTF-8 locale");
	result = compile(&s->characters, utf8, s->expression, err);
	if (result == 0)
		s->utf8 = utf8;
	else
		freelocale(utf8);
	return result;
}

struct search *
search_new(const char *expression, struct error *err)
{
	struct search *s = mem_alloc(1, sizeof *s);
	const struct slice text = slice_of(expression);
	const bool ascii = slice_is_ascii(text), valid = is_utf8(text);

	s->by_bytes = ascii || !valid;
	if (s->by_bytes &&
	    compile(&s->bytes, (locale_t)0, expression, err) == -1) {
		free(s);
		return NULL;
	}
	s->expression = mem_string(text);
	s->count = prepare_phrases(s);
	if (valid && !(ascii && s->count > 0) && compile_utf8(s, err) == -1) {
		search_free(s);
		return NULL;
	}
	return s;
}

void
search_free(struct search *s)
{
	if (s == NULL)
		return;
	if (s->by_bytes)
		regfree(&s->bytes);
	if (s->utf8 != (locale_t)0) {
		regfree(&s->characters);
		freelocale(s->utf8);
	}
	free(s->expression);
	buf_free(&s->copy);
	free(s);
}

static bool
regex_finds(struct search *s, const regex_t *regex, struct slice text)
{
	int result;

	s->copy.len = 0;
	buf_add(&s->copy, text);
	for (size_t i = 0;
	     (i += slice_find(slice_from(text, i), '\0')) < text.len; i++)
		s->copy.p[i] = '\n';
	enter_locale(regex == &s->characters ? s->utf8 : (locale_t)0);
	result = regexec(regex, buf_string(&s->copy), 0, NULL, 0);
	leave_locale();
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
	if (s->by_bytes && s->count == 0 && regex_finds(s, &s->bytes, text))
		return true;
	/* Where text is ASCII, either of those has had the last word. */
	if (s->utf8 == (locale_t)0 ||
	    ((s->by_bytes || s->count > 0) && slice_is_ascii(text)))
		return false;
	return regex_finds(s, &s->characters, text);
}
