/*
 * query.c - parsing a query.
 *
 *	choice = all { "OR" all }
 *	all    = one { [ "AND" ] one }
 *	one    = ( "NOT" | "-" ) one | [ field ":" ] ( "(" choice ")" | value )
 */
#include "news/search/query.h"

#include <stdio.h>

#include "news/base/buf.h"
#include "news/format/date.h"
#include "news/format/names.h"
#include "news/format/pattern.h"
#include "news/search/words.h"

struct parser {
	struct query *query;
	struct slice rest;
	size_t terms, depth;
	struct buf scratch;
	const char *fault; /* where */
	struct error *err;
};

static const struct key {
	const char *name;
	enum term_kind kind;
	enum query_field field;
} keys[] = { { "subject:", TERM_WORDS, FIELD_SUBJECT },
	{ "from:", TERM_WORDS, FIELD_FROM },
	{ "body:", TERM_WORDS, FIELD_BODY },
	{ "group:", TERM_GROUP, FIELD_ANY }, { "id:", TERM_ID, FIELD_ANY },
	{ "date:", TERM_DATE, FIELD_ANY } };

/* Phones and word processors make curly ones. */
static const char *const quotes[] = { "\"", "\xe2\x80\x9c", "\xe2\x80\x9d",
	"\xe2\x80\x9e" };
/* With the no-break and the ideographic space. */
static const char *const blanks[] = { " ", "\t", "\n", "\r", "\xc2\xa0",
	"\xe3\x80\x80" };

/* An expression worth NULL. */
#define REFUSE(p, where, ...)  \
	((p)->fault = (where), \
	    (void)error_set((p)->err, ERROR_DATA, __VA_ARGS__), NULL)

static size_t
leading(struct slice s, const char *const *strings, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (slice_starts(s, strings[i]))
			return strlen(strings[i]);
	return 0;
}

static size_t
quote_length(struct slice s)
{
	return leading(s, quotes, COUNT_OF(quotes));
}

static size_t
blank_length(struct slice s)
{
	return leading(s, blanks, COUNT_OF(blanks));
}

/* What comes next, up to a blank, a quote or a bracket. */
static struct slice
peek(const struct parser *p)
{
	struct slice s = p->rest;

	while (s.len > 0 && s.p[0] != '(' && s.p[0] != ')' &&
	    quote_length(s) == 0 && blank_length(s) == 0)
		s = slice_from(s, 1);
	return slice_head(p->rest, p->rest.len - s.len);
}

static void
advance(struct parser *p, size_t n)
{
	p->rest = slice_from(p->rest, n);
}

static struct slice
fold(struct parser *p, struct slice text)
{
	p->scratch.len = 0;
	words_fold(&p->scratch, text);
	return buf_slice(&p->scratch);
}

/* Punctuation that stands alone, as in a pasted subject, counts as a blank. */
static void
skip_blanks(struct parser *p)
{
	for (size_t n = 1; n > 0; advance(p, n)) {
		const struct slice next = peek(p);
		const struct slice after = slice_from(p->rest, next.len);

		if ((n = blank_length(p->rest)) == 0 &&
		    fold(p, next).len == 0 &&
		    !(slice_is(next, "-") &&
			(slice_starts(after, "(") || quote_length(after) > 0)))
			n = next.len;
	}
}

static bool
take_operator(struct parser *p, const char *name)
{
	skip_blanks(p);
	return slice_is(peek(p), name) && slice_take(&p->rest, name);
}

static const struct term *
keep(struct parser *p, struct term t)
{
	struct term *kept = arena_alloc(&p->query->arena, sizeof *kept);

	*kept = t;
	kept->text = arena_copy(&p->query->arena, t.text);
	return kept;
}

/* Join two terms, of which the second may have failed. */
static const struct term *
join(struct parser *p, enum term_kind kind, const struct term *a,
    const struct term *b)
{
	return b != NULL ?
	    keep(p, (struct term){ .kind = kind, .a = a, .b = b }) :
	    NULL;
}

static bool
start_of(uint64_t year, uint64_t month, uint64_t day, int64_t *when)
{
	char text[40];

	(void)snprintf(text, sizeof text, "%04u-%02u-%02u", (unsigned)year,
	    (unsigned)month, (unsigned)day);
	return date_parse(slice_of(text), when);
}

