/* Taking articles apart, and relaying them. */
#include "news/format/article.h"

#include "../../lib/unit.h"

#define PATH "Path: elm!user\n"
#define FROM "From: a@b\n"
#define GROUPS "Newsgroups: a.b\n"
#define SUBJECT "Subject: s\n"
#define ID "Message-ID: <1@b>\n"
#define DATE "Date: 2 Jan 1970 00:00 GMT\n"
#define SIX PATH FROM GROUPS SUBJECT ID DATE

static const struct good {
	const char *name;
	struct slice text;
	enum header header;
	const char *value; /* NULL if absent */
	struct slice body;
} goods[] = {
	{ "plain", LITERAL(SIX "\nText\n"), HEADER_PATH, "elm!user",
	    LITERAL("Text\n") },
	{ "empty body", LITERAL(SIX "\n"), HEADER_XREF, NULL, LITERAL("") },
	{ "no empty line", LITERAL(SIX), HEADER_FROM, "a@b", LITERAL("") },
	{ "no newline after the header", LITERAL(SIX "Control: x"),
	    HEADER_CONTROL, "x", LITERAL("") },
	{ "no final newline", LITERAL(SIX "\nText"), HEADER_FROM, "a@b",
	    LITERAL("Text") },
	{ "a line of just a dot", LITERAL(SIX "\n.\nmore\n"), HEADER_FROM,
	    "a@b", LITERAL(".\nmore\n") },
	{ "NUL in the body", LITERAL(SIX "\na\0b\n"), HEADER_FROM, "a@b",
	    LITERAL("a\0b\n") },
	{ "header in the body", LITERAL(SIX "\nControl: x\n"), HEADER_CONTROL,
	    NULL, LITERAL("Control: x\n") },
	{ "folded Path",
	    LITERAL("Path: elm!\n\toak!user\n" FROM GROUPS SUBJECT ID DATE),
	    HEADER_PATH, "elm!\n\toak!user", LITERAL("") },
	{ "line of blanks in the header",
	    LITERAL(PATH FROM GROUPS " \t\n" SUBJECT ID DATE "\nx"),
	    HEADER_NEWSGROUPS, "a.b", LITERAL("x") },
	{ "CR on some lines",
	    LITERAL(PATH FROM GROUPS SUBJECT DATE
		"Message-ID: <1@b>\r\n\r\nx\r\n"),
	    HEADER_MESSAGE_ID, "<1@b>", LITERAL("x\r\n") },
	{ "two Lines, one no number",
	    LITERAL(SIX "Lines: 1\nLines: dog\n\nx\n"), HEADER_FROM, "a@b",
	    LITERAL("x\n") },
	{ "8-bit header",
	    LITERAL(PATH FROM GROUPS ID DATE "Subject: \xe9t\xe9\n"),
	    HEADER_SUBJECT, "\xe9t\xe9", LITERAL("") },
	{ "any case, no space",
	    LITERAL(PATH FROM GROUPS SUBJECT DATE "MESSAGE-id:<a/b@c@d>\n"),
	    HEADER_MESSAGE_ID, "<a/b@c@d>", LITERAL("") },
	{ "ID on its own line, without @",
	    LITERAL(PATH FROM GROUPS SUBJECT DATE "Message-ID:\n <a.1> \n"),
	    HEADER_MESSAGE_ID, "<a.1>", LITERAL("") },
	{ "odd Newsgroups",
	    LITERAL(PATH FROM SUBJECT ID DATE
		"Newsgroups: a,,a,\n PowerBook\n"),
	    HEADER_NEWSGROUPS, "a,,a,\n PowerBook", LITERAL("") },
	{ "a line that is no header", LITERAL("Not a: header\n" SIX),
	    HEADER_FROM, "a@b", LITERAL("") },
	{ "a longer name is another", LITERAL("Paths: x\nX-Path: y\n" SIX),
	    HEADER_PATH, "elm!user", LITERAL("") },
	{ "first optional one counts", LITERAL(SIX "Expires: 1\nExpires: 2\n"),
	    HEADER_EXPIRES, "1", LITERAL("") },
	{ "empty is not absent", LITERAL(SIX "Approved:\n"), HEADER_APPROVED,
	    "", LITERAL("") },
	{ "unreadable Injection-Date", LITERAL(SIX "Injection-Date: soon\n"),
	    HEADER_INJECTION_DATE, "soon", LITERAL("") },
};

static void
accepts(void **state)
{
	const struct good *r = *state;
	struct article a;
	struct error err;

	assert_ok(article_parse(&a, r->text, MIB, &err), &err);
	if (r->value == NULL) {
		assert_null(a.value[r->header].p);
	} else {
		assert_non_null(a.value[r->header].p);
		assert_slice(a.value[r->header], r->value);
	}
	assert_slices(a.body, r->body);
	assert_int_equal(a.date, 86400);
}

static const struct bad {
	const char *why;
	struct slice text;
} bads[] = {
	{ "no Date header", LITERAL("") },
	{ "no Date header", LITERAL("\n" SIX) },
	{ "no Path header", LITERAL(FROM GROUPS SUBJECT ID DATE) },
	{ "no From header", LITERAL(PATH GROUPS SUBJECT ID DATE) },
	{ "no Newsgroups header", LITERAL(PATH FROM SUBJECT ID DATE) },
	{ "no Subject header",
	    LITERAL(PATH FROM GROUPS ID DATE "Subject : s\n") },
	{ "no Message-ID header", LITERAL(PATH FROM GROUPS SUBJECT DATE) },
	{ "empty Subject header",
	    LITERAL(PATH FROM GROUPS ID DATE "Subject: \n") },
	{ "empty Newsgroups header",
	    LITERAL(PATH FROM SUBJECT ID DATE "Newsgroups: , ,\n") },
	{ "repeated Path header", LITERAL(SIX PATH) },
	{ "repeated Subject header", LITERAL("subject:\n" SIX) },
	{ "bad Message-ID `<1@b>#1/1'",
	    LITERAL(PATH FROM GROUPS SUBJECT DATE "Message-ID: <1@b>#1/1\n") },
	{ "unreadable Date `soon'",
	    LITERAL(PATH FROM GROUPS SUBJECT ID "Date: soon\n") },
	{ "NUL in the header", LITERAL(SIX "X: \0\n") },
	{ "header starts with a blank", LITERAL(" g:1\n" SIX) },
};

