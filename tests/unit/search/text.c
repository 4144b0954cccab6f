#include "news/search/text.h"

#include "../../lib/unit.h"

#define TYPE "Content-Type: "
#define MIXED TYPE "multipart/mixed; boundary=b\n\n"

static const struct row {
	const char *name, *article, *want;
} bodies[] = { { "plain", "A: b\n\none\r\ntwo\n", "one\ntwo\n" },
	{ "no body", "A: b\n", "" },
	{ "unlabelled, line by line",
	    "A: b\n\nGr\xf6\xdf"
	    "e\nGröße\n",
	    "Größe\nGröße\n" },
	{ "labelled", TYPE "text/plain; charset=koi8-r\n\n\xcd\xc9\xd2\n",
	    "мир\n" },
	{ "UTF-8 under another label",
	    TYPE "text/plain; charset=iso-8859-1\n\nö\n", "ö\n" },
	{ "Latin-1 under UTF-8's", TYPE "text/plain; charset=utf-8\n\n\xf6\n",
	    "ö\n" },
	{ "unknown charset", TYPE "text/plain; charset=nonesuch\n\n\xf6\n",
	    "ö\n" },
	{ "unlabelled Japanese", "A: b\n\n\033$BEl5~\033(B\n", "東京\n" },
	{ "an unknown type", TYPE "setext/plain\n\nold\n", "old\n" },
	{ "a type of 1993", TYPE "text\n\nold\n", "old\n" },
	{ "quoted-printable",
	    TYPE
	    "text/plain; charset=iso-8859-1\n"
	    "Content-Transfer-Encoding: Quoted-Printable\n\nGr=F6=\n=DFe\n",
	    "Größe\n" },
	{ "base64", "Content-Transfer-Encoding: base64\n\nR3LDtsOfZQ==\n",
	    "Größe" },
	{ "HTML",
	    TYPE
	    "text/html\n\n<style>p{}</style><p>Gr&ouml;<b>&#xdf;</b>e &amp; 1 < 2<!-- > --><br>x",
	    "Größe & 1 < 2\nx" },
	{ "the plainest alternative",
	    TYPE "multipart/alternative; boundary=b\n\n--b\n" TYPE
		 "text/html\n\nrich\n--b\n\nplain\n--b--\n",
	    "plain" },
	{ "a message within",
	    MIXED "--b\n\nsee\n--b\n" TYPE
		  "message/rfc822\n\nSubject: In\n\nside\n--b--\n",
	    "see\n\nSubject: In\n\nside" },
	{ "parts that cannot be found", MIXED "just text\n", "just text\n" } },
  subjects[] = { { "folded", "Subject: a\n\tb\n\n", "a b" },
	  { "encoded words",
	      "Subject: =?iso-8859-1?q?Gr=F6?=\n =?utf-8?b?w59l?= x\n\n",
	      "Größe x" },
	  { "in the body's charset",
	      "Subject: \xcd\xc9\xd2\n" TYPE "text/plain; charset=koi8-r\n\n",
	      "мир" },
	  { "an encoded newline", "Subject: =?utf-8?q?a=0Ab?=\n\n", "a b" },
	  { "absent", "From: a\n\n", "" } },
  authors[] = { { "angles", "\"Jo (Q) Doe\" <jo@x>", "Jo (Q) Doe" },
	  { "comment", "jo@x (Jo Doe)", "Jo Doe" }, { "bare", "jo@x", "jo" },
	  { "angles in a name", "\"Jo <3 Al\" <jo@x>", "Jo <3 Al" },
	  { "angles in a comment", "jo@x (Jo <the> Doe)", "Jo <the> Doe" },
	  { "both forms", "Jo <jo@x> (at home)", "Jo" },
	  { "bare in angles", "<jo@x>", "jo" } };

static void
check_body(void **state)
{
	const struct row *r = *state;
	struct text t = { 0 };

	text_decode(&t, slice_of(r->article));
	assert_buf(&t.body, r->want);
	text_free(&t);
}

static void
check_subject(void **state)
{
	const struct row *r = *state;
	struct buf b = { 0 };

	text_header(&b, slice_of(r->article), "Subject");
	assert_buf(&b, r->want);
	buf_free(&b);
}

static void
check_author(void **state)
{
	const struct row *r = *state;

	assert_slice(text_author(slice_of(r->article)), r->want);
}

static void
an_attachment_is_decoded(void **state)
{
	struct text t = { 0 };

	(void)state;
	text_decode(&t,
	    S(MIXED "--b\n" TYPE "image/PNG; name*=utf-8''%C3%B6.png\n"
		    "Content-Transfer-Encoding: base64\n\nYQBj\n--b--\n"));
	assert_int_equal(t.count, 1);
	assert_slice(t.attachments[0].name, "ö.png");
	assert_slices(t.attachments[0].data, S("a\0c"));
	assert_buf(&t.body, "");
	text_free(&t);
}

/* Returns whether the article was taken apart, and frees it. */
static bool
is_taken_apart(struct buf *article)
{
	struct text t = { 0 };
	bool apart;

	text_decode(&t, buf_slice(article));
	assert_non_null(strstr(buf_string(&t.body), "core"));
	apart = strstr(t.body.p, "--b") == NULL;
	text_free(&t);
	buf_free(article);
	return apart;
}

static bool
nests(unsigned depth)
{
	struct buf b = { 0 };

	for (unsigned i = 0; i < depth; i++)
		buf_printf(&b,
		    TYPE "multipart/mixed; boundary=b%u.\n\n--b%u.\n", i, i);
	buf_add_string(&b, "\ncore\n");
	return is_taken_apart(&b);
}

static bool
parts(size_t count)
{
	struct buf b = { 0 };

	buf_add_string(&b, MIXED);
	add_repeated(&b, "--b\n\ncore\n", count);
	return is_taken_apart(&b);
}

static void
past_a_limit_the_body_stays_as_it_is(void **state)
{
	(void)state;
	assert_true(nests(TEXT_MOST_DEPTH));
	assert_false(nests(TEXT_MOST_DEPTH + 1));
	assert_false(nests(5000));
	assert_true(parts(TEXT_MOST_PARTS));
	assert_false(parts(TEXT_MOST_PARTS + 1));
	assert_false(parts(1000000));
}

static void
messages_within_cannot_exhaust_the_stack(void **state)
{
	struct buf b = { 0 };

	(void)state;
	buf_add_string(&b, MIXED "--b\n" TYPE "message/rfc822\n\nTo: ");
	add_repeated(&b, "a:", 200000);
	buf_add_string(&b, "\n\ncore\n");
	assert_true(is_taken_apart(&b));
	buf_add_string(&b, TYPE "multipart/digest; boundary=b\n\n--b\n\nTo: ");
	add_repeated(&b, "a:", 200000);
	buf_add_string(&b, "\n\ncore\n");
	assert_true(is_taken_apart(&b));
	buf_add_string(&b, MIXED "--b\n");
	add_repeated(&b, TYPE "message/rfc822\n\n", 100000);
	buf_add_string(&b, "\ncore\n");
	assert_false(is_taken_apart(&b));
}

int
main(void)
{
	ADD_ROWS(check_body, bodies);
	ADD_ROWS(check_subject, subjects);
	ADD_ROWS(check_author, authors);
	ADD_TEST(an_attachment_is_decoded);
	ADD_TEST(past_a_limit_the_body_stays_as_it_is);
	ADD_TEST(messages_within_cannot_exhaust_the_stack);
	return run_added_tests();
}
