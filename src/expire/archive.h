/* archive.h - copying articles out of the store before they expire. */
#ifndef ARCHIVE_H
#define ARCHIVE_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/removal/removal.h"
#include "news/store/store.h"
#include "rules.h"

/*
 * Durably archive the due links of one of the rules.  Those that cannot be are
 * spared and added to *held, and the first error is returned.
 */
int archive_due(struct store *store, const struct rules *rules,
    const struct rule *rule, struct removal *due, uint64_t *held,
    struct error *err);

#endif
