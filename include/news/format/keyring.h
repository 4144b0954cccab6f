/*
 * keyring.h - a set of OpenPGP public keys.
 *
 * gpgv believes the first copy of a key that it finds, and would miss a
 * revocation that was added to the file later.  So the copies are merged here
 * before it sees them.  Only the framing is read; all proof is left to GnuPG.
 */
#ifndef NEWS_KEYRING_H
#define NEWS_KEYRING_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/base/table.h"
#include "news/format/openpgp.h"

#define KEYRING_MAX (16 * MIB)
/*
 * A file of no keys.  It has a marker packet, since an empty one is a mishap.
 */
#define KEYRING_NO_KEYS "\xa8\x03PGP"

/* A key has signatures, user IDs and subkeys; the last two have signatures. */
struct keypart {
	struct packet packet;
	struct keypart *parts, *last, *next;
};

/* Zeroed, it is empty.  It copies what it is given. */
struct keyring {
	struct keypart keys;	    /* its parts are the keys */
	struct keypart revocations; /* those that came without their key */
	size_t revocation_count;
	struct table known;
	struct arena arena;
};

/* Merge in packets, or a keybox.  Errors are ERROR_DATA. */
int keyring_add(struct keyring *ring, struct slice data, struct error *err);
/* The same for each armoured block of a text; there must be one. */
int keyring_add_armoured(struct keyring *ring, struct slice text,
    struct error *err);
void keyring_free(struct keyring *ring);

/* Does data start as packets or a keybox do, and not as text? */
bool keyring_is_binary(struct slice data);
/* The ring's own copy of a key from another, or NULL. */
const struct keypart *keyring_find(struct keyring *ring,
    const struct keypart *key);
/* Add the ring to b in the form for keeping. */
void keyring_format(struct buf *b, const struct keyring *ring);
/*
 * Add one key to b for GnuPG, with every revocation that may be meant for it.
 */
void keyring_format_key(struct buf *b, const struct keyring *ring,
    const struct keypart *key);

/* Is it of the old form, which GnuPG 2 cannot read? */
bool key_is_pgp2(const struct keypart *key);
/* Has a PGP 2 key this ID, in 16 hexadecimal digits? */
bool key_has_pgp2_id(const struct keypart *key, struct slice id);
/* Its first user ID, unproved; or nothing. */
struct slice key_user(const struct keypart *key);

#endif
