/*
 * settingsfile.h - the one way to fetch a settings file for its parser.
 *
 * Parsers do no I/O (settings.h).  They take a text, and the path by which to
 * name it when they refuse a line.
 */
#ifndef NEWS_SETTINGSFILE_H
#define NEWS_SETTINGSFILE_H

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"

struct settings_file {
	char *path;
	struct buf text;
};

/* May return FILE_ABSENT, with an empty text.  Free f whatever the result. */
int settings_file_load(struct settings_file *f, const struct dir *d,
    const char *name, struct error *err);
void settings_file_free(struct settings_file *f);

#endif
