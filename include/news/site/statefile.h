/*
 * statefile.h - the one way to read and write a small file of our own.
 *
 * It starts with a heading, "NAME VERSION", which fields may follow on the same
 * line.  Every earlier version is read.  A later one is never read: it is an
 * error, which leaves the file as it is, unless the file can be made again.
 */
#ifndef NEWS_STATEFILE_H
#define NEWS_STATEFILE_H

#include "news/format/settings.h"
#include "news/site/settingsfile.h"

/* What losing the file costs, as in tidings(7), decides what damage means. */
enum state_class {
	STATE_EDITED, /* the admin may have left the heading out */
	STATE_TRUTH,  /* or work in hand: damage is an error */
	STATE_CURSOR, /* or a guard: a damaged one counts as empty */
	STATE_DERIVED /* or counts: so does one of a later version */
};

struct state_format {
	const char *name;
	unsigned version;
	enum state_class class;
	const char *wanted; /* for STATE_TRUTH, what the first line must read */
};

/* Check the heading of a text that came from `path', and take it off. */
int state_check(const struct state_format *sf, const char *path,
    struct slice *text, struct error *err);
/* settings_file_load(), with the heading checked and blanked out. */
int state_load(struct settings_file *f, const struct state_format *sf,
    const struct dir *d, const char *name, struct error *err);
/* Load a file and give it to settings_parse().  May return FILE_ABSENT. */
int state_each_line(const struct state_format *sf, const struct dir *d,
    const char *name, settings_visit *visit, void *context, struct error *err);
/* Read the numbers after the heading.  Those that are lacking are 0. */
int state_numbers(const struct state_format *sf, const struct dir *d,
    const char *name, uint64_t *v, size_t count, struct error *err);

/* Add the heading, without its newline. */
void state_heading(struct buf *b, const struct state_format *sf);
/* Durably replace a file by the heading, and then this text. */
int state_replace(const struct state_format *sf, const struct dir *d,
    const char *name, struct error *err, const char *format, ...)
    PRINTF_LIKE(5, 6);
/* The same in place and unsynced.  At a fixed length it needs no room. */
int state_overwrite(const struct state_format *sf, const struct file *f,
    struct error *err, const char *format, ...) PRINTF_LIKE(4, 5);

#endif
