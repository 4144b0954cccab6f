/*
 * activeindex.h - active.index: where each group's line starts in a large
 * active.  For active.c and grouptable.c alone.
 *
 * Its header vouches that active had no bad line when it had a certain inode,
 * size and times.  Every block has a checksum, so changes need no sync.  The
 * text is the truth, so nothing here is an error: the answer is "in doubt".
 * Only the holder of LOCK may write.
 */
#ifndef ACTIVEINDEX_H
#define ACTIVEINDEX_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/file.h"
#include "news/base/slice.h"
#include "news/base/table.h"

/* Zeroed, it is closed. */
struct activeindex {
	struct file file;
	struct activeindex_header {
		char format[24];
		struct hash_key key;
		uint64_t buckets;
		struct activeindex_stamp {
			uint64_t inode, size, mtime, ctime;
		} stamp;
		uint64_t withdrawn; /* when, by os_millis(); or 0 */
		uint64_t checksum;
	} header;
};

enum activeindex_answer {
	ACTIVEINDEX_YES,
	ACTIVEINDEX_NO,
	ACTIVEINDEX_DOUBT
};

/*
 * Does the index vouch for this state of active?  Only then is it left open,
 * with open(2)'s flags.  DOUBT means that a writer is at work: ask again soon.
 */
enum activeindex_answer activeindex_open(struct activeindex *x,
    const struct dir *ctl, int flags, const struct stat *active);
void activeindex_close(struct activeindex *x);

/* After YES, the caller must check that the line at *offset is name's. */
enum activeindex_answer activeindex_find(const struct activeindex *x,
    struct slice name, uint32_t *offset);
/* Read every block. */
bool activeindex_is_whole(const struct activeindex *x);

/*
 * Before active changes; and after, if no line has moved.  Both need no space,
 * and do nothing if x is closed.
 */
void activeindex_withdraw(struct activeindex *x);
void activeindex_vouch(struct activeindex *x, const struct stat *active);

/* Replace the index by one of text, which has been checked.  Did it work? */
bool activeindex_make(const struct dir *ctl, struct slice text, size_t groups,
    const struct stat *active);

#endif
