/* settingsfile.c - the one way to fetch a settings file for its parser. */
#include "news/site/settingsfile.h"

#include <stdlib.h>

int
settings_file_load(struct settings_file *f, const struct dir *d,
    const char *name, struct error *err)
{
	*f = (struct settings_file){ .path = dir_path(d, name) };
	return file_load(d, name, &f->text, err);
}

void
settings_file_free(struct settings_file *f)
{
	free(f->path);
	buf_free(&f->text);
	*f = (struct settings_file){ 0 };
}
