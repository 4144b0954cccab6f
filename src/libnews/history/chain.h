/*
 * chain.h - the index on disk: runs, each starting where the one before ends.
 *
 * The first is history.db, and the one that starts at offset N is history.db.N.
 * A run is synced and then renamed into place, and never changes.  It names the
 * history that it was made from, so any that is found can be judged by itself,
 * and one that a crash loses is only made again.
 */
#ifndef CHAIN_H
#define CHAIN_H

#include "run.h"

#define INDEX_FILE "history.db"
/* The drafts that are written under LOCK, and under LOCKexpire. */
#define TURN_DRAFT INDEX_FILE ".new"
#define EXPIRE_DRAFT INDEX_FILE ".expire.new"

/* With only ctl set, it is empty. */
struct chain {
	const struct dir *ctl;
	struct run **runs;
	size_t count, room;
	bool stale;	     /* the next run shows that history was changed */
	size_t filter_bytes; /* in core */
};

/* Open the runs, as far as they can be read and match this history. */
void chain_load(struct chain *c, const struct file *history, uint64_t inode);
/* The same for the history that is there now, if any. */
int chain_open(struct chain *c, struct error *err);
/* Close all but the first count runs. */
void chain_cut(struct chain *c, size_t count);
/* The range of the last run, or NULL. */
const struct range *chain_last(const struct chain *c);
/* Is the first run still the one on disk? */
bool chain_is_in_place(const struct chain *c);

/*
 * In a turn, write the keys that follow the chain, merging the last runs with
 * them if those are not much larger.  Load the chain again afterwards.
 */
int chain_add(struct chain *c, struct keys *keys, struct error *err);
/* Did writing fail only because the disk is full or read-only? */
bool chain_lacks_room(const struct error *err);
/* Remove the runs other than the first that are not in the chain. */
void chain_sweep(const struct chain *c);

#endif
