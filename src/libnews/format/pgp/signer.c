/* signer.c - who signed, by the status lines of gpgv(1). */
#include "news/base/mem.h"
#include "news/format/pgpsig.h"

/* Its number in OpenPGP. */
#define DIGEST_MD5 "1"

/* How many words lie between the two fingerprints of a VALIDSIG line. */
#define VALIDSIG_GAP 8
#define SHORTEST_FINGERPRINT 32

static const struct {
	const char *keyword, *reason;
} faults[] = {
	{ "BADSIG", "the signature is bad" },
	{ "EXPSIG", "the signature has expired" },
	{ "EXPKEYSIG", "the signing key has expired" },
	{ "REVKEYSIG", "the signing key is revoked" },
	{ "NO_PUBKEY", "the signing key is not in the keyring" },
};

static struct slice
without_0x(struct slice text)
{
	return slice_from(text, slice_starts(text, "0x") ? 2 : 0);
}

bool
fingerprint_valid(struct slice text)
{
	size_t digits = 0;

	text = without_0x(text);
	for (size_t i = 0; i < text.len; i++)
		if (hex_digit(text.p[i]) < 16)
			digits++;
		else if (!is_blank(text.p[i]))
			return false;
	return digits >= SHORTEST_FINGERPRINT;
}

static void
read_fingerprints(struct signer *s, struct slice words)
{
	s->subkey = slice_word(&words);
	for (size_t i = 0; i < VALIDSIG_GAP; i++)
		(void)slice_word(&words);
	s->fingerprint = slice_word(&words);
	if (s->fingerprint.len == 0)
		s->fingerprint = s->subkey;
}

int
signer_parse(struct signer *s, struct slice status, struct error *err)
{
	size_t good = 0, valid = 0, unchecked = 0;
	bool md5 = false;

	*s = (struct signer){ 0 };
	while (status.len > 0) {
		struct slice line = slice_cut(&status, '\n'), keyword;

		if (!slice_is(slice_word(&line), "[GNUPG:]"))
			continue;
		keyword = slice_word(&line);
		for (size_t i = 0; i < COUNT_OF(faults); i++)
			if (slice_is(keyword, faults[i].keyword))
				return error_set(err, ERROR_DATA, "%s",
				    faults[i].reason);
		if (slice_is(keyword, "ERRSIG")) {
			s->unchecked = slice_word(&line);
			unchecked++;
			(void)slice_word(&line);
			md5 = slice_is(slice_word(&line), DIGEST_MD5);
		} else if (slice_is(keyword, "GOODSIG")) {
			(void)slice_word(&line);
			s->user = slice_trim(line);
			good++;
		} else if (slice_is(keyword, "VALIDSIG")) {
			read_fingerprints(s, line);
			valid++;
		}
	}
	if (good != 1 || valid != 1 || unchecked > 0 ||
	    !fingerprint_valid(s->fingerprint))
		return error_set(err, ERROR_DATA,
		    "gpgv cannot check the signature%s",
		    md5 ? ", which is made with MD5" : "");
	return 0;
}

static bool
same_fingerprint(struct slice typed, struct slice fingerprint)
{
	struct slice part;

	while ((part = slice_word(&typed)).len > 0) {
		if (!slice_equal_nocase(part,
			slice_head(fingerprint, part.len)))
			return false;
		fingerprint = slice_from(fingerprint, part.len);
	}
	return fingerprint.len == 0;
}

static bool
same_user(struct slice typed, struct slice escaped)
{
	for (size_t i = 0; i < typed.len; i++) {
		const bool escape =
		    slice_starts(escaped, "%") && escaped.len >= 3;

		if (escaped.len == 0 ||
		    (unsigned char)typed.p[i] !=
			(escape ? hex_digit(escaped.p[1]) * 16 +
				    hex_digit(escaped.p[2]) :
				  (unsigned char)escaped.p[0]))
			return false;
		escaped = slice_from(escaped, escape ? 3 : 1);
	}
	return escaped.len == 0;
}

static bool
has_name(const struct signer *s, struct slice name)
{
	const struct slice digits = without_0x(name);
	struct slice words = s->user;
	struct slice address = slice_from(s->user, slice_find(s->user, '<'));

	/*
	 * Anyone can give a key a user ID that reads as another's fingerprint.
	 */
	if (fingerprint_valid(name))
		return same_fingerprint(digits, s->fingerprint) ||
		    same_fingerprint(digits, s->subkey);
	if (same_user(name, s->user))
		return true;
	if (slice_ends(name, " *"))
		return same_user(slice_trim(slice_head(name, name.len - 1)),
		    slice_word(&words));
	if (!slice_ends(address, ">"))
		return false;
	return same_user(name, address) ||
	    same_user(name,
		slice_from(slice_head(address, address.len - 1), 1));
}

bool
signer_is(const struct signer *s, struct slice names)
{
	struct slice rest = names, name;
	bool fingerprints = false;

	while (slice_item(&rest, '|', &name)) {
		if (has_name(s, name))
			return true;
		fingerprints |= fingerprint_valid(name);
	}
	/* A user ID may itself have a | in it. */
	return !fingerprints && has_name(s, names);
}
