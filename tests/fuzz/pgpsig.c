/* X-PGP-Sig, and the status lines of gpgv. */
#include "news/format/pgpsig.h"

#include "fuzz.h"

static bool
same_words(struct slice a, struct slice b)
{
	while (a.len > 0 || b.len > 0)
		if (!slice_equal(slice_word(&a), slice_word(&b)))
			return false;
	return true;
}

/* Read as an article, the signed text says what the article itself does. */
static void
check_article(struct slice text)
{
	struct article a, as_signed;
	struct pgpsig sig;
	struct error err;

	if (article_parse(&a, text, SIZE_MAX, &err) == -1)
		return;
	if (pgpsig_parse(&sig, &a, &err) == 0) {
		(void)article_parse(&as_signed, buf_slice(&sig.text), SIZE_MAX,
		    &err);
		REQUIRE(same_words(a.value[HEADER_CONTROL],
		    as_signed.value[HEADER_CONTROL]));
		REQUIRE(same_words(a.body, as_signed.body));
	}
	pgpsig_free(&sig);
}

static void
check_status(struct slice text)
{
	struct signer s;
	struct error err;

	if (signer_parse(&s, text, &err) == -1)
		return;
	REQUIRE(lies_within(s.user, text));
	/* Only people write 0x, and gpgv never does. */
	REQUIRE(signer_is(&s, s.fingerprint) ||
	    slice_starts(s.fingerprint, "0x"));
	REQUIRE(!signer_is(&s, slice_of("a@b")) || s.user.len >= 3);
}

static void
fuzz(struct slice text)
{
	check_article(text);
	check_status(text);
}

FUZZ_TARGET(
    "Path: p\nFrom: f\nNewsgroups: a\nSubject: s\n t\nMessage-ID: <1@b>\n"
    "Date: 2 Jan 1990 00:00 GMT\nControl: rmgroup a\n"
    "X-PGP-Sig: v Subject,Control,Message-ID,Date,Sender\n\tiAEE\n\nx \n",
    "[GNUPG:] GOODSIG 1 A%25 <a@b>\n"
    "[GNUPG:] VALIDSIG 0123456789ABCDEF0123456789ABCDEF01234567 d\n")
