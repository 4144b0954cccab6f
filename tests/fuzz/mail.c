/* A mail made into an article, and an article into a mail. */
#include "../../src/newsmail/newsmail.h"
#include "fuzz.h"
#include "news/post/gateway.h"

#define LIST "other@lists.test"

static size_t
count_fields(struct slice head, const char *names)
{
	struct field f;
	size_t count = 0;

	while (header_next(&head, &f)) {
		REQUIRE(f.name.len > 0);
		count += slice_is_one_of(f.name, names);
	}
	REQUIRE(head.len == 0);
	return count;
}

static void
check_article(const struct mail *m)
{
	struct gating g = { .site = "here", .now = 1000000000 };
	struct buf text = { 0 };
	struct article a;
	struct error err;

	buf_add_string(&g.groups, "a.b");
	buf_add_string(&g.path, "list!");
	mail_convert(&text, m, &g);
	REQUIRE(article_parse(&a, buf_slice(&text), MIB, &err) == 0);
	REQUIRE(slice_is(a.value[HEADER_NEWSGROUPS], "a.b") &&
	    slice_is(a.value[HEADER_PATH], "list!not-for-mail"));
	REQUIRE(a.date == g.now);
	REQUIRE(count_fields(a.head,
		    "Approved Control Supersedes Cancel-Key Xref Bcc") == 0);
	REQUIRE(slice_equal(slice_head(a.body, m->article.body.len),
	    m->article.body));
	buf_free(&text);
	buf_free(&g.groups);
	buf_free(&g.path);
}

static void
check_mail(struct slice article)
{
	struct buf head = { 0 };

	if (gateway_mail_head(&head, &article, LIST)) {
		REQUIRE(count_fields(buf_slice(&head),
			    "To Cc Bcc Resent-To Approved") == 1);
		REQUIRE(gateway_list_has(buf_slice(&head), LIST));
		REQUIRE(!slice_has(buf_slice(&head), '\r'));
	}
	buf_free(&head);
}

static void
fuzz(struct slice text)
{
	struct mail m = { 0 };
	struct error err;

	buf_add(&m.found.text, text);
	if (mail_mend(&m, MIB, 1000000000, &err) == -1)
		REQUIRE(err.kind == ERROR_DATA);
	else if (mail_automatic(&m) == NULL)
		check_article(&m);
	buf_free(&m.found.text);
	check_mail(text);
}

FUZZ_TARGET("From a@b Thu Apr 15 12:00:00 1993\nReturn-Path: <a@b>\nFrom: f\n"
	    "To: \"a\\\"b\" <l@b> (c), g: d@e;\nReferences: <1@b>,<2@b>\n"
	    "In-Reply-To: <3@b> (x)\nAuto-Submitted: no (x); y\n\nText",
    "From: f\r\nSubject: s\rControl: cancel <1@b>\r\nApproved : x\r\n"
    "Newsgroups: g\r\nX-Gateway-Message-ID: <1@b>\r\n\r\nText\r\n",
    "Path: p\nFrom: f\nSubject: s\n \n t\rBcc: x\nMessage-ID: <1@b>\n"
    "Cc: x@y\nReferences: <2@b>\nDate: 1 Jan 2096\n\n.\n")
