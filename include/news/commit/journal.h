/*
 * journal.h - what to undo if a commit does not finish.
 *
 * A commit notes what it is about to do, syncs the notes, does it, and once
 * that is durable retires the journal.  The file is overwritten in place, so
 * undoing and retiring need no free space.
 */
#ifndef NEWS_JOURNAL_H
#define NEWS_JOURNAL_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/site/lock.h"
#include "news/site/site.h"

/* Zeroed, it has no notes and has written nothing. */
struct journal {
	struct file file;
	uint64_t serial;  /* tells this commit from any other */
	uint64_t length;  /* written so far */
	struct buf notes; /* a store may add lines of its own */
};

/* These numbers are free, and about to be used. */
void journal_note_links(struct journal *j, struct slice group, uint32_t first,
    uint32_t last);
/* This file, relative to NEWSARTS, is about to be appended to. */
void journal_note_length(struct journal *j, const char *name, uint64_t length);
void journal_note_history(struct journal *j, uint64_t length);
/* The line of history at this offset is about to be marked as replaced. */
void journal_note_replaced(struct journal *j, uint64_t offset);

/* Make the notes so far durable. */
int journal_sync(struct journal *j, const struct turn *turn, struct error *err);
/* The commit point: once this returns, the work will not be undone. */
int journal_retire(struct journal *j, struct error *err);
void journal_free(struct journal *j);

/* Undo the commit that was left behind, if one was; its numbers stay spent. */
int journal_recover(const struct turn *turn, struct error *err);
/* Is there such a commit?  Changes nothing.  Returns 1, 0 or -1. */
int journal_pending(const struct site *site, struct error *err);

/*
 * Set this before renaming or emptying a file that commits append to, and clear
 * it once that is durable.  Were we killed between, the next commit would note
 * the new file's length; a power cut could then bring the old file back, to be
 * cut to that length.  So whoever finds it set syncs first.  That also serves a
 * removal which a later run would find done, and so not know to sync.
 */
int journal_set_renaming(const struct turn *turn, bool renaming,
    struct error *err);

/* Looking on, with no lock. */

enum note_kind {
	JOURNAL_LINKS,
	JOURNAL_LENGTH,
	JOURNAL_HISTORY,
	JOURNAL_REPLACED,
	JOURNAL_OTHER /* the store's */
};

struct note {
	enum note_kind kind;
	struct slice name; /* of the group or file; or all of another note */
	uint32_t first, last;
	uint64_t length; /* or offset */
};

typedef int note_visit(void *context, const struct note *note,
    struct error *err);

/* Zeroed, it has seen nothing.  Drop the file when done. */
struct journal_watch {
	struct file file;
	uint64_t serial; /* of the last commit begun */
	bool live;	 /* that commit is not finished, and may be undone */
	uint64_t offset; /* of the first record that has not been visited */
	bool unsynced;	 /* it is finished, but the disk may not know yet */
};

/* See how the journal stands now.  Returns 1 if that has changed, 0 or -1. */
int journal_look(struct journal_watch *w, const struct site *site,
    struct error *err);
/* Make sure that no power cut can undo a commit that was seen as finished. */
int journal_confirm(struct journal_watch *w, struct error *err);
/* Visit the notes that a live commit has made since the last call. */
int journal_new_notes(struct journal_watch *w, note_visit *visit, void *context,
    struct error *err);

#endif
