/* draft.c - the one way to replace a file. */
#include "news/base/draft.h"

#include <stdlib.h>
#include <string.h>

#include "news/base/mem.h"

int
draft_begin(struct draft *d, const struct dir *dir, const char *name,
    struct error *err)
{
	return draft_begin_as(d, dir, name, ".new", err);
}

int
draft_begin_as(struct draft *d, const struct dir *dir, const char *name,
    const char *suffix, struct error *err)
{
	struct buf temporary = { 0 };
	struct stat old;
	int result;

	buf_printf(&temporary, "%s%s", name, suffix);
	*d = (struct draft){ .dir = dir,
		.name = mem_string(slice_of(name)),
		.temporary = buf_string(&temporary) };
	result =
	    file_create(&d->file, dir, d->temporary, O_RDWR | O_TRUNC, err);
	if (result == 0)
		result = dir_stat(dir, name, &old, err);
	if (result == 0 && fchmod(d->file.fd, old.st_mode & 0777) == -1)
		result = error_sys(err, "set the mode of %s", d->file.path);
	if (result != -1)
		return 0;
	draft_discard(d);
	return -1;
}

static void
release(struct draft *d)
{
	file_drop(&d->file);
	free(d->name);
	free(d->temporary);
	d->name = d->temporary = NULL;
}

void
draft_discard(struct draft *d)
{
	struct error ignored; /* the next draft overwrites what is left */

	if (d->temporary != NULL)
		(void)dir_remove(d->dir, d->temporary, &ignored);
	release(d);
}

int
draft_rename(struct draft *d, struct error *err)
{
	if (dir_rename(d->dir, d->temporary, d->name, err) == -1) {
		draft_discard(d);
		return -1;
	}
	release(d);
	return 0;
}

static int
open_parent(struct dir *parent, const struct draft *d, struct error *err)
{
	const char *slash = strrchr(d->name, '/');
	char *path = mem_string(slash == NULL ?
		slice_of(".") :
		(struct slice){ d->name, (size_t)(slash - d->name) + 1 });
	int result = dir_open(parent, d->dir, path, err);

	free(path);
	return result;
}

int
draft_finish(struct draft *d, int result, struct error *err)
{
	struct dir parent;

	if (result != -1)
		result = file_sync(&d->file, err);
	if (file_close(&d->file, result, err) == -1 ||
	    open_parent(&parent, d, err) == -1) {
		draft_discard(d);
		return -1;
	}
	/* Until the directory is synced, power loss can undo the rename. */
	result = draft_rename(d, err) == -1 ? -1 : dir_sync(&parent, err);
	dir_close(&parent);
	return result;
}

int
file_replace(const struct dir *dir, const char *name, struct slice data,
    struct error *err)
{
	struct draft d;

	if (draft_begin(&d, dir, name, err) == -1)
		return -1;
	return draft_finish(&d, file_write(&d.file, data, err), err);
}

int
draft_remove(const struct dir *dir, const char *name, struct error *err)
{
	struct buf temporary = { 0 };
	int result;

	buf_printf(&temporary, "%s.new", name);
	result = dir_remove(dir, buf_string(&temporary), err);
	buf_free(&temporary);
	return result;
}
