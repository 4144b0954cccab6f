/*
 * idset.h - the Message-IDs of history, in core, for the audit alone.
 *
 * An audit can neither trust the index nor mend it.  This keeps only where each
 * line is and part of its hash, and reads the line to be sure of a match.
 */
#ifndef IDSET_H
#define IDSET_H

#include <stddef.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/table.h"
#include "news/format/histline.h"
#include "news/site/site.h"

struct idset {
	struct file history;
	struct hash_key key;
	uint64_t *slots;
	size_t room;
	struct buf line;
};

/* Make room for a history of this many lines.  Free s even after a failure. */
int idset_open(struct idset *s, const struct site *site, size_t lines,
    struct error *err);
/* Returns 1, with *h good until the next call; 0 if id is not there; or -1. */
int idset_find(struct idset *s, struct slice id, struct histline *h,
    struct error *err);
/* Add the line at an offset, unless id is there.  Returns as idset_find(). */
int idset_add(struct idset *s, struct slice id, uint64_t offset,
    struct error *err);
void idset_free(struct idset *s);

#endif
