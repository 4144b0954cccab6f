/* queuefiles.h - the files of one queue.  See newsqueue(5). */
#ifndef QUEUEFILES_H
#define QUEUEFILES_H

#include "news/feed/queue.h"

#define LIVE ""
#define WORK ".work"
#define SENT ".sent"
/* Earlier releases kept the lines that had failed in a queue of this name. */
#define OLD_RETRY ".retry"

/* The files that hold lines not yet taken up, oldest first, LIVE last. */
#define QUEUE_SOURCES 10
extern const char *const queue_sources[QUEUE_SOURCES];

/* The caller frees it. */
char *queue_file_name(const char *queue, const char *suffix);
/* Has this file of a queue anything in it?  Returns 1, 0 or -1. */
int queue_file_holds(const struct site *site, const char *queue,
    const char *suffix, struct error *err);
/* Without O_CREAT, may return FILE_ABSENT. */
int queue_file_open(struct file *f, const struct site *site, const char *queue,
    const char *suffix, int flags, struct error *err);

/* What is in doubt is 0, which loses nothing. */
int sent_read(const struct site *site, const char *queue, struct sent *s,
    struct error *err);
int sent_write(const struct file *sent, const struct sent *s,
    struct error *err);
/* Set *offset to 0 unless a line of f ends there. */
int check_line_end(const struct file *f, uint64_t *offset, struct error *err);

/*
 * Open a work file, and point s at the lines that are not done.  May return
 * FILE_ABSENT.  Drop work and free s in any case.
 */
int queue_work_open(struct stream *s, struct file *work,
    const struct site *site, const char *queue, struct error *err);

#endif