bool
query_period(struct slice text, int64_t *since, int64_t *until)
{
	const size_t dashes = slice_count(text, '-');
	uint64_t year, month = 1, day = 1;

	if (!slice_number(slice_cut(&text, '-'), 9998, &year) || year < 1900 ||
	    (dashes > 0 && !slice_number(slice_cut(&text, '-'), 12, &month)) ||
	    (dashes > 1 && !slice_number(text, 31, &day)) ||
	    !start_of(year, month, day, since))
		return false;
	*until = *since + DAY;
	if (dashes == 0 || (dashes == 1 && month == 12))
		return start_of(year + 1, 1, 1, until);
	return dashes > 1 || start_of(year, month + 1, 1, until);
}

static const struct term *
date_term(struct parser *p, struct slice value)
{
	struct term t = {
		.kind = TERM_DATE, .since = INT64_MIN, .until = INT64_MAX
	};
	const size_t dots = slice_search(value, "..");
	const struct slice first = slice_head(value, dots);
	const struct slice last =
	    dots < value.len ? slice_from(value, dots + 2) : first;
	const char *wrong = NULL;
	int64_t unused;

	if (last.len > 0 && !query_period(last, &unused, &t.until))
		wrong = last.p;
	if (first.len > 0 ? !query_period(first, &t.since, &unused) :
			    last.len == 0)
		wrong = first.p;
	if (wrong != NULL)
		return REFUSE(p, wrong,
		    "give a date such as 1993, 1993-04 or 1993-04-15, or two with .. between");
	if (t.since >= t.until)
		return REFUSE(p, last.p, "the period ends before it begins");
	return keep(p, t);
}

static const struct term *
id_term(struct parser *p, struct slice value)
{
	p->scratch.len = 0;
	msgid_add_bracketed(&p->scratch, value);
	if (!msgid_valid(buf_slice(&p->scratch)))
		return REFUSE(p, value.p, "this is no Message-ID");
	return keep(p,
	    (struct term){ .kind = TERM_ID, .text = buf_slice(&p->scratch) });
}

static const struct term *
group_term(struct parser *p, struct slice value)
{
	/* Someone who searches writes comp.lang.* and means the wildmat. */
	p->scratch.len = 0;
	if (slice_has(value, '*') && !slice_starts(value, "~"))
		buf_add_char(&p->scratch, '~');
	buf_add(&p->scratch, value);
	p->fault = value.p;
	if (pattern_check(buf_slice(&p->scratch), p->err) == -1) {
		p->err->kind = ERROR_DATA;
		return NULL;
	}
	return keep(p,
	    (struct term){
		.kind = TERM_GROUP, .text = buf_slice(&p->scratch) });
}

static bool
repeats_too_often(struct slice words)
{
	while (words.len > 0) {
		const struct slice word = slice_cut(&words, ' ');
		size_t count = 1;

		for (struct slice rest = words; rest.len > 0;)
			count += slice_equal(slice_cut(&rest, ' '), word);
		if (count > QUERY_MOST_REPEATS)
			return true;
	}
	return false;
}

static const struct term *
words_term(struct parser *p, struct slice value, enum query_field field,
    bool quoted)
{
	struct term t = {
		.kind = TERM_WORDS, .field = field, .text = fold(p, value)
	};
	const size_t star = slice_find(value, '*');

	if (t.text.len == 0)
		return REFUSE(p, value.p,
		    "there is no letter or digit to search for");
	if (!quoted && star + 1 < value.len)
		return REFUSE(p, value.p + star, "a * can only end a word");
	if (repeats_too_often(t.text))
		return REFUSE(p, value.p,
		    "a phrase may have the same word %d times at most",
		    QUERY_MOST_REPEATS);
	t.prefix =
	    slice_ends(value, "*") || (quoted && slice_take(&p->rest, "*"));
	p->terms += slice_count(t.text, ' ') - 1;
	return keep(p, t);
}

