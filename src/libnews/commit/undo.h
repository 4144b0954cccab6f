/*
 * undo.h - carrying out the journal's notes.  For journal.c alone.
 *
 * No step needs free space, and each can be done twice, so undoing survives a
 * full disk and a crash of its own.
 */
#ifndef UNDO_H
#define UNDO_H

#include <stdint.h>

#include "news/base/barrier.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/groups/active.h"
#include "news/site/site.h"

struct undo {
	const struct site *site;
	struct active *active;
	struct barrier *barrier;
};

int undo_begin(struct undo *u, const struct site *site, struct error *err);
int undo_links(struct undo *u, struct slice group, uint32_t first,
    uint32_t last, struct error *err);
int undo_append(struct undo *u, struct slice name, uint64_t length,
    struct error *err);
int undo_history(struct undo *u, uint64_t length, struct error *err);
/* Make it all durable, and free u.  result is as for file_close(). */
int undo_finish(struct undo *u, int result, struct error *err);

#endif
