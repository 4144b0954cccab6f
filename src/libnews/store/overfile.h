/*
 * overfile.h - a file of one group's overview lines, in the order of the
 * numbers that start them.  Both kinds of store keep such files.  For store/
 * alone.
 */
#ifndef OVERFILE_H
#define OVERFILE_H

#include "kind.h"
#include "news/base/draft.h"

/* May return STORE_STOP. */
typedef int overfile_visit(void *context, uint32_t number, struct slice line,
    uint64_t offset, struct error *err);
/* Visit the whole lines from one number to another. */
int overfile_each(const struct file *f, uint32_t first, uint32_t last,
    overfile_visit *visit, void *context, struct error *err);
/* Visit the first whole line that starts at an offset or later, if any does. */
int overfile_at(const struct file *f, uint64_t offset, overfile_visit *visit,
    void *context, struct error *err);
/* The number of the last whole line; 0 if there is none. */
int overfile_last(const struct file *f, uint32_t *number, struct error *err);

/* Add a link's line, if it has one.  It is called from several threads. */
typedef int overfile_line(void *context, struct link link, struct buf *lines,
    struct error *err);
/* Durably write these groups' files anew, with a line for each article. */
int overfile_rebuild(struct store *s, const struct slice *groups, size_t count,
    overfile_line *add_line, void *context, struct error *err);

/*
 * Taking the lines of due links out, and those that hold no fields.  The
 * copying is done between turns, while commits go on appending; what they add
 * is carried over at the end.
 */
struct pruning {
	const struct dir *dir;
	char *name;
	struct due_group *due;

	ino_t inode;
	uint64_t length; /* that much was committed when we began */
	bool copied;	 /* the draft has what is kept of that, if anything */
	struct draft draft;
};

/* In a turn.  Free p even after a failure. */
int pruning_begin(struct pruning *p, const struct dir *d, const char *name,
    struct due_group *due, struct error *err);
/* Would a good part of the file go?  It reads only a sample.  Any thread. */
bool pruning_pays(const struct pruning *p);
/* In any thread.  A failure, for want of space say, leaves it to the finish. */
void pruning_copy(struct pruning *p);
/* Note the copy, which must be durable before the finish. */
void pruning_note(const struct pruning *p, struct barrier *barrier);
/* In a turn, which must not end before the barrier. */
int pruning_finish(struct pruning *p, struct barrier *barrier,
    struct error *err);
/* At any stage.  A zeroed one may be freed too. */
void pruning_free(struct pruning *p);

#endif
