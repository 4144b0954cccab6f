/* Merging keys.  The packets here have the right framing, and nothing else. */
#include "news/format/keyring.h"

#include "../../lib/unit.h"

#define KEY(c) "\x98\x02\x04" c
#define USER(c) "\xb4\x01" c
#define SUBKEY(c) "\xb8\x02\x04" c
#define SIG(c) "\x88\x03\x04\x13" c
#define REVOCATION "\x88\x02\x04\x20"
#define TRUST "\xb0\x01t"
#define WHOLE_KEY KEY("A") USER("u") SIG("1") SUBKEY("s") SIG("2")
#define BEGIN "-----BEGIN PGP PUBLIC KEY BLOCK-----"
#define END "-----END PGP PUBLIC KEY BLOCK-----"

static const struct merge {
	const char *name;
	struct slice given, first_key;
} merges[] = {
	{ "a copy adds nothing", LITERAL(WHOLE_KEY KEY("B") WHOLE_KEY),
	    LITERAL(WHOLE_KEY) },
	{ "nor does one in the new framing",
	    LITERAL(KEY("A") "\xc6\x02\x04"
			     "A"),
	    LITERAL(KEY("A")) },
	{ "a revoked copy", LITERAL(WHOLE_KEY KEY("A") REVOCATION USER("u")),
	    LITERAL(KEY("A") REVOCATION USER("u") SIG("1") SUBKEY("s")
		    SIG("2")) },
	{ "a revocation alone, after another key",
	    LITERAL(KEY("A") USER("u") KEY("B") USER("v") REVOCATION),
	    LITERAL(KEY("A") REVOCATION USER("u")) },
	{ "a revocation before its key", LITERAL(REVOCATION KEY("A")),
	    LITERAL(KEY("A") REVOCATION) },
	{ "new signatures go to their own parts",
	    LITERAL(WHOLE_KEY KEY("A") USER("v") SUBKEY("s") SIG("3")),
	    LITERAL(KEY("A") USER("u") SIG("1") USER("v") SUBKEY("s") SIG("2")
		    SIG("3")) },
	{ "trust packets are dropped", LITERAL(KEY("A") TRUST USER("u") TRUST),
	    LITERAL(KEY("A") USER("u")) },
	{ "a keybox, with packets after it",
	    LITERAL("\0\0\0\x14\x02\1\0\0\0\0\0\x10\0\0\0\x04" KEY("A") KEY("A")
		    REVOCATION),
	    LITERAL(KEY("A") REVOCATION) },
};

/* The result is the same after the ring is saved and read again. */
static void
merges_copies(void **state)
{
	const struct merge *r = *state;
	struct buf data = { 0 }, key = { 0 };
	struct error err;

	buf_add(&data, r->given);
	for (int pass = 0; pass < 2; pass++) {
		struct keyring ring = { 0 };

		assert_ok(keyring_add(&ring, buf_slice(&data), &err), &err);
		data.len = key.len = 0;
		keyring_format_key(&key, &ring, ring.keys.parts);
		assert_slices(buf_slice(&key), r->first_key);
		keyring_format(&data, &ring);
		keyring_free(&ring);
	}
	buf_free(&data);
	buf_free(&key);
}

static const struct text {
	const char *name, *text, *fault;
} texts[] = {
	{ "plain", BEGIN "\n\nmAIEQQ==\n=sum0\n" END "\n", NULL },
	{ "prose, headers, a BOM and CRLF",
	    "\xef\xbb\xbf" BEGIN
	    "\r\nVersion: 2.6\r\nComment: a\r\n\r\nmAIE\r\nQQ==\r\n" END
	    "\r\nprose",
	    NULL },
	{ "no block", "prose\n", "no line -----BEGIN" },
	{ "cut short", "\n\n" BEGIN "\n\nmAIEQQ==\n",
	    "line 3: the armour is damaged" },
	{ "half a packet", BEGIN "\n\nmAIE\n" END,
	    "line 1: it has text or damage" },
	{ "a secret key", BEGIN "\n\nlAIEQQ==\n" END, "secret key" },
	{ "a revocation that is not yet meant", ":" BEGIN "\n\niAIEIA==\n" END,
	    "delete the colon" },
};

static void
reads_armour(void **state)
{
	const struct text *r = *state;
	struct keyring ring = { 0 };
	struct error err;
	const int result = keyring_add_armoured(&ring, slice_of(r->text), &err);

	assert_false(keyring_is_binary(slice_of(r->text)));
	if (r->fault != NULL) {
		assert_fails(result, &err, ERROR_DATA, r->fault);
	} else {
		assert_ok(result, &err);
		assert_slices(ring.keys.parts->packet.whole, S(KEY("A")));
	}
	keyring_free(&ring);
}

static void
knows_a_pgp2_key_by_its_modulus(void **state)
{
	struct keyring ring = { 0 };
	struct error err;

	(void)state;
	assert_ok(keyring_add(&ring,
		      S("\x98\x13\3time\0\0\1\0\x48\xff\1\2\3\4\5\6\7\xab"),
		      &err),
	    &err);
	assert_true(key_has_pgp2_id(ring.keys.parts, S("01020304050607AB")));
	assert_false(key_has_pgp2_id(ring.keys.parts, S("01020304050607AC")));
	assert_false(key_has_pgp2_id(ring.keys.parts, S("")));
	keyring_free(&ring);
}

int
main(void)
{
	ADD_ROWS(merges_copies, merges);
	ADD_ROWS(reads_armour, texts);
	ADD_TEST(knows_a_pgp2_key_by_its_modulus);
	return run_added_tests();
}
