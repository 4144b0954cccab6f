/* X-PGP-Sig, and the status lines of gpgv. */
#include "news/format/pgpsig.h"

#include "../../lib/unit.h"

#define HEAD                                                          \
	"Path: p\nFrom: f\nNewsgroups: a.b\nSubject: one \r\n\ttwo\n" \
	"Message-ID: <1@b>\nDate: 2 Jan 1970 00:00 GMT\n"             \
	"Injection-Date: 3 Jan 1970 00:00 GMT\ncontrol:  rmgroup a.b\n"
#define SIG "X-PGP-Sig: v Control,Message-ID,Date"
#define PACKET " iAEE\n" /* 88 01 04 */

static int
parse(struct pgpsig *sig, struct slice text, struct error *err)
{
	struct article a;

	assert_ok(article_parse(&a, text, SIZE_MAX, err), err);
	return pgpsig_parse(sig, &a, err);
}

static void
makes_the_signed_text(void **state)
{
	struct pgpsig sig;
	struct error err;

	(void)state;
	assert_ok(parse(&sig,
		      S(HEAD SIG ",Subject,Sender\n\tiA\n\tEE\n\t=abcd\n"
				 "\n- x \t\r\n\n y"),
		      &err),
	    &err);
	assert_buf(&sig.packet, "\x88\1\4");
	assert_buf(&sig.text,
	    "X-Signed-Headers: Control,Message-ID,Date,Subject,Sender\n"
	    "Control: rmgroup a.b\nMessage-ID: <1@b>\n"
	    "Date: 2 Jan 1970 00:00 GMT\nSubject: one\n\ttwo\nSender:\n"
	    "\n- x\n\n y\n");
	assert_int_equal(sig.date, 86400);
	pgpsig_free(&sig);
}

#define EIGHT ",a,b,c,d,e,f,g,h"
static const struct form {
	const char *name;
	struct slice text;
	const char *words; /* of the error; NULL if there is none */
} forms[] = {
	{ "two-byte length", LITERAL(HEAD SIG " iQABBA==\n\n"), NULL },
	{ "four-byte length", LITERAL(HEAD SIG " igAAAAEE\n\n"), NULL },
	{ "new format", LITERAL(HEAD SIG " wgEE\n\n"), NULL },
	{ "new, long", LITERAL(HEAD SIG " wv8AAAABBA==\n\n"), NULL },
	{ "open length", LITERAL(HEAD SIG " iwEE\n\n"), "one signature" },
	{ "compressed", LITERAL(HEAD SIG " oAEE\n\n"), "one signature" },
	{ "two packets", LITERAL(HEAD SIG " iAEEiAEE\n\n"), "one signature" },
	{ "cut short", LITERAL(HEAD SIG " iAIE\n\n"), "one signature" },
	{ "not base64", LITERAL(HEAD SIG " iA-EE\n\n"), "one signature" },
	{ "no packet", LITERAL(HEAD SIG "\n\n"), "one signature" },
	{ "in the body", LITERAL(HEAD "\n" SIG PACKET), "not signed" },
	{ "NUL", LITERAL(HEAD SIG PACKET "\nx\0\n"), "NUL" },
	{ "body moved into a header",
	    LITERAL(HEAD "Sender: s\n \n body\n" SIG ",Sender" PACKET "\n"),
	    "blank line" },
	{ "value moved into a name", LITERAL(HEAD SIG ",Control:x" PACKET "\n"),
	    "colon" },
	{ "repeated", LITERAL(HEAD "CONTROL: x\n" SIG PACKET "\n"),
	    "repeated Control" },
	{ "many", LITERAL(HEAD SIG EIGHT EIGHT EIGHT EIGHT PACKET "\n"),
	    "too many" },
};

static void
has_form(void **state)
{
	const struct form *r = *state;
	struct pgpsig sig;
	struct error err;

	if (r->words == NULL)
		assert_ok(parse(&sig, r->text, &err), &err);
	else
		assert_fails(parse(&sig, r->text, &err), &err, ERROR_DATA,
		    r->words);
	pgpsig_free(&sig);
}

