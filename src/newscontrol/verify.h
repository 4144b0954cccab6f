/* verify.h - checking a signature against the site's keyring. */
#ifndef NEWSCONTROL_VERIFY_H
#define NEWSCONTROL_VERIFY_H

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/feed/queue.h"
#include "news/format/pgpsig.h"
#include "news/site/site.h"

/* GnuPG reads keys only from a named file.  The queue's lock guards it. */
#define KEYS_FILE QUEUE_CONTROL ".keys"

/* What came of checking a signature. */
struct proof {
	enum {
		PROOF_UNCHECKED,
		PROOF_GOOD,
		PROOF_BAD
	} state;
	struct error fault; /* if bad */
	struct signer signer;
	struct buf status; /* signer points into this */
};

/*
 * Fill in the proof.  Fails only for local trouble.  Call it outside a turn,
 * as the reader of QUEUE_CONTROL.
 */
int verify(const struct site *site, const struct pgpsig *sig,
    struct proof *proof, struct error *err);

/* Write a file for GnuPG to read.  It need not outlast a crash. */
int write_scratch(const char *path, struct slice data, struct error *err);

#endif
