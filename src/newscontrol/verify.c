/* verify.c - checking a signature with gpgv(1), or for PGP 2 with gpg1(1). */
#include "verify.h"

#include <stdlib.h>

#include "news/base/child.h"
#include "news/config/keyfile.h"

/* gpgv takes only one of its two inputs on stdin. */
#define PACKET_FILE QUEUE_CONTROL ".sig"

struct inputs {
	struct keyring ring;
	char *keys, *packet; /* paths */
	struct file text;
};

int
write_scratch(const char *path, struct slice data, struct error *err)
{
	struct file f;

	if (file_open(&f, NULL, path, O_WRONLY | O_CREAT | O_TRUNC, err) == -1)
		return -1;
	return file_close(&f, file_write(&f, data, err), err);
}

/* Each program is shown only the keys that are its business. */
static int
write_keys(const struct inputs *in, bool pgp2, struct error *err)
{
	struct buf keys = { 0 };
	int result;

	for (const struct keypart *k = in->ring.keys.parts; k != NULL;
	     k = k->next)
		if (key_is_pgp2(k) == pgp2)
			keyring_format_key(&keys, &in->ring, k);
	result = write_scratch(in->keys, buf_slice(&keys), err);
	buf_free(&keys);
	return result;
}

static int
read_status(struct child *checker, struct buf *status, struct error *err)
{
	ssize_t n;

	status->len = 0;
	while ((n = child_read(checker, buf_reserve(status, KIB), KIB, err)) >
	    0)
		status->len += (size_t)n;
	if (n == -1)
		child_kill(checker);
	return n == -1 ? -1 : 0;
}

static int
check(const struct site *site, const struct inputs *in, bool pgp2,
    struct proof *proof, struct error *err)
{
	const char *const gpgv[] = { "gpgv", "--homedir", site->ctl.path,
		"--status-fd", "1", "--keyring", in->keys, in->packet, "-",
		NULL };
	const char *const gpg1[] = { GPG_ARGUMENTS("gpg1", site->ctl.path,
					 in->keys),
		"--status-fd", "1", "--verify", in->packet, "-", NULL };
	const struct command command = { .argv = pgp2 ? gpg1 : gpgv,
		.path = site->conf.path,
		.timeout = site->conf.timeout,
		.in = &in->text,
		.pipe_out = true };
	struct child checker;

	if (write_keys(in, pgp2, err) == -1 ||
	    file_seek(&in->text, 0, err) == -1 ||
	    child_start(&checker, &command, err) == -1 ||
	    read_status(&checker, &proof->status, err) == -1)
		return -1;
	/* 1 and 2 are its verdicts on a signature; the rest are our trouble. */
	if (child_wait(&checker, err) == -1 && checker.exit_code != 1 &&
	    checker.exit_code != 2)
		return -1;
	if (signer_parse(&proof->signer, buf_slice(&proof->status),
		&proof->fault) == -1)
		return 0;
	if (checker.exit_code == 0)
		proof->state = PROOF_GOOD;
	else
		proof->fault = *err;
	return 0;
}

static bool
has_pgp2_key(const struct keyring *ring, struct slice id)
{
	for (const struct keypart *k = ring->keys.parts; k != NULL; k = k->next)
		if (key_has_pgp2_id(k, id))
			return true;
	return false;
}

static int
check_either_way(const struct site *site, const struct pgpsig *sig,
    struct inputs *in, struct proof *proof, struct error *err)
{
	if (keyfile_load(&in->ring, site, err) == -1)
		return error_wrap(err, "the keyring");
	if (write_scratch(in->packet, buf_slice(&sig->packet), err) == -1 ||
	    file_scratch(&in->text, &site->arts, true, err) == -1 ||
	    file_write(&in->text, buf_slice(&sig->text), err) == -1 ||
	    check(site, in, false, proof, err) == -1)
		return -1;
	if (!has_pgp2_key(&in->ring, proof->signer.unchecked))
		return 0;
	if (site->conf.pgp2)
		return check(site, in, true, proof, err);
	error_set(&proof->fault, ERROR_DATA,
	    "the signing key is a PGP 2 key, and news.conf lacks `pgp2 yes'");
	return 0;
}

int
verify(const struct site *site, const struct pgpsig *sig, struct proof *proof,
    struct error *err)
{
	struct inputs in = { .keys = dir_path(&site->arts, KEYS_FILE),
		.packet = dir_path(&site->arts, PACKET_FILE) };
	struct error ignored; /* the next check overwrites the files */
	int result;

	proof->state = PROOF_BAD;
	result = check_either_way(site, sig, &in, proof, err);
	(void)dir_remove(NULL, in.keys, &ignored);
	(void)dir_remove(NULL, in.packet, &ignored);
	keyring_free(&in.ring);
	free(in.keys);
	free(in.packet);
	file_drop(&in.text);
	return result;
}
