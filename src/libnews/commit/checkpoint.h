/*
 * checkpoint.h - making small commits durable in the files, so that the journal
 * can be retired.  For commit/ alone.
 */
#ifndef CHECKPOINT_H
#define CHECKPOINT_H

#include "news/commit/journal.h"

/*
 * The cache may have been lost with the power, or a disk, since a record was
 * applied.  A process knows that it was not only for records that were written
 * in its own lifetime, and so only for those may it use the last two.
 */
enum checkpoint_kind {
	CHECKPOINT_REPLAY, /* apply every record again */
	CHECKPOINT_FINISH, /* apply those that have not been */
	CHECKPOINT_UNDO	   /* undo those: nobody has been told of them */
};

/* f is the journal, and h its header, in the state JOURNAL_REDO. */
int checkpoint(const struct turn *turn, const struct file *f,
    struct journal_header h, enum checkpoint_kind kind, struct error *err);

#endif
