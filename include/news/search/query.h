/* query.h - parsing a query, and marking its words.  See newsfind(1). */
#ifndef NEWS_QUERY_H
#define NEWS_QUERY_H

#include <stddef.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"

#define QUERY_MOST_BYTES 1000
#define QUERY_MOST_TERMS 64 /* counting each word of a phrase */
#define QUERY_MOST_DEPTH 10 /* of brackets and NOTs */
/*
 * Of one word in a phrase.  For each, FTS5 goes through the word's places in an
 * article, and cannot be stopped meanwhile.
 */
#define QUERY_MOST_REPEATS 8

enum query_field {
	FIELD_ANY,
	FIELD_SUBJECT,
	FIELD_FROM,
	FIELD_BODY
};

struct term {
	enum term_kind {
		TERM_WORDS,
		TERM_GROUP,
		TERM_ID,
		TERM_DATE,
		TERM_AND,
		TERM_OR,
		TERM_NOT
	} kind;
	/* As words_fold() gives them; or group patterns; or an ID, in <>. */
	struct slice text;
	enum query_field field;
	bool prefix;		  /* the last word need only begin so */
	int64_t since, until;	  /* until is the first time that is too late */
	const struct term *a, *b; /* NOT has only a */
};

struct query {
	const struct term *top;
	struct arena arena;
};

/*
 * On failure, which is an ERROR_DATA, *where is the offset in text of the
 * fault.  Free q in any case.
 */
int query_parse(struct query *q, struct slice text, size_t *where,
    struct error *err);
void query_free(struct query *q);
/* Read a year, a month or a day, such as 1993-04, as date: does. */
bool query_period(struct slice text, int64_t *since, int64_t *until);

/*
 * Find, in order and without overlap, the first `most' pieces of a field's
 * decoded text that the query asks for.  Returns how many there are.
 */
size_t query_mark(const struct query *q, enum query_field field,
    struct slice text, struct slice *marks, size_t most);

#endif
