/* choice.c - which articles are wanted, by the cheapest means that can tell. */
#include <stdlib.h>

#include "config.h"
#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/format/article.h"
#include "news/format/date.h"
#include "news/format/pattern.h"
#include "news/search/text.h"
#include "newsexport.h"
#include "search.h"

/* Overview cuts long fields, and more of them if the Xref is long. */
#define SURELY_WHOLE 200
/* How many unused numbers a group's answers may span for each used one. */
#define MOST_GAP 64

/* The fields of an overview line that are never cut from their start. */
enum column {
	COLUMN_SUBJECT,
	COLUMN_FROM,
	COLUMN_DATE,
	COLUMN_ID,
	COLUMNS
};
static const char *const column_names[COLUMNS] = { "Subject", "From", "Date",
	"Message-ID" };

/* What a group's overview says: an enum answer for each number from `first'. */
struct answers {
	struct answers *next;
	struct chooser *chooser;
	uint32_t first;
	size_t lines;
	struct buf v;
};

struct test {
	struct slice header;
	enum column column; /* COLUMNS if overview lacks it */
	struct search *search;
};

struct chooser {
	const struct choice *choice;
	struct test *tests;
	bool by_date, overview_helps;
	struct buf value;
	struct text text;
	struct table by_group;
	struct answers *answers;
	struct arena arena;
};

struct chooser *
chooser_new(const struct choice *choice, struct error *err)
{
	struct chooser *c = mem_alloc(1, sizeof *c);

	c->choice = choice;
	c->tests = mem_alloc(choice->count + 1, sizeof *c->tests);
	c->overview_helps = c->by_date = !choice->by_arrival &&
	    (choice->since > INT64_MIN || choice->until < INT64_MAX);
	for (size_t i = 0; i < choice->count; i++) {
		struct test *t = &c->tests[i];

		t->header = choice->conditions[i].header;
		while (t->column < COLUMNS &&
		    !slice_is_nocase(t->header, column_names[t->column]))
			t->column++;
		c->overview_helps |= t->column < COLUMNS;
		t->search = search_new(choice->conditions[i].expression, err);
		if (t->search == NULL) {
			chooser_free(c);
			return NULL;
		}
	}
	return c;
}

void
chooser_free(struct chooser *c)
{
	if (c == NULL)
		return;
	for (size_t i = 0; i < c->choice->count; i++)
		search_free(c->tests[i].search);
	for (struct answers *a = c->answers; a != NULL; a = a->next)
		buf_free(&a->v);
	table_free(&c->by_group);
	arena_free(&c->arena);
	buf_free(&c->value);
#if NEWS_SEARCH
	text_free(&c->text);
#endif
	free(c->tests);
	free(c);
}

static bool
is_in_period(const struct choice *choice, int64_t when)
{
	return when >= choice->since && when < choice->until;
}

static bool
date_fits(const struct chooser *c, struct slice date)
{
	int64_t when;

	return date_parse(date, &when) && is_in_period(c->choice, when);
}

/* Would decoding leave this value as it is? */
static bool
is_as_it_reads(struct slice value)
{
	return slice_is_plain(value) && slice_search(value, "=?") == value.len;
}

static enum answer
judge_overview(const struct chooser *c, struct slice fields)
{
	struct slice column[COLUMNS];
	enum answer answer = ANSWER_YES;

	(void)slice_cut(&fields, '\t');
	for (enum column i = 0; i < COLUMNS; i++)
		if ((column[i] = slice_cut(&fields, '\t')).len >= SURELY_WHOLE)
			return ANSWER_UNKNOWN;
	while (slice_has(fields, '\t'))
		(void)slice_cut(&fields, '\t');
	if (!slice_starts(fields, "Xref: ") || fields.len >= SURELY_WHOLE)
		return ANSWER_UNKNOWN;
	if (c->by_date && !date_fits(c, column[COLUMN_DATE]))
		return ANSWER_NO;
	for (const struct test *t = c->tests; t->search != NULL; t++)
		if (t->column == COLUMNS || !is_as_it_reads(column[t->column]))
			answer = ANSWER_UNKNOWN;
		else if (!search_finds(t->search, column[t->column]))
			return ANSWER_NO;
	return answer;
}

