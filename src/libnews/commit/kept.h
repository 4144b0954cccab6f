/* kept.h - the inside of a committer.  For commit.c and committer.c alone. */
#ifndef KEPT_H
#define KEPT_H

#include "news/commit/committer.h"
#include "news/site/disks.h"
#include "news/store/store.h"
#include "targets.h"

struct committer {
	const struct site *site;
	bool trusting; /* every record was written in our lifetime */
	struct file file;
	struct journal_header header; /* as we last read or wrote it */
	uint64_t written_to; /* the end of the last record that we wrote */
	uint64_t end;	     /* of the records */

	/* Only small commits come between two checkpoints, so these last so
	 * long. */
	bool warm;
	uint64_t since; /* when we first saw these records, by os_millis() */
	mode_t readers; /* the journal's S_IRGRP and S_IROTH */
	bool nearly_full;
	bool crowded;	  /* others were at work during our last commit */
	struct file lock; /* open but not held, between turns */
	struct buf disks_listed;
	struct store *store;
	struct disk_survey disks;
	struct targets targets;

	/* These last until another process applies a record. */
	uint64_t left_at; /* the end of our last */
	struct active *active;

	/* For the commit in hand. */
	bool follows;	    /* the last record that was applied is ours */
	struct buf pending; /* the notes of those that are not applied yet */
	struct buf record;
	size_t notes_at; /* in that */
};

/* May a commit in this turn be a small one? */
bool committer_can_redo(const struct committer *k);
/* Begin k->record, for the caller to add notes to. */
void committer_begin_record(struct committer *k);
/*
 * Make the record durable, and apply it and all before it.  If it has no notes,
 * only do so for those.  After a failure the turn must end.
 */
int committer_commit(struct committer *k, struct turn *turn, struct error *err);
/* Checkpoint within a turn, to make way for a large commit. */
int committer_make_way(struct committer *k, struct turn *turn,
    struct error *err);

/* turn.c: the part of turn_begin() that comes before the journal.  k may be
 * NULL. */
struct turn *turn_lock(const struct site *site, struct committer *k,
    struct error *err);

#endif
