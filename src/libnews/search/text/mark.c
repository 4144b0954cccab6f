/* mark.c - finding a query's words in a text. */
#include <limits.h>

#include "news/search/query.h"
#include "news/search/words.h"

/* So many bytes of a word are looked at before it is worth folding. */
#define START_BYTES 4
#define FITTED (1U << START_BYTES)

struct marker {
	/* As folded, but with no space at the end of a prefix. */
	struct slice phrases[QUERY_MOST_TERMS];
	size_t count;
	/* Bit n says that a phrase may have this byte, or any, at offset n. */
	unsigned char may_be[UCHAR_MAX + 1], any;
	struct buf folded;
};

static void
add_phrase(struct marker *m, struct slice phrase)
{
	const struct slice word = slice_head(phrase, slice_find(phrase, ' '));

	m->phrases[m->count++] = phrase;
	for (size_t i = 0; i < START_BYTES; i++) {
		const unsigned char bit = (unsigned char)(1U << i);

		if (i >= word.len) {
			m->any |= bit;
			continue;
		}
		m->may_be[(unsigned char)word.p[i]] |= bit;
		if (is_letter(word.p[i]))
			m->may_be[word.p[i] - 'a' + 'A'] |= bit;
	}
}

/* NOLINTBEGIN(misc-no-recursion): a query has few terms. */
static void
collect(struct marker *m, const struct term *t, enum query_field field,
    bool wanted)
{
	if (t->a != NULL)
		collect(m, t->a, field, wanted != (t->kind == TERM_NOT));
	if (t->b != NULL)
		collect(m, t->b, field, wanted);
	if (t->kind == TERM_WORDS && wanted &&
	    (t->field == FIELD_ANY || t->field == field))
		add_phrase(m, slice_head(t->text, t->text.len - t->prefix));
}
/* NOLINTEND(misc-no-recursion) */

/*
 * Pass over words that can start no phrase, by the shift-and method.  What is
 * not ASCII might fold to anything.
 */
static struct slice
skip_words(const struct marker *m, struct slice text)
{
	const unsigned char *p = (const unsigned char *)text.p;
	unsigned fits = 0;
	size_t at = 0;

	/* Two bytes a step, since each step must wait for the last. */
	for (; at + 1 < text.len; at += 2) {
		const unsigned first = m->may_be[p[at]] | m->any;
		const unsigned second = m->may_be[p[at + 1]] | m->any | FITTED;

		fits = (4 * fits + 3) & (2 * first + 1) & second;
		if (fits >= FITTED / 2 || (p[at] | p[at + 1]) >= 0x80)
			break;
	}
	at -= at < START_BYTES ? at : START_BYTES - 1;
	while (at > 0 && is_alphanumeric(text.p[at - 1]))
		at--;
	return slice_from(text, at);
}

/*
 * Where a phrase ends that starts with the one word in m->folded; or NULL.
 * `rest' is what follows that word.
 */
static const char *
phrase_end(struct marker *m, struct slice phrase, struct slice word,
    struct slice rest)
{
	const size_t first = m->folded.len;
	size_t from = 0;
	bool fits;

	do {
		const struct slice next =
		    slice_head(slice_from(buf_slice(&m->folded), from),
			phrase.len);

		fits = slice_equal(next, slice_head(phrase, next.len));
		phrase = slice_from(phrase, next.len);
		m->folded.len = from = first;
	} while (fits && phrase.len > 0 &&
	    words_next(&rest, &m->folded, &word));
	return fits && phrase.len == 0 ? word.p + word.len : NULL;
}

/* A piece that overlaps the last one is joined to it. */
static void
add_mark(struct slice *marks, size_t *count, const char *start, const char *end)
{
	if (*count == 0 || marks[*count - 1].p + marks[*count - 1].len <= start)
		marks[(*count)++] = (struct slice){ start, 0 };
	marks += *count - 1;
	if (end > marks->p + marks->len)
		marks->len = (size_t)(end - marks->p);
}

size_t
query_mark(const struct query *q, enum query_field field, struct slice text,
    struct slice *marks, size_t most)
{
	struct marker m = { .count = 0 };
	struct slice word;
	size_t count = 0;

	collect(&m, q->top, field, true);
	while (m.count > 0 && count < most) {
		text = skip_words(&m, text);
		m.folded.len = 0;
		if (!words_next(&text, &m.folded, &word))
			break;
		for (size_t i = 0; i < m.count; i++) {
			const char *end =
			    phrase_end(&m, m.phrases[i], word, text);

			if (end != NULL)
				add_mark(marks, &count, word.p, end);
		}
	}
	buf_free(&m.folded);
	return count;
}
