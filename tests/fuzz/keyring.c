/* Files of keys, armoured or not. */
#include "news/format/keyring.h"

#include "fuzz.h"

/* What is saved can be read, and is saved the same way again. */
static void
check_saving(struct keyring *ring)
{
	struct buf first = { 0 }, second = { 0 };
	struct keyring again = { 0 };
	struct error err;

	keyring_format(&first, ring);
	REQUIRE(keyring_add(&again, buf_slice(&first), &err) == 0);
	keyring_format(&second, &again);
	REQUIRE(slice_equal(buf_slice(&first), buf_slice(&second)));
	for (const struct keypart *k = ring->keys.parts; k != NULL;
	     k = k->next) {
		REQUIRE(keyring_find(&again, k) != NULL);
		REQUIRE(!key_has_pgp2_id(k, slice_of("0123456789ABCDEF")) ||
		    key_is_pgp2(k));
	}
	keyring_free(&again);
	buf_free(&first);
	buf_free(&second);
}

static void
fuzz(struct slice data)
{
	struct keyring ring = { 0 };
	struct error err;

	if ((keyring_is_binary(data) ?
		    keyring_add :
		    keyring_add_armoured)(&ring, data, &err) == -1)
		REQUIRE(err.kind == ERROR_DATA);
	else
		check_saving(&ring);
	keyring_free(&ring);
}

FUZZ_TARGET(
    "\x98\x02\x04K\xb4\x01u\x88\x03\x04\x13s\xb8\x02\x04k\x88\x02\x04\x20",
    "-----BEGIN PGP PUBLIC KEY BLOCK-----\nVersion: 2\n\nmAIEQQ==\n=abcd\n"
    "-----END PGP PUBLIC KEY BLOCK-----\n")