static int
note_answer(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	struct answers *a = context;

	(void)err;
	if (a->lines++ == 0)
		a->first = number;
	if (number < a->first + a->v.len ||
	    (number - a->first) / MOST_GAP > a->lines)
		return 0;
	while (a->v.len < number - a->first)
		buf_add_char(&a->v, ANSWER_UNKNOWN);
	buf_add_char(&a->v, (char)judge_overview(a->chooser, fields));
	return 0;
}

/* A group's overview is read once, when its first article comes up. */
static int
ask_overview(struct chooser *c, struct view *view, struct link link,
    enum answer *answer, struct error *err)
{
	struct answers *a = table_get(&c->by_group, link.group);

	if (a == NULL) {
		a = arena_alloc(&c->arena, sizeof *a);
		*a = (struct answers){ .next = c->answers, .chooser = c };
		c->answers = a;
		(void)table_add(&c->by_group, arena_copy(&c->arena, link.group),
		    a);
		if (view_overview(view, link.group, 1, NUMBER_MAX, note_answer,
			a, err) == -1)
			return -1;
	}
	if (link.number >= a->first && link.number - a->first < a->v.len)
		*answer = (enum answer)a->v.p[link.number - a->first];
	return 0;
}

/* Find its first live link in a wanted group. */
static bool
find_link(const struct choice *choice, struct slice links, struct link *link)
{
	struct histlink l;
	bool found = false;

	while (histline_next(&links, &l)) {
		enum pattern_verdict verdict = PATTERN_MATCH;

		if (l.state != LINK_LIVE)
			continue;
		if (choice->groups != NULL)
			verdict = pattern_judge(slice_of(choice->groups),
			    l.link.group);
		if (verdict == PATTERN_POISON)
			return false;
		if (verdict == PATTERN_MATCH && !found)
			*link = l.link;
		found |= verdict == PATTERN_MATCH;
	}
	return found;
}

int
chooser_foresee(struct chooser *c, struct view *view, const struct histline *h,
    enum answer *answer, struct error *err)
{
	struct link link = { .number = 0 };

	*answer = ANSWER_NO;
	if ((c->choice->by_arrival && !is_in_period(c->choice, h->arrival)) ||
	    !find_link(c->choice, h->links, &link))
		return 0;
	*answer =
	    c->by_date || c->choice->count > 0 ? ANSWER_UNKNOWN : ANSWER_YES;
	return c->overview_helps ? ask_overview(c, view, link, answer, err) : 0;
}

static bool
header_matches(struct chooser *c, const struct test *t, struct slice text)
{
	struct field f;

	for (struct slice rest = text; header_next(&rest, &f);) {
		if (!slice_equal_nocase(f.name, t->header))
			continue;
		c->value.len = 0;
		header_unfold(&c->value, f.value);
		if (search_finds(t->search, buf_slice(&c->value)))
			return true;
#if NEWS_SEARCH
		if (is_as_it_reads(buf_slice(&c->value)))
			continue;
		c->value.len = 0;
		text_value(&c->value, text, f.value);
		if (search_finds(t->search, buf_slice(&c->value)))
			return true;
#endif
	}
	return false;
}

static bool
body_matches(struct chooser *c, const struct test *t, struct slice text)
{
	struct slice head, body;

	if (!article_split(text, &head, &body) || body.len == 0)
		return false;
	if (search_finds(t->search, body))
		return true;
#if NEWS_SEARCH
	text_decode(&c->text, text);
	return !slice_equal(buf_slice(&c->text.body), body) &&
	    search_finds(t->search, buf_slice(&c->text.body));
#else
	(void)c;
	return false;
#endif
}

bool
chooser_wants(struct chooser *c, struct slice text)
{
	if (c->by_date && !date_fits(c, header_find(text, "Date")))
		return false;
	for (const struct test *t = c->tests; t->search != NULL; t++)
		if (!(t->header.len > 0 ? header_matches(c, t, text) :
					  body_matches(c, t, text)))
			return false;
	return true;
}
