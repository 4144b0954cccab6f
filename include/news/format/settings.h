/*
 * settings.h - the one way to read a file that an admin has typed.
 *
 * Lines may end in LF, CRLF or CR, and the last need not end at all.  A BOM,
 * blank lines, lines that start with #, and blanks around a line are dropped.
 * A final backslash joins the next line on; a comment that ends in one is
 * passed over there.
 */
#ifndef NEWS_SETTINGS_H
#define NEWS_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"

/*
 * Called with each line, which is good only for the call.  To refuse it, set
 * an error that says what to write instead; file and line are added.
 */
typedef int settings_visit(void *context, struct slice line, unsigned number,
    struct error *err);

/*
 * Visit each line of text, which came from `name'.  Errors are ERROR_SETTINGS.
 */
int settings_parse(const char *name, struct slice text, settings_visit *visit,
    void *context, struct error *err);

/* Refuse a line, from within a visit. */
#define settings_refuse(err, ...) error_set(err, ERROR_SETTINGS, __VA_ARGS__)

/* Refuse UTF-16, as settings_parse() does, for a file that is not parsed. */
int settings_check_encoding(const char *name, struct slice text,
    struct error *err);
/* Take the next line from *rest, whichever way it ends, and without a BOM. */
struct slice settings_cut_line(struct slice *rest);
/* The same, trimmed. */
struct slice settings_take_line(struct slice *rest);
/* The line without a trailing " # remark". */
struct slice settings_uncomment(struct slice line);
/* As slice_word(), but a comma-separated list is one word, blanks and all. */
struct slice settings_list(struct slice *rest);
/* Read a number of bytes, which may end in K, M or G, with or without B. */
bool settings_size(struct slice text, uint64_t *bytes);
/* Read a number of days, such as 0.5, as seconds. */
bool settings_days(struct slice text, int64_t *seconds);

#endif
