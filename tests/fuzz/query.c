/* Queries, and marking their words in a text. */
#include "news/search/query.h"

#include "fuzz.h"
#include "news/search/words.h"

/* NOLINTBEGIN(misc-no-recursion): a query has few terms. */
/* Returns how many words and other leaves there are. */
static size_t
check_term(const struct term *t)
{
	if (t->kind == TERM_AND || t->kind == TERM_OR)
		return check_term(t->a) + check_term(t->b);
	if (t->kind == TERM_NOT)
		return check_term(t->a);
	REQUIRE(t->kind != TERM_DATE || t->since < t->until);
	if (t->kind != TERM_WORDS)
		return 1;
	/* FTS5 is given this within quotes, and must cut it only at the spaces.
	 */
	REQUIRE(is_utf8(t->text) && slice_ends(t->text, " "));
	for (size_t i = 0; i < t->text.len; i++) {
		const char c = t->text.p[i];

		REQUIRE((c & 0x80) != 0 || is_digit(c) ||
		    (c >= 'a' && c <= 'z') ||
		    (c == ' ' && i > 0 && t->text.p[i - 1] != ' '));
	}
	return slice_count(t->text, ' ');
}
/* NOLINTEND(misc-no-recursion) */

static void
fuzz(struct slice text)
{
	struct slice marks[8];
	struct error err;
	struct query q;
	size_t where;

	if (query_parse(&q, text, &where, &err) == -1) {
		REQUIRE(err.kind == ERROR_DATA && where <= text.len);
	} else {
		const size_t count =
		    query_mark(&q, FIELD_BODY, text, marks, COUNT_OF(marks));

		REQUIRE(check_term(q.top) <= QUERY_MOST_TERMS);
		for (size_t i = 0; i < count; i++)
			REQUIRE(marks[i].len > 0 &&
			    lies_within(marks[i], text) &&
			    (i == 0 ||
				marks[i - 1].p + marks[i - 1].len <=
				    marks[i].p));
	}
	query_free(&q);
}

FUZZ_TARGET(
    "Größe OR (\"null point\"* NOT from:(a -b)) 東京 date:1993..1994-06 "
    "group:comp,!comp.os id:<a@b> subject:pre*")
