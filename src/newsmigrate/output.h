/* output.h - a settings file in the making, and what could not go into it. */
#ifndef NEWSMIGRATE_OUTPUT_H
#define NEWSMIGRATE_OUTPUT_H

#include <stdbool.h>

#include "blocks.h"

/* Variables and ME's patterns can make a file far larger than its source. */
#define OUTPUT_MAX (64 * MIB)

#define NO_GROUPS "!all"

/* The site's own parser for one kind of file, which it names CHECKED_AS. */
#define CHECKED_AS "line"
typedef int output_check(struct slice text, struct error *err);

struct output {
	const char *name;
	output_check *check; /* NULL for a file that cannot have comments */
	bool secret;
	const char *needs; /* a file without which it could grant too much */
	struct buf text;   /* empty if there is nothing to write */
	struct buf notes;  /* lines for the admin: "file:line: what to do" */
};

/*
 * Add a line that is made from `from'.  If the site's parser refuses it, note
 * that instead and return false.
 */
bool output_line(struct output *o, const struct line *from, const char *format,
    ...) PRINTF_LIKE(3, 4);
/* Tell the admin of a line, and leave both it and the remark as comments. */
void output_note(struct output *o, const struct line *about, const char *format,
    ...) PRINTF_LIKE(3, 4);
/* Say that a key is not carried over.  Its value may be a secret. */
void output_note_key(struct output *o, const struct value *v,
    const char *advice);
/* A comment alone. */
void output_comment(struct output *o, struct slice text);
void output_free(struct output *o);

/*
 * Add a list of INN's patterns to b, in our form; an empty one matches nothing.
 */
void add_patterns(struct buf *b, struct slice list);

#endif