static void
refuses(void **state)
{
	const struct bad *r = *state;
	struct article a;
	struct error err;

	assert_fails(article_parse(&a, r->text, MIB, &err), &err, ERROR_DATA,
	    r->why);
}

static void
header_limit_is_exact(void **state)
{
	const struct slice text = S(SIX "\nThe body does not count.\n");
	struct article a;
	struct error err;

	(void)state;
	assert_ok(article_parse(&a, text, strlen(SIX), &err), &err);
	assert_fails(article_parse(&a, text, strlen(SIX) - 1, &err), &err,
	    ERROR_DATA, "header too large");
	assert_slice(a.value[HEADER_MESSAGE_ID], "<1@b>");
}

static void
injection_date_comes_first(void **state)
{
	struct article a;
	struct error err;

	(void)state;
	assert_ok(article_parse(&a, S(SIX "Injection-Date: 3 Jan 1970\n"), MIB,
		      &err),
	    &err);
	assert_int_equal(a.date, 2 * 86400);
}

static void
fields_are_found_and_unfolded(void **state)
{
	const struct slice text = S("A: 1\nb: x\r\n\ty\tz\rw\nB: 2\n\nC: 3\n");
	struct slice rest = text;
	struct buf b = { 0 };
	struct field f;

	(void)state;
	header_unfold(&b, header_find(text, "B"));
	assert_buf(&b, "x y z w");
	assert_null(header_find(text, "C").p);
	while (header_next(&rest, &f))
		buf_add(&b, f.name);
	assert_buf(&b, "x y z wAbB");
	assert_slice(rest, "\nC: 3\n");
	buf_free(&b);
}

/* Put the same field into the article and into what it should become. */
static void
add_other_field(struct buf *text, struct buf *want)
{
	static const char *const others[] = { "Bytes: 1\n", "X-Xref: a b:1\r\n",
		"X-Path: x\n Path: y\n\tXref: z\n", "no colon\n",
		"Lines: 1\n \n", "Xrefs: x\n" };
	static const char *const xrefs[] = { "Xref: elm a:1\n",
		"XREF:elm a:1\r\n\tb:2\r\n", "xref:\n" };
	const char *other = RANDOM_OF(others);

	if (random_below(4) == 0) {
		buf_add_string(text, RANDOM_OF(xrefs));
		return;
	}
	buf_add_string(text, other);
	buf_add_string(want, other);
}

static void
relaying_changes_only_path_and_xref(void **state)
{
	static const char *const required[] = { FROM, GROUPS, SUBJECT, ID,
		DATE };
	static const char *const starts[] = {
		"Path: ", "path:", "PATH:\r\n\t"
	};

	(void)state;
	for (size_t round = 0; round < 5000; round++) {
		struct buf text = { 0 }, want = { 0 }, got = { 0 };
		const size_t first = random_below(6);
		struct article a;
		struct error err;

		for (size_t i = first; i < first + 6; i++) {
			const char *start = RANDOM_OF(starts);

			if (i % 6 == 5) {
				buf_printf(&text, "%sa!\n b!c\n", start);
				buf_printf(&want, "%sme!a!\n b!c\n", start);
			} else {
				buf_add_string(&text, required[i % 6]);
				buf_add_string(&want, required[i % 6]);
			}
			while (random_below(2) == 0)
				add_other_field(&text, &want);
		}
		buf_add_string(&text, "\nXref: body\nPath: body\n");
		assert_ok(article_parse(&a, buf_slice(&text), MIB, &err), &err);
		article_relay_head(&got, &a, S("me"));
		assert_slices(buf_slice(&got), buf_slice(&want));
		buf_free(&text);
		buf_free(&want);
		buf_free(&got);
	}
}

static const struct ends {
	const char *before, *after;
} ends[] = {
	{ "a\r\n\r\nb\r\n", "a\n\nb\n" },
	{ "a\r\nb", "a\nb" },
	{ "a\rb\r\nc\r", "a\rb\nc\r" },
	{ "a\r\r\n", "a\r\n" },
	{ "a\r\nb\n", "a\r\nb\n" },
	{ "\na\r\n", "\na\r\n" },
	{ "a\r", "a\r" },
	{ "", "" },
};

static void
strips_crs(void **state)
{
	const struct ends *r = *state;
	struct buf b = { 0 };

	buf_add_string(&b, r->before);
	b.len = article_strip_crs(b.p, b.len);
	assert_buf(&b, r->after);
	buf_free(&b);
}

int
main(void)
{
	ADD_ROWS(accepts, goods);
	ADD_ROWS(refuses, bads);
	ADD_ROWS(strips_crs, ends);
	ADD_TEST(header_limit_is_exact);
	ADD_TEST(injection_date_comes_first);
	ADD_TEST(fields_are_found_and_unfolded);
	ADD_TEST(relaying_changes_only_path_and_xref);
	return run_added_tests();
}
