/*
 * keyfile.h - files of public keys: the site's keyring, and those brought to
 * it.
 */
#ifndef NEWS_KEYFILE_H
#define NEWS_KEYFILE_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/format/keyring.h"
#include "news/site/site.h"

/* The path of the site's keyring.  The caller frees it. */
char *keyfile_path(const struct site *site);
/*
 * Merge in the site's keyring.  One that is missing, empty or damaged is local
 * trouble: taken as it stood, it would make good messages fail or bad ones
 * pass.
 */
int keyfile_load(struct keyring *ring, const struct site *site,
    struct error *err);
/* Durably replace it. */
int keyfile_save(const struct site *site, struct slice data, struct error *err);
/* Can it be loaded?  user is the settings file that needs it. */
int keyfile_check(const struct site *site, const char *user, struct error *err);
/* Merge in any file of keys, armoured or not; NULL is stdin. */
int keyfile_read(struct keyring *ring, const char *path, struct error *err);

/*
 * Start the arguments of gpg or gpg1 so that it uses that file of keys alone,
 * and writes nothing.
 */
#define GPG_ARGUMENTS(program, home, keys)                                     \
	program, "--homedir", home, "--no-options", "--batch", "--lock-never", \
	    "--no-default-keyring", "--keyring", keys, "--trust-model",        \
	    "always", "--allow-weak-digest-algos",                             \
	    "--allow-non-selfsigned-uid"

/*
 * Add GnuPG's listing of a file of keys, --with-colons, to b.  path is
 * absolute. PGP 2 keys are listed only if pgp2 is set, and that needs gpg1.
 */
int keyfile_list(struct buf *b, const struct site *site, const char *path,
    bool pgp2, struct error *err);

struct listed_key {
	struct slice fingerprint;
	struct slice user; /* the primary user ID */
	const char *fault; /* why no signature of its can count; or NULL */
};

/* Take the next key from a listing; false when none is left. */
bool listed_key_next(struct slice *rest, struct listed_key *key);

#endif