static void
reads_new_two_byte_length(void **state)
{
	struct buf text = { 0 };
	struct pgpsig sig;
	struct error err;

	(void)state;
	buf_add_string(&text, HEAD SIG " wsAA "); /* c2 c0 00: 192 bytes */
	add_repeated(&text, "AAAA", 64);
	assert_ok(parse(&sig, buf_slice(&text), &err), &err);
	pgpsig_free(&sig);
	buf_add_string(&text, "AAAA");
	assert_fails(parse(&sig, buf_slice(&text), &err), &err, ERROR_DATA,
	    "one signature");
	pgpsig_free(&sig);
	buf_free(&text);
}

#define PRIMARY "0123456789ABCDEF0123456789ABCDEF01234567"
#define SUBKEY "FFFF456789ABCDEF0123456789ABCDEF0123FFFF"
#define OTHER "AAAA456789ABCDEF0123456789ABCDEF0123AAAA"
#define GOOD(user) "[GNUPG:] GOODSIG 89ABCDEF0123FFFF " user "\n"
#define VALID \
	"[GNUPG:] VALIDSIG " SUBKEY " 2020-03-10 1 0 4 0 22 8 01 " PRIMARY "\n"

static const struct naming {
	const char *name, *status;
	bool matches;
} namings[] = {
	{ PRIMARY, GOOD("u") VALID, true },
	{ SUBKEY, GOOD("u") VALID, true },
	{ "0x01234567 89abcdef 01234567  89abcdef 01234567", GOOD("u") VALID,
	    true },
	{ "0123456789ABCDEF0123456789ABCDEF", GOOD("u") VALID, false },
	{ "89ABCDEF0123FFFF", GOOD("u") VALID, false },
	{ OTHER, GOOD(OTHER) VALID, false },
	{ "100% <a@b>", GOOD("100%25 <a@b>") VALID, true },
	{ "a@b", GOOD("A <a@b>") VALID, true },
	{ "<a@b>", GOOD("A <a@b>") VALID, true },
	{ "A", GOOD("A <a@b>") VALID, false },
	{ "c@d", GOOD("<c@d> <a@b>") VALID, false },
	{ "news.admin", GOOD("news.admin.fake") VALID, false },
};

static void
names_the_key(void **state)
{
	const struct naming *r = *state;
	struct signer s;
	struct error err;

	assert_ok(signer_parse(&s, slice_of(r->status), &err), &err);
	assert_int_equal(signer_is(&s, slice_of(r->name)), r->matches);
}

static const struct verdict {
	const char *name, *status, *words;
} verdicts[] = {
	{ "silence", "", "cannot check" },
	{ "no fingerprint", GOOD("u"), "cannot check" },
	{ "two", GOOD("u") VALID GOOD("v") VALID, "cannot check" },
	{ "and an error", GOOD("u") VALID "[GNUPG:] ERRSIG", "cannot check" },
	{ "not at the start", "gpgv: " GOOD("u") VALID, "cannot check" },
	{ "expired", "[GNUPG:] EXPKEYSIG 1 u\n" VALID, "key has expired" },
	{ "and a bad one", GOOD("u") VALID "[GNUPG:] BADSIG 1 u", "is bad" },
};

static void
proves_nothing(void **state)
{
	const struct verdict *r = *state;
	struct signer s;
	struct error err;

	assert_fails(signer_parse(&s, slice_of(r->status), &err), &err,
	    ERROR_DATA, r->words);
}

int
main(void)
{
	ADD_TEST(makes_the_signed_text);
	ADD_ROWS(has_form, forms);
	ADD_TEST(reads_new_two_byte_length);
	ADD_ROWS(names_the_key, namings);
	ADD_ROWS(proves_nothing, verdicts);
	return run_added_tests();
}
