/* verify.c - checking a signature with gpgv(1). */
#include <stdlib.h>

#include "news/base/child.h"
#include "news/feed/queue.h"
#include "newscontrol.h"

/*
 * gpgv takes only one of its two inputs on stdin.  The queue's lock guards it.
 */
#define PACKET_FILE QUEUE_CONTROL ".sig"

struct inputs {
	char *keyring, *packet; /* paths */
	struct file text;
};

static int
write_inputs(const struct site *site, const struct pgpsig *sig,
    struct inputs *in, struct error *err)
{
	struct file f;

	if ((in->keyring = controlperm_keyring(site, err)) == NULL)
		return -1;
	in->packet = dir_path(&site->arts, PACKET_FILE);
	if (file_open(&f, NULL, in->packet, O_WRONLY | O_CREAT | O_TRUNC,
		err) == -1 ||
	    file_close(&f, file_write(&f, buf_slice(&sig->packet), err), err) ==
		-1 ||
	    file_scratch(&in->text, &site->arts, true, err) == -1 ||
	    file_write(&in->text, buf_slice(&sig->text), err) == -1)
		return -1;
	return file_seek(&in->text, 0, err);
}

static int
read_status(struct child *gpgv, struct buf *status, struct error *err)
{
	ssize_t n;

	while ((n = child_read(gpgv, buf_reserve(status, KIB), KIB, err)) > 0)
		status->len += (size_t)n;
	if (n == -1)
		child_kill(gpgv);
	return n == -1 ? -1 : 0;
}

static int
run_gpgv(const struct site *site, const struct inputs *in, struct proof *proof,
    struct error *err)
{
	const char *const argv[] = { "gpgv", "--homedir", site->ctl.path,
		"--status-fd", "1", "--keyring", in->keyring, in->packet, "-",
		NULL };
	const struct command command = { .argv = argv,
		.path = site->conf.path,
		.timeout = site->conf.timeout,
		.in = &in->text,
		.pipe_out = true };
	struct child gpgv;

	if (child_start(&gpgv, &command, err) == -1 ||
	    read_status(&gpgv, &proof->status, err) == -1)
		return -1;
	/* 1 and 2 are its verdicts on a signature; the rest are our trouble. */
	if (child_wait(&gpgv, err) == -1 && gpgv.exit_code != 1 &&
	    gpgv.exit_code != 2)
		return -1;
	if (signer_parse(&proof->signer, buf_slice(&proof->status),
		&proof->fault) == -1)
		return 0;
	if (gpgv.exit_code == 0)
		proof->state = PROOF_GOOD;
	else
		proof->fault = *err;
	return 0;
}

int
verify(const struct site *site, const struct article *a, struct proof *proof,
    struct error *err)
{
	struct inputs in = { 0 };
	struct error ignored; /* the next check overwrites the file */
	struct pgpsig sig;
	int result = 0;

	proof->state = PROOF_BAD;
	if (pgpsig_parse(&sig, a, &proof->fault) == 0) {
		proof->date = sig.date;
		if ((result = write_inputs(site, &sig, &in, err)) == 0)
			result = run_gpgv(site, &in, proof, err);
		(void)dir_remove(&site->arts, PACKET_FILE, &ignored);
	}
	free(in.keyring);
	free(in.packet);
	file_drop(&in.text);
	pgpsig_free(&sig);
	return result;
}
