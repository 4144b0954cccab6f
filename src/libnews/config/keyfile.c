/* keyfile.c - files of public keys. */
#include "news/config/keyfile.h"

#include <stdlib.h>
#include <unistd.h>

#include "news/base/child.h"
#include "news/base/draft.h"
#include "news/base/stream.h"

/* Columns of a listing, as doc/DETAILS in GnuPG numbers them. */
enum {
	COLUMN_TYPE = 1,
	COLUMN_VALIDITY = 2,
	COLUMN_TEXT = 10,
	COLUMN_ABILITIES = 12
};

char *
keyfile_path(const struct site *site)
{
	return dir_path(&site->ctl, site->conf.keyring);
}

static int
merge(struct keyring *ring, struct slice data, bool may_be_text,
    struct error *err)
{
	if (data.len > KEYRING_MAX)
		return error_set(err, ERROR_DATA, "it is larger than %zu MB",
		    KEYRING_MAX / MIB);
	if (keyring_is_binary(data))
		return keyring_add(ring, data, err);
	if (may_be_text)
		return keyring_add_armoured(ring, data, err);
	return error_set(err, ERROR_DATA,
	    "it is %s; make it with `newscontrol -k' or `gpg --dearmor'",
	    data.len == 0 ? "empty" : "text");
}

static int
read_keys(struct keyring *ring, const char *path, bool may_be_text,
    struct error *err)
{
	char input[] = "stdin";
	struct file f = { STDIN_FILENO, input };
	struct stream s;
	int result;

	if (path != NULL && file_open(&f, NULL, path, O_RDONLY, err) == -1)
		return -1;
	stream_from_pipe(&s, &f);
	if ((result = stream_fill(&s, KEYRING_MAX + 1, err)) == 0 &&
	    merge(ring, stream_view(&s), may_be_text, err) == -1)
		result = error_wrap(err, "%s", f.path);
	stream_free(&s);
	if (path != NULL)
		file_drop(&f);
	return result;
}

int
keyfile_read(struct keyring *ring, const char *path, struct error *err)
{
	return read_keys(ring, path, true, err);
}

int
keyfile_load(struct keyring *ring, const struct site *site, struct error *err)
{
	char *path = keyfile_path(site);
	const int result = read_keys(ring, path, false, err);

	if (result == -1)
		err->kind = ERROR_SYSTEM;
	free(path);
	return result;
}

int
keyfile_save(const struct site *site, struct slice data, struct error *err)
{
	char *path = keyfile_path(site), *slash = strrchr(path, '/');
	struct dir d = { 0 };
	int result;

	*slash = '\0';
	if ((result = dir_open(&d, NULL, slash == path ? "/" : path, err)) == 0)
		result = file_replace(&d, slash + 1, data, err);
	dir_close(&d);
	free(path);
	return result;
}

int
keyfile_check(const struct site *site, const char *user, struct error *err)
{
	struct keyring ring = { 0 };
	const int result = keyfile_load(&ring, site, err);

	keyring_free(&ring);
	return result == 0 ? 0 :
			     error_wrap(err, "the keyring that %s needs", user);
}

int
keyfile_list(struct buf *b, const struct site *site, const char *path,
    bool pgp2, struct error *err)
{
	const char *const argv[] = { GPG_ARGUMENTS(pgp2 ? "gpg1" : "gpg",
					 site->ctl.path, path),
		"--with-colons", "--fixed-list-mode", "--with-fingerprint",
		"--list-keys", NULL };
	const struct command command = { .argv = argv,
		.path = site->conf.path,
		.timeout = site->conf.timeout };

	return child_run(&command, b, err);
}

static struct slice
column(struct slice line, unsigned number)
{
	while (--number > 0)
		(void)slice_cut(&line, ':');
	return slice_cut(&line, ':');
}

static const char *
fault_of(struct slice line)
{
	const struct slice validity = column(line, COLUMN_VALIDITY);

	if (slice_is(validity, "r"))
		return "it is revoked";
	if (slice_is(validity, "e"))
		return "it has expired";
	if (slice_is(validity, "i"))
		return "GnuPG finds it invalid";
	return slice_has(column(line, COLUMN_ABILITIES), 'S') ?
	    NULL :
	    "it cannot sign";
}

bool
listed_key_next(struct slice *rest, struct listed_key *key)
{
	bool found = false;

	*key = (struct listed_key){ 0 };
	while (rest->len > 0 && !(found && slice_starts(*rest, "pub:"))) {
		const struct slice line = slice_cut(rest, '\n');
		const struct slice type = column(line, COLUMN_TYPE);

		if (slice_is(type, "pub")) {
			found = true;
			key->fault = fault_of(line);
		} else if (slice_is(type, "fpr") && key->fingerprint.len == 0) {
			key->fingerprint = column(line, COLUMN_TEXT);
		} else if (slice_is(type, "uid") && key->user.len == 0) {
			key->user = column(line, COLUMN_TEXT);
		}
	}
	return found;
}
