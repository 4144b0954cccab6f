/*
 * redo.h - carrying out a redo record's notes.  For commit/ alone.
 *
 * Each step can be done twice, so one function serves the commit that wrote the
 * record and whoever replays it after a crash.
 */
#ifndef REDO_H
#define REDO_H

#include "news/base/barrier.h"
#include "news/groups/active.h"
#include "targets.h"

/* Add a note that appends lines to the file that `to' names, with its offset.
 */
int redo_note_lines(struct buf *record, struct targets *targets, struct note to,
    struct slice lines, struct error *err);

/* Write every byte, and sync none.  Marks are changed only in core. */
int redo_apply(struct slice notes, struct targets *targets,
    struct active *active, struct error *err);
/* Note in a barrier what that writes. */
void redo_note_changes(struct slice notes, const struct site *site,
    struct barrier *barrier);
/* Do the files have all that the notes say?  Returns 1, 0 or -1. */
int redo_is_applied(struct slice notes, struct targets *targets,
    const struct active *active, struct error *err);

#endif
