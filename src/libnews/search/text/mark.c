/* mark.c - finding a query's words in a text. */
#include "news/search/query.h"
#include "news/search/words.h"

struct marker {
	struct {
		struct slice text; /* with no space at the end of a prefix */
		size_t words;
	} phrases[QUERY_MOST_TERMS];
	size_t count;

	struct buf folded;
	/* The latest words, in a ring. */
	struct {
		size_t offset; /* in folded */
		const char *source;
	} latest[QUERY_MOST_TERMS];
	size_t words;
};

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
	    (t->field == FIELD_ANY || t->field == field)) {
		m->phrases[m->count].text =
		    slice_head(t->text, t->text.len - t->prefix);
		m->phrases[m->count++].words = slice_count(t->text, ' ');
	}
}
/* NOLINTEND(misc-no-recursion) */

/* Where the longest phrase starts that ends with the latest word; or NULL. */
static const char *
phrase_start(const struct marker *m)
{
	const char *start = NULL;

	for (size_t i = 0; i < m->count; i++) {
		const struct slice text = m->phrases[i].text;
		const size_t first =
		    (m->words - m->phrases[i].words) % QUERY_MOST_TERMS;

		if (m->phrases[i].words <= m->words &&
		    slice_equal(text,
			slice_head(slice_from(buf_slice(&m->folded),
				       m->latest[first].offset),
			    text.len)) &&
		    (start == NULL || m->latest[first].source < start))
			start = m->latest[first].source;
	}
	return start;
}

size_t
query_mark(const struct query *q, enum query_field field, struct slice text,
    struct slice *marks, size_t most)
{
	struct marker m = { .count = 0 };
	struct slice word;
	size_t count = 0;

	collect(&m, q->top, field, true);
	for (size_t offset = 0;
	     m.count > 0 && count < most && words_next(&text, &m.folded, &word);
	     offset = m.folded.len) {
		const char *start;

		buf_add_char(&m.folded, ' ');
		m.latest[m.words % QUERY_MOST_TERMS].offset = offset;
		m.latest[m.words++ % QUERY_MOST_TERMS].source = word.p;
		if ((start = phrase_start(&m)) == NULL)
			continue;
		while (count > 0 &&
		    marks[count - 1].p + marks[count - 1].len > start)
			if (marks[--count].p < start)
				start = marks[count].p;
		marks[count++] = (struct slice){ start,
			(size_t)(word.p - start) + word.len };
	}
	buf_free(&m.folded);
	return count;
}
