/*
 * expiry.h - one run of expiry.
 *
 * scan.h reads history, with no lock but LOCKexpire, and gathers the links that
 * are due.  For each round of them, spare.h lets off those that a feed still
 * needs, archive.h copies those that a rule says to, and removal.h does the
 * rest.  Afterwards compacthistory.h rewrites history, if that has become worth
 * it.
 */
#ifndef EXPIRY_H
#define EXPIRY_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/site/lock.h"
#include "rules.h"

struct expiry_options {
	int64_t now; /* perhaps only pretended */
	bool dry_run, verbose, must_compact;
};

/*
 * Trouble that leaves the rest to be done is reported here, and its exit code
 * put in *status.
 */
int expiry_run(const struct expire_lock *lock, struct rules *rules,
    struct expiry_options options, int *status, struct error *err);

#endif
