/* folder.h - INN's settings files, and their lines. */
#ifndef NEWSMIGRATE_FOLDER_H
#define NEWSMIGRATE_FOLDER_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"

/* For all the files together. */
#define FOLDER_MAX (16 * MIB)
/* After lines are joined and variables are filled in. */
#define LINE_LONGEST (64 * KIB)

/* Whatever is read from a folder lives as long as it does. */
struct folder {
	/*
	 * Add a file to text, or at least FOLDER_MAX + 1 bytes of it.  May
	 * return FILE_ABSENT.
	 */
	int (*load)(void *context, const char *name, struct buf *text,
	    struct error *err);
	void *context;
	/*
	 * Where INN had the folder.  A path below that is sought in this one.
	 */
	struct slice moved_from;
	size_t files, bytes; /* read so far */
	const struct sought *sought;
	struct arena arena;
};

struct line {
	const char *file;
	unsigned number;
	struct slice text;
};

/*
 * Set *all to a whole file, with LF line ends and no BOM, as its line 1.  May
 * return FILE_ABSENT, with an empty text.
 */
int folder_read(struct folder *f, const char *name, struct line *all,
    struct error *err);

/* A path of INN's, relative to the folder if it was below it. */
const char *folder_name(const struct folder *f, const char *path);
/* Has folder_read() found this file, whether or not it could read it? */
bool folder_has_read(const struct folder *f, const char *name);

/* Take the next line of *rest that is neither blank nor a comment, trimmed. */
bool line_next(struct line *rest, struct line *line);
/* The same, but first a final backslash joins the next line on. */
bool line_next_joined(struct folder *f, struct line *rest, struct line *line);
/* Cut text at its colons into trimmed fields; the last takes what is left. */
size_t line_fields(struct slice text, struct slice *fields, size_t most);

/* Refuse a whole file for what is on one line. */
#define line_refuse(err, line, ...)                           \
	((void)error_from_text(err, ERROR_DATA, __VA_ARGS__), \
	    error_wrap(err, "%s:%u", (line)->file, (line)->number))

#endif
