/*
 * journal.h - what a crash must not leave half done.
 *
 * A large commit notes what it is about to do, syncs the notes, does it, and
 * once that is durable retires the journal.  Until then it can be undone.
 *
 * A small commit (committer.h) is one synced record that has its data too.  It
 * is then applied with no sync, and can be redone until a checkpoint has made
 * the files durable and retired the journal.
 *
 * The file is overwritten in place, so undoing and retiring need no free space.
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

#define JOURNAL_FILE "journal"

enum journal_state {
	JOURNAL_NONE = 0,	/* no header has been written */
	JOURNAL_UNDO = 'L',	/* the records are to be undone */
	JOURNAL_REDO = 'C',	/* they are committed, and to be redone */
	JOURNAL_RETIRING = 'R', /* neither, but the disk may not know yet */
	JOURNAL_IDLE = 'I',	/* the disk knows */
	JOURNAL_CHANGING =
	    'N' /* idle, but a turn may not have synced its work */
};

struct journal_header {
	enum journal_state state;
	uint64_t serial; /* tells these records from any others */
	uint64_t start;	 /* of the first record that is not wholly applied */
	bool doubted; /* a checkpoint has begun, and its sync may have failed */
};

/* A commit that can be undone.  Zeroed, it has no notes and has written
 * nothing. */
struct journal {
	struct file file;
	struct journal_header header;
	enum journal_state afterwards;
	uint64_t length;  /* written so far */
	struct buf notes; /* a store may add lines of its own */
};

/* These numbers are free, and about to be used. */
void journal_note_links(struct journal *j, struct slice group, uint32_t first,
    uint32_t last);
/* This file, relative to NEWSARTS, is about to be appended to. */
void journal_note_length(struct journal *j, const char *name, uint64_t length);
void journal_note_history(struct journal *j, uint64_t length);
/* The line of history at this offset is about to be struck out as replaced. */
void journal_note_replaced(struct journal *j, uint64_t offset);

/* Make the notes so far durable. */
int journal_sync(struct journal *j, const struct turn *turn, struct error *err);
/* The commit point: once this returns, the work will not be undone. */
int journal_retire(struct journal *j, struct error *err);
void journal_free(struct journal *j);

/*
 * Undo a commit that was left behind, whose numbers stay spent; or redo every
 * small commit, and checkpoint.
 */
int journal_recover(const struct turn *turn, struct error *err);
/* Changes nothing. */
int journal_state(const struct site *site, enum journal_state *state,
    struct error *err);
/* Durably cut off the articles that small commits have left in the file. */
int journal_erase(const struct turn *turn, struct error *err);

/* Looking on, with no lock. */

enum note_kind {
	JOURNAL_LINKS,
	JOURNAL_LENGTH,
	JOURNAL_HISTORY,
	JOURNAL_REPLACED,
	JOURNAL_ARTICLE,
	JOURNAL_ALSO,
	JOURNAL_PUT,
	JOURNAL_SET,
	JOURNAL_OTHER /* the store's */
};

struct note {
	enum note_kind kind;
	struct slice name; /* of the group or file; or all of another note */
	uint32_t first, last;
	uint64_t offset;
	struct slice data; /* in a redo record, what is to be written there */
};

typedef int note_visit(void *context, const struct note *note,
    struct error *err);

/* Zeroed, it has seen nothing.  Drop the file when done. */
struct journal_watch {
	struct file file;
	struct journal_header header;
	uint64_t offset; /* of the first record that has not been visited */
	bool unsynced; /* a commit is finished, but the disk may not know yet */
};

/* See how the journal stands now.  Returns 1 if that has changed, 0 or -1. */
int journal_look(struct journal_watch *w, const struct site *site,
    struct error *err);
/* Make sure that no power cut can undo a commit that was seen as finished. */
int journal_confirm(struct journal_watch *w, struct error *err);
/* Visit the notes, new since the last call, of commits that may yet be undone.
 */
int journal_new_notes(struct journal_watch *w, note_visit *visit, void *context,
    struct error *err);
/*
 * Do the files have all that small commits have promised?  After a power cut
 * they may not, until journal_recover().  Returns 1, 0 or -1.
 */
int journal_is_applied(const struct site *site, struct error *err);
/*
 * For a listener that has opened its site again.  Once it has seen the journal
 * with no records, all later ones are written in its lifetime, and its children
 * need neither compare nor redo them.
 */
void journal_inherit_trust(struct site *site, const struct site *before);

#endif
