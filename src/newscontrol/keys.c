/*
 * keys.c - loading keys into the site's keyring, and saying which are usable.
 */
#include "keys.h"

#include <stdlib.h>

#include "news/cli/program.h"
#include "news/config/keyfile.h"
#include "verify.h"

struct listing {
	const struct site *site;
	char *path; /* of KEYS_FILE */
	bool has_gpg1;
	struct buf keys, text;
	size_t count, usable;
};

/* Put what GnuPG says of l->keys in l->text. */
static int
ask_gnupg(struct listing *l, bool pgp2, struct error *err)
{
	l->text.len = 0;
	if (write_scratch(l->path, buf_slice(&l->keys), err) == -1)
		return -1;
	return keyfile_list(&l->text, l->site, l->path, pgp2, err);
}

/* Print a line for a key.  Returns false if GnuPG cannot read it. */
static bool
describe(struct listing *l, const struct keyring *ring,
    const struct keypart *key)
{
	const bool pgp2 = key_is_pgp2(key);
	struct listed_key listed = { 0 };
	struct error ignored; /* GnuPG has been seen to work on no keys */
	struct slice rest = { 0 };
	bool readable = true;

	l->keys.len = 0;
	keyring_format_key(&l->keys, ring, key);
	if (pgp2 && !l->has_gpg1) {
		listed.fault = "it is a PGP 2 key, and gpg1 is not installed";
	} else {
		if (ask_gnupg(l, pgp2, &ignored) == 0)
			rest = buf_slice(&l->text);
		if (!(readable = listed_key_next(&rest, &listed)))
			listed.fault = "GnuPG cannot read it";
	}
	if (listed.fault == NULL && pgp2 && !l->site->conf.pgp2)
		listed.fault =
		    "it is a PGP 2 key, and news.conf lacks `pgp2 yes'";
	program_print("%-8s %-40.*s %.*s%s%s",
	    listed.fault == NULL ? "usable" : "unusable",
	    SLICE_ARGS(listed.fingerprint.len > 0 ? listed.fingerprint :
						    slice_of("-")),
	    SLICE_ARGS(listed.user.len > 0 ? listed.user : key_user(key)),
	    listed.fault == NULL ? "" : ": ",
	    listed.fault == NULL ? "" : listed.fault);
	l->count++;
	l->usable += listed.fault == NULL;
	return readable;
}

/*
 * Describe the keys of ring that are in `given'; all, if that is NULL or has a
 * revocation.  A new key that GnuPG cannot read is dropped, since it could stop
 * gpgv before the keys that follow it.  The first `old' keys are not new.
 */
static int
describe_all(const struct site *site, struct keyring *ring, size_t old,
    struct keyring *given, struct error *err)
{
	struct listing l = { .site = site,
		.path = dir_path(&site->arts, KEYS_FILE) };
	struct keypart **at = &ring->keys.parts;
	struct error ignored;
	const int result = ask_gnupg(&l, false, err);

	l.has_gpg1 = ask_gnupg(&l, true, &ignored) == 0;
	for (size_t i = 0; result == 0 && *at != NULL; i++) {
		const bool wanted = given == NULL ||
		    given->revocation_count > 0 ||
		    keyring_find(given, *at) != NULL;

		if (wanted && !describe(&l, ring, *at) && i >= old)
			*at = (*at)->next;
		else
			at = &(*at)->next;
	}
	if (result == 0)
		program_print("%zu key%s, %zu usable", l.count, plural(l.count),
		    l.usable);
	(void)dir_remove(NULL, l.path, &ignored);
	free(l.path);
	buf_free(&l.keys);
	buf_free(&l.text);
	return result;
}

static int
save(const struct site *site, const struct keyring *ring, struct error *err)
{
	struct buf data = { 0 };
	int result;

	keyring_format(&data, ring);
	if (data.len > KEYRING_MAX)
		result = error_set(err, ERROR_DATA,
		    "the keyring would be larger than %zu MB",
		    KEYRING_MAX / MIB);
	else if (data.len == 0)
		result = error_set(err, ERROR_DATA, "there is no key to load");
	else
		result = keyfile_save(site, buf_slice(&data), err);
	buf_free(&data);
	return result;
}

static int
merge(const struct site *site, struct keyring *given, struct error *err)
{
	struct keyring ring = { 0 };
	struct buf data = { 0 };
	char *path = keyfile_path(site);
	uint64_t size;
	size_t old = 0;
	int result = dir_size(NULL, path, &size, err);

	if (result == 0 && size > 0)
		result = keyfile_read(&ring, path, err);
	for (const struct keypart *k = ring.keys.parts; k != NULL; k = k->next)
		old++;
	keyring_format(&data, given);
	if (result == -1 || keyring_add(&ring, buf_slice(&data), err) == -1 ||
	    describe_all(site, &ring, old, given, err) == -1 ||
	    save(site, &ring, err) == -1)
		result = -1;
	keyring_free(&ring);
	buf_free(&data);
	free(path);
	return result;
}

int
keys_load(const struct site *site, char *const *paths, struct error *err)
{
	struct keyring given = { 0 };
	struct queue q;
	int result = *paths == NULL ? keyfile_read(&given, NULL, err) : 0;

	for (; *paths != NULL && result == 0; paths++)
		result = keyfile_read(&given,
		    strcmp(*paths, "-") == 0 ? NULL : *paths, err);
	if (result == 0) {
		if ((result = queue_open(&q, site, QUEUE_CONTROL, true, err)) ==
		    0)
			result = merge(site, &given, err);
		result = queue_close(&q, result, err);
	}
	keyring_free(&given);
	return result;
}

int
keys_list(const struct site *site, struct error *err)
{
	struct keyring ring = { 0 };
	struct queue q;
	int result = queue_open(&q, site, QUEUE_CONTROL, true, err);

	if (result == 0 && (result = keyfile_load(&ring, site, err)) == 0)
		result = describe_all(site, &ring, SIZE_MAX, NULL, err);
	keyring_free(&ring);
	return queue_close(&q, result, err);
}
