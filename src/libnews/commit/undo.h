/*
 * undo.h - carrying out the journal's notes.  For commit/ alone.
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
#include "news/commit/journal.h"
#include "news/groups/active.h"
#include "news/store/store.h"

struct undo {
	const struct turn *turn;
	struct store *store;
	struct active *active;
	struct barrier *barrier;
};

/* Finish it even after a failure. */
int undo_begin(struct undo *u, const struct turn *turn, struct error *err);
/* context is the struct undo. */
note_visit undo_note;
/* Make it all durable, and free u.  result is as for file_close(). */
int undo_finish(struct undo *u, int result, struct error *err);

#endif
