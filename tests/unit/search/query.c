#include "news/search/query.h"

#include "../../lib/unit.h"
#include "news/search/words.h"

static const struct row {
	const char *text, *want;
} words[] = { { "Don't foo_bar 2x", "don t foo bar 2x " },
	{ "GRÖSSE Größe Gro\xcc\x88\xc3\x9f"
	  "e",
	    "grosse grosse grosse " },
	{ "Łódź Ærø ﬁn ＡＢ", "lodz aero fin ab " },
	{ "ΟΔΌΣ οδός МИР", "οδοσ οδοσ мир " }, { "東京へgo", "東 京 へ go " },
	{ "バｽﾊﾞ", "ハ\xe3\x82\x99 ス ハ\xe3\x82\x99 " },
	{ "a\xff"
	  "b",
	    "a b " } },
  queries[] = { { "a b OR c", "((a &b )|c )" },
	  { "a AND (b OR c)", "(a &(b |c ))" },
	  { "a NOT b -c -\"d e\"", "(((a &!b )&!c )&!d e )" },
	  { "a or not", "((a &or )&not )" },
	  { "From:jo@x.org subject:(a OR b*)", "(2jo x org &(1a |1b *))" },
	  { "Re: a - b", "((re &a )&b )" }, { "“a b”*", "a b *" },
	  { "id:a@b", "<a@b>" }, { "(id:<a(1)@b>)", "<a(1)@b>" },
	  { "group:comp.*", "~comp.*" }, { "date:1970", "0..31536000" },
	  { "date:1970-02..1970-12", "2678400..31536000" },
	  { "date:1970-01-02", "86400..172800" },
	  /* The rest fail, at the offset. */
	  { "", "0" }, { "a OR", "4" }, { "OR a", "0" }, { "a (b", "2" },
	  { "a)", "1" }, { "a \"b", "2" }, { "a*b", "1" }, { "from:", "5" },
	  { "()", "1" }, { "b a-a-a-a-a-a-a-a-a", "2" },
	  { "date:1993-02-30", "5" }, { "date:1993..94", "11" },
	  { "date:1994..1993", "11" }, { "date:..", "5" }, { "\xf6", "0" },
	  { "(((((((((((a)))))))))))", "10" } },
  marked[] = { { "grosse", "Die [Größe] der null Null-pointer 東京都" },
	  { "\"null point\"* null",
	      "Die Größe der [null] [Null-pointer] 東京都" },
	  { "京都 d* -die", "[Die] Größe [der] null Null-pointer 東[京都]" },
	  { "都 p*", "Die Größe der null Null-[pointer] 東京[都]" },
	  { "\"der null\" \"null null\" poin",
	      "Die Größe [der null Null]-pointer 東京都" },
	  { "subject:der OR NOT null",
	      "Die Größe der null Null-pointer 東京都" } };

static void
check_words(void **state)
{
	const struct row *r = *state;
	struct buf b = { 0 };

	words_fold(&b, slice_of(r->text));
	assert_buf(&b, r->want);
	buf_free(&b);
}

/* NOLINTBEGIN(misc-no-recursion): a query has few terms. */
static void
show(struct buf *b, const struct term *t)
{
	if (t->kind == TERM_NOT) {
		buf_add_char(b, '!');
		show(b, t->a);
	} else if (t->a != NULL) {
		buf_add_char(b, '(');
		show(b, t->a);
		buf_add_char(b, t->kind == TERM_AND ? '&' : '|');
		show(b, t->b);
		buf_add_char(b, ')');
	} else if (t->kind == TERM_DATE) {
		buf_printf(b, "%lld..%lld", (long long)t->since,
		    (long long)t->until);
	} else {
		buf_printf(b, "%.0d%.*s%s", (int)t->field, SLICE_ARGS(t->text),
		    t->prefix ? "*" : "");
	}
}
/* NOLINTEND(misc-no-recursion) */

static void
check_query(void **state)
{
	const struct row *r = *state;
	struct buf b = { 0 };
	struct error err;
	struct query q;
	size_t where;

	if (query_parse(&q, slice_of(r->text), &where, &err) == 0)
		show(&b, q.top);
	else
		buf_add_number(&b, where);
	assert_buf(&b, r->want);
	buf_free(&b);
	query_free(&q);
}

static void
check_marks(void **state)
{
	const struct row *r = *state;
	struct slice rest = S("Die Größe der null Null-pointer 東京都"),
		     marks[9];
	struct buf b = { 0 };
	struct error err;
	struct query q;
	size_t count;

	assert_ok(query_parse(&q, slice_of(r->text), &count, &err), &err);
	count = query_mark(&q, FIELD_BODY, rest, marks, COUNT_OF(marks));
	for (size_t i = 0; i < count; i++) {
		const size_t before = (size_t)(marks[i].p - rest.p);

		buf_printf(&b, "%.*s[%.*s]", (int)before, rest.p,
		    SLICE_ARGS(marks[i]));
		rest = slice_from(rest, before + marks[i].len);
	}
	buf_add(&b, rest);
	assert_buf(&b, r->want);
	buf_free(&b);
	query_free(&q);
}

static void
words_are_limited(void **state)
{
	struct buf b = { 0 };
	struct error err;
	struct query q;
	size_t where;

	(void)state;
	add_repeated(&b, "a-b-c-d-e-f-g-h-", QUERY_MOST_TERMS / 8);
	assert_ok(query_parse(&q, buf_slice(&b), &where, &err), &err);
	query_free(&q);
	buf_add_string(&b, " b");
	assert_fails(query_parse(&q, buf_slice(&b), &where, &err), &err,
	    ERROR_DATA, "64 words at most");
	query_free(&q);
	buf_free(&b);
}

int
main(void)
{
	ADD_ROWS(check_words, words);
	ADD_ROWS(check_query, queries);
	ADD_ROWS(check_marks, marked);
	ADD_TEST(words_are_limited);
	return run_added_tests();
}