static const struct term *
parse_value(struct parser *p, const struct key *key)
{
	const char *start = p->rest.p;
	const size_t quote = quote_length(p->rest);
	struct slice value = peek(p);
	const struct term *t;

	if (quote > 0) {
		advance(p, quote);
		for (value = slice_head(p->rest, 0); quote_length(p->rest) == 0;
		     value.len++) {
			if (p->rest.len == 0)
				return REFUSE(p, start,
				    "this quote is never closed");
			advance(p, 1);
		}
		advance(p, quote_length(p->rest));
	} else {
		if (key->kind == TERM_ID && slice_starts(p->rest, "<") &&
		    slice_has(p->rest, '>'))
			value =
			    slice_head(p->rest, slice_find(p->rest, '>') + 1);
		if (value.len == 0 || slice_is(value, "OR") ||
		    slice_is(value, "AND"))
			return REFUSE(p, start,
			    "something to search for is missing");
		advance(p, value.len);
	}
	if (key->kind == TERM_WORDS)
		t = words_term(p, value, key->field, quote > 0);
	else if (key->kind == TERM_GROUP)
		t = group_term(p, value);
	else
		t = key->kind == TERM_ID ? id_term(p, value) :
					   date_term(p, value);
	if (t != NULL && ++p->terms > QUERY_MOST_TERMS)
		return REFUSE(p, start, "a query may have %d words at most",
		    QUERY_MOST_TERMS);
	return t;
}

static const struct key *
take_key(struct parser *p, const struct key *inherited)
{
	for (const struct key *k = keys; k < keys + COUNT_OF(keys); k++)
		if (slice_is_nocase(slice_head(p->rest, strlen(k->name)),
			k->name)) {
			advance(p, strlen(k->name));
			p->rest = slice_trim_start(p->rest);
			return k;
		}
	return inherited;
}

static const struct term *parse_choice(struct parser *p, const struct key *key);

/* NOLINTBEGIN(misc-no-recursion): QUERY_MOST_DEPTH bounds it. */
static const struct term *
parse_one(struct parser *p, const struct key *key)
{
	const struct term *t;
	const char *start;
	bool negated;

	skip_blanks(p);
	start = p->rest.p;
	negated = take_operator(p, "NOT") ||
	    (!slice_starts(p->rest, "--") && slice_take(&p->rest, "-"));
	if (!negated) {
		key = take_key(p, key);
		start = p->rest.p;
		if (!slice_take(&p->rest, "("))
			return parse_value(p, key);
	}
	if (++p->depth > QUERY_MOST_DEPTH)
		return REFUSE(p, start,
		    "brackets and NOTs may be %d deep at most",
		    QUERY_MOST_DEPTH);
	t = negated ? parse_one(p, key) : parse_choice(p, key);
	p->depth--;
	if (t == NULL)
		return NULL;
	if (negated)
		return keep(p, (struct term){ .kind = TERM_NOT, .a = t });
	return slice_take(&p->rest, ")") ?
	    t :
	    REFUSE(p, start, "this bracket is never closed");
}

static bool
has_more(struct parser *p)
{
	return take_operator(p, "AND") ||
	    (p->rest.len > 0 && p->rest.p[0] != ')' &&
		!slice_is(peek(p), "OR"));
}

static const struct term *
parse_all(struct parser *p, const struct key *key)
{
	const struct term *t = parse_one(p, key);

	while (t != NULL && has_more(p))
		t = join(p, TERM_AND, t, parse_one(p, key));
	return t;
}

static const struct term *
parse_choice(struct parser *p, const struct key *key)
{
	const struct term *t = parse_all(p, key);

	while (t != NULL && take_operator(p, "OR"))
		t = join(p, TERM_OR, t, parse_all(p, key));
	return t;
}
/* NOLINTEND(misc-no-recursion) */

static const struct term *
parse_whole(struct parser *p)
{
	static const struct key anywhere = { "", TERM_WORDS, FIELD_ANY };
	const struct term *t;

	if (p->rest.len > QUERY_MOST_BYTES)
		return REFUSE(p, p->rest.p + QUERY_MOST_BYTES,
		    "a query may have %d bytes at most", QUERY_MOST_BYTES);
	if (!is_utf8(p->rest))
		return REFUSE(p, p->rest.p, "the query is not in UTF-8");
	t = parse_choice(p, &anywhere);
	return t == NULL || p->rest.len == 0 ?
	    t :
	    REFUSE(p, p->rest.p, "this bracket closes nothing");
}

int
query_parse(struct query *q, struct slice text, size_t *where,
    struct error *err)
{
	struct parser p = { .query = q,
		.rest = text.len > 0 ? text : slice_of(""),
		.err = err };
	const char *start = p.rest.p;

	*q = (struct query){ 0 };
	q->top = parse_whole(&p);
	buf_free(&p.scratch);
	*where = q->top == NULL ? (size_t)(p.fault - start) : 0;
	return q->top != NULL ? 0 : -1;
}

void
query_free(struct query *q)
{
	arena_free(&q->arena);
	q->top = NULL;
}
