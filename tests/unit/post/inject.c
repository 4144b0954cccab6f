/* What injection adds to a proto-article, and what it leaves alone. */
#include "news/post/inject.h"

#include "../../lib/unit.h"
#include "news/format/article.h"
#include "news/format/canlock.h"

#define PATH "Path: .POSTED!not-for-mail\n"
#define ID "Message-ID: <new@elm>\n"
#define DATE "Date: Thu, 01 Jan 1970 00:00:01 +0000\n"
#define INJECTED "Injection-Date: Thu, 01 Jan 1970 00:00:02 +0000\n"
#define INFO "Injection-Info: elm; mail-complaints-to=\"abuse@elm\"\n"
#define BODY "\nPath: in the body\n"

static const struct injection plain = { .site = LITERAL("elm"),
	.complaints = LITERAL("abuse@elm"),
	.person = LITERAL("jo"),
	.id = LITERAL("<new@elm>"),
	.written = 1,
	.now = 2 };

static const struct row {
	const char *name, *proto, *article;
} rows[] = {
	{ "neither ID nor Date", "X:  a\n\tb\n" BODY,
	    PATH "X:  a\n\tb\n" ID DATE INJECTED INFO BODY },
	{ "an ID", "Message-ID: <A@B>\n" BODY,
	    PATH "Message-ID: <A@B>\n" DATE INJECTED INFO BODY },
	{ "a Date", "Date: d\n" BODY, PATH "Date: d\n" ID INJECTED INFO BODY },
	{ "both", "Date: d\nMessage-ID: <A@B>\n" BODY,
	    PATH "Date: d\nMessage-ID: <A@B>\n" INFO BODY },
	{ "an Injection-Date", "Injection-Date: d\n" BODY,
	    PATH "Injection-Date: d\n" ID DATE INFO BODY },
	{ "a Path", "path: a!b\n" BODY,
	    "Path: .POSTED!a!b\n" ID DATE INJECTED INFO BODY },
	{ "a lock", "Cancel-Lock: sha1:x\n" BODY,
	    PATH ID DATE "Cancel-Lock: sha1:x\n" INJECTED INFO BODY },
};

static void
is_injected(void **state)
{
	const struct row *r = *state;
	struct buf b = { 0 };

	inject_article(&b, slice_of(r->proto), &plain);
	assert_buf(&b, r->article);
	buf_free(&b);
}

static void
mail_has_one_recipient_and_is_not_injected(void **state)
{
	struct buf b = { 0 };

	(void)state;
	inject_mail(&b, S("to: a\nCc: b\nPath: p\nBCC: c\nResent-To: d\n" BODY),
	    &plain, S("mod@x"));
	assert_buf(&b, "To: mod@x\nPath: p\n" ID DATE BODY);
	buf_free(&b);
}

static bool
can_cancel(const char *person, const char *secret, struct slice locks)
{
	struct injection how = plain;
	struct buf b = { 0 };
	bool opens;

	how.person = slice_of(person);
	how.secret = slice_of(secret);
	how.id = S("<cancel@elm>");
	inject_article(&b, S("Control: cancel <new@elm>\n\n"), &how);
	opens = canlock_opens(header_find(buf_slice(&b), "Cancel-Key"), locks);
	buf_free(&b);
	return opens;
}

static void
our_lock_joins_the_posters_and_opens_for_them_alone(void **state)
{
	struct injection how = plain;
	struct buf b = { 0 };
	struct slice locks;

	(void)state;
	if (!canlock_available())
		skip();
	how.secret = S("secret");
	inject_article(&b, S("Cancel-Lock: sha1:eA==\n" BODY), &how);
	locks = header_find(buf_slice(&b), "Cancel-Lock");
	assert_true(slice_starts(locks, "sha256:") &&
	    slice_ends(locks, "\n sha1:eA=="));
	assert_true(can_cancel("jo", "secret", locks));
	assert_false(can_cancel("al", "secret", locks));
	assert_false(can_cancel("jo", "another", locks));
	buf_free(&b);
}

/* The values are from another implementation of HMAC. */
static void
the_pseudonym_is_keyed_and_an_address_gets_no_key(void **state)
{
	struct injection how = plain;
	struct buf b = { 0 };

	(void)state;
	how.secret = S("secret");
	how.address = S("192.0.2.1");
	inject_article(&b, S("From: a@b\n" BODY), &how);
	assert_slice(header_find(buf_slice(&b), "Injection-Info"),
	    "elm; posting-account=\"57e910980c3fea1b915d\"; mail-complaints-to=\"abuse@elm\"");
	b.len = how.person.len = 0;
	inject_article(&b, S("From: a@b\nSupersedes: <c@d>\n" BODY), &how);
	assert_non_null(strstr(buf_string(&b), "\"c4ac20d8b98f39c07d79\""));
	assert_null(strstr(b.p, "Cancel-Key"));
	buf_free(&b);
}

int
main(void)
{
	ADD_ROWS(is_injected, rows);
	ADD_TEST(mail_has_one_recipient_and_is_not_injected);
	ADD_TEST(our_lock_joins_the_posters_and_opens_for_them_alone);
	ADD_TEST(the_pseudonym_is_keyed_and_an_address_gets_no_key);
	return run_added_tests();
}
