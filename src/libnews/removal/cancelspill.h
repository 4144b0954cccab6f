/*
 * cancelspill.h - the waiting cancels for which NEWSCTL/cancels has no room.
 *
 * Until its target comes, nothing tells an author's cancel from a stranger's,
 * so whichever were dropped, a flood could make it the author's.  They go to
 * history instead, where the index finds them and no run has to read them all.
 */
#ifndef CANCELSPILL_H
#define CANCELSPILL_H

#include <stdbool.h>
#include <stdint.h>

#include "cancelline.h"
#include "news/history/index.h"

/* Durably put these lines (cancelline.h) in history.  Update the index first.
 */
int spill_add(struct turn *turn, struct index *index, struct slice lines,
    int64_t now, struct error *err);
/*
 * Does one name this ID and, unless locks is NULL, open them?  Returns 1, 0 or
 * -1.  It needs no lock.
 */
int spill_find(const struct site *site, struct index *index, struct slice id,
    const struct slice *locks, struct error *err);

#endif
