/*
 * history.h - the history file: a line (histline.h) for each Message-ID seen.
 *
 * This text is the truth; index.h finds lines in it, and newhistory.h replaces
 * it. Commits append to it and may be undone, so only what lay within its
 * length during a turn is settled.  While LOCKexpire is held, settled lines
 * stay put.
 */
#ifndef NEWS_HISTORY_H
#define NEWS_HISTORY_H

#include <stddef.h>
#include <stdint.h>

#include "news/base/barrier.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/format/histline.h"
#include "news/site/lock.h"
#include "news/site/site.h"

#define HISTORY_FILE "history"
/* What is added to a line that a crash left without its end. */
#define HISTORY_TORN "\ttorn\n"

/* 0 if there is no file. */
int history_length(const struct site *site, uint64_t *length,
    struct error *err);

/* A line as it stands, with its newline; it may be garbled. */
typedef int history_visit(void *context, struct slice line, uint64_t offset,
    struct error *err);
/* Visit the lines between two offsets, until a visit fails or a stop signal. */
int history_each(const struct site *site, uint64_t from, uint64_t to,
    history_visit *visit, void *context, struct error *err);

/* For commits.  An unfinished last line is first ended so that it reads as
 * garbled. */
int history_append(const struct turn *turn, struct slice lines,
    struct barrier *barrier, struct error *err);

/*
 * Durably strike out the links, or replaced lines, that start at these
 * offsets, which this sorts.  The links' files must be durably gone.  Needs no
 * free space.
 */
int history_strike(const struct expire_lock *lock, uint64_t *offsets,
    size_t count, enum link_state state, struct error *err);
/* For undoing: restore a line that a commit meant to replace. */
int history_restore_line(const struct turn *turn, uint64_t offset,
    struct barrier *barrier, struct error *err);
/* Make durable what a killed run struck out but did not sync. */
int history_sync(const struct expire_lock *lock, struct error *err);

/*
 * The reach: IDs have been dropped of articles dated up to this time, so none
 * so old may be taken.  INT64_MIN if no ID was ever dropped.
 */
int history_reach(const struct site *site, int64_t *reach, struct error *err);
/* Durably move it forward, before dropping IDs. */
int history_advance_reach(const struct expire_lock *lock, int64_t reach,
    struct error *err);

#endif
