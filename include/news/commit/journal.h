/*
 * journal.h - what to undo if a commit does not finish.
 *
 * A commit notes what it is about to do, syncs the notes, does it, and once
 * that is durable retires the journal.  The file is overwritten in place, so
 * undoing and retiring need no free space.  All of this happens within a turn.
 */
#ifndef NEWS_JOURNAL_H
#define NEWS_JOURNAL_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/site/site.h"

/* Zeroed, it has no notes and has written nothing. */
struct journal {
	struct file file;
	uint64_t serial; /* tells this commit from any other */
	uint64_t length; /* written so far */
	struct buf notes;
};

/* These numbers are free, and about to be used. */
void journal_note_links(struct journal *j, struct slice group, uint32_t first,
    uint32_t last);
/* This file, relative to NEWSARTS, is about to be appended to. */
void journal_note_length(struct journal *j, const char *name, uint64_t length);
void journal_note_history(struct journal *j, uint64_t length);

/* Make the notes so far durable. */
int journal_sync(struct journal *j, const struct site *site, struct error *err);
/* The commit point: once this returns, the work will not be undone. */
int journal_retire(struct journal *j, struct error *err);
void journal_free(struct journal *j);

/*
 * Undo the commit that was left behind, if one was; its numbers stay spent.
 * Sets *serial to that of the last commit begun.
 */
int journal_recover(const struct site *site, uint64_t *serial,
    struct error *err);
/* Is there such a commit?  Changes nothing.  Returns 1, 0 or -1. */
int journal_pending(const struct site *site, struct error *err);

/*
 * Set this before renaming or emptying a file that commits append to, and clear
 * it once that is durable.  Were we killed between, the next commit would note
 * the new file's length; a power cut could then bring the old file back, to be
 * cut to that length.  So whoever finds it set syncs first.
 */
int journal_set_renaming(const struct site *site, bool renaming,
    struct error *err);

#endif
