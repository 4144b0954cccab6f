/* dir.c - directories and the names in them. */
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/os.h"

int
dir_fd(const struct dir *d)
{
	return d != NULL ? d->fd : AT_FDCWD;
}

char *
dir_path(const struct dir *d, const char *name)
{
	struct buf path = { 0 };

	if (d != NULL && strcmp(name, ".") == 0)
		return mem_string(slice_of(d->path));
	if (d != NULL && name[0] != '/') {
		buf_add_string(&path, d->path);
		buf_add_char(&path, '/');
	}
	buf_add_string(&path, name);
	return buf_string(&path);
}

struct error *
dir_error_from_errno(struct error *err, const char *operation,
    const struct dir *d, const char *name)
{
	int cause = errno;
	char *path = dir_path(d, name);

	errno = cause;
	error_sys(err, "%s %s", operation, path);
	free(path);
	return err;
}

/* Drop the last part of a path.  False if nothing would be left. */
static bool
climb(char *path)
{
	char *slash = strrchr(path, '/');

	if (slash == NULL || slash == path)
		return false;
	*slash = '\0';
	return true;
}

int
dir_absent(const struct dir *d, const char *name, bool itself,
    struct error *err)
{
	char *way = mem_string(slice_of(name));
	struct stat st = { 0 };
	int result = FILE_ABSENT;

	/* Find the last part of the way that exists. */
	for (bool more = itself || climb(way); more; more = climb(way))
		if (fstatat(dir_fd(d), way, &st, AT_SYMLINK_NOFOLLOW) == 0)
			break;
	if (S_ISLNK(st.st_mode) && fstatat(dir_fd(d), way, &st, 0) == -1 &&
	    errno == ENOENT) {
		char *path = dir_path(d, way);

		result = error_set(err, ERROR_SYSTEM,
		    "the link %s leads nowhere; mount its disk, or if that is lost for good, remove the link",
		    path);
		err->cause = DISK_AWAY;
		free(path);
	}
	free(way);
	return result;
}

static int
open_directory(struct dir *d, const struct dir *parent, const char *name,
    int flags, struct error *err)
{
	struct stat st;

	*d = (struct dir){ .fd = openat(dir_fd(parent), name,
			       O_RDONLY | O_DIRECTORY | O_CLOEXEC | flags) };
	if (d->fd == -1)
		return dir_error(err, "open directory", parent, name);
	d->path = dir_path(parent, name);
	if (fstat(d->fd, &st) == -1) {
		error_sys(err, "examine %s", d->path);
		dir_close(d);
		return -1;
	}
	d->device = st.st_dev;
	d->inode = st.st_ino;
	return 0;
}

int
dir_open(struct dir *d, const struct dir *parent, const char *name,
    struct error *err)
{
	return open_directory(d, parent, name, 0, err);
}

int
dir_provide(struct dir *d, const struct dir *parent, const char *name,
    mode_t mode, struct error *err)
{
	if (open_directory(d, parent, name, O_NOFOLLOW, err) == 0)
		return 0;
	if (err->cause != ENOENT)
		return -1;
	if (mkdirat(dir_fd(parent), name, mode) == -1 && errno != EEXIST)
		return dir_error(err, "make directory", parent, name);
	if (dir_sync(parent, err) == -1)
		return -1;
	return open_directory(d, parent, name, O_NOFOLLOW, err);
}

void
dir_close(struct dir *d)
{
	if (d->path != NULL)
		(void)close(d->fd);
	free(d->path);
	*d = (struct dir){ .fd = -1 };
}

int
dir_check_name(const struct dir *d, const char *path, struct error *err)
{
	struct stat st;

	if (dir_stat(NULL, path, &st, err) == -1)
		return -1;
	if (st.st_dev == d->device && st.st_ino == d->inode)
		return 0;
	error_set(err, ERROR_SYSTEM,
	    "%s has been moved or replaced since this program began", path);
	err->cause = DIR_MOVED;
	return -1;
}

int
dir_sync(const struct dir *d, struct error *err)
{
	struct dir working = { 0 };
	int result = 0;

	if (d == NULL) {
		if (dir_open(&working, NULL, ".", err) == -1)
			return -1;
		d = &working;
	}
	if (os_fsync(d->fd) == -1)
		result = error_sys(err, "sync %s", d->path);
	dir_close(&working);
	return result;
}

int
dir_make_parents(const struct dir *d, const char *name, struct error *err)
{
	char *path = mem_string(slice_of(name));
	const size_t len = strlen(path);
	int result = 0;
	char *slash;

	/* Climb until a directory can be made: mostly only the last is new. */
	while ((slash = strrchr(path, '/')) != NULL && slash != path) {
		*slash = '\0';
		if (mkdirat(dir_fd(d), path, 0777) == 0 || errno == EEXIST)
			break;
		if (errno != ENOENT) {
			result = dir_error(err, "make directory", d, path);
			break;
		}
	}
	/* Then descend, putting the slashes back. */
	while (result == 0 && strlen(path) < len) {
		path[strlen(path)] = '/';
		if (strlen(path) < len &&
		    mkdirat(dir_fd(d), path, 0777) == -1 && errno != EEXIST)
			result = dir_error(err, "make directory", d, path);
	}
	free(path);
	return result;
}

int
dir_each(const struct dir *d, const char *name,
    int (*visit)(void *context, const char *entry, struct error *err),
    void *context, struct error *err)
{
	int fd = openat(dir_fd(d), name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *listing;
	int result = 0;

	if (fd == -1 && (errno == ENOENT || errno == ENOTDIR))
		return dir_absent(d, name, true, err);
	if (fd == -1)
		return dir_error(err, "open directory", d, name);
	if ((listing = fdopendir(fd)) == NULL) {
		dir_error(err, "read directory", d, name);
		(void)close(fd);
		return -1;
	}
	while (result != -1) {
		const struct dirent *entry;

		errno = 0;
		if ((entry = readdir(listing)) == NULL) {
			if (errno != 0)
				result =
				    dir_error(err, "read directory", d, name);
			break;
		}
		if (strcmp(entry->d_name, ".") != 0 &&
		    strcmp(entry->d_name, "..") != 0)
			result = visit(context, entry->d_name, err);
	}
	(void)closedir(listing);
	return result == -1 ? -1 : 0;
}

static int
add_name(void *context, const char *entry, struct error *err)
{
	(void)err;
	names_add(context, mem_string(slice_of(entry)));
	return 0;
}

static int
compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

int
dir_list(const struct dir *d, const char *name, struct names *names,
    struct error *err)
{
	*names = (struct names){ 0 };
	if (dir_each(d, name, add_name, names, err) == -1) {
		names_free(names);
		return -1;
	}
	mem_sort(names->v, names->count, sizeof *names->v, compare_names);
	return 0;
}

void
names_add(struct names *names, char *name)
{
	names->v =
	    mem_grow(names->v, names->count, &names->room, sizeof *names->v);
	names->v[names->count++] = name;
}

void
names_free(struct names *names)
{
	for (size_t i = 0; i < names->count; i++)
		free(names->v[i]);
	free(names->v);
	*names = (struct names){ 0 };
}

int
dir_stat(const struct dir *d, const char *name, struct stat *st,
    struct error *err)
{
	if (fstatat(dir_fd(d), name, st, 0) == 0)
		return 0;
	if (errno != ENOENT && errno != ENOTDIR)
		return dir_error(err, "examine", d, name);
	*st = (struct stat){ 0 };
	return dir_absent(d, name, false, err);
}

int
dir_size(const struct dir *d, const char *name, uint64_t *size,
    struct error *err)
{
	struct stat st;

	if (dir_stat(d, name, &st, err) == -1)
		return -1;
	*size = (uint64_t)st.st_size;
	return 0;
}

int
dir_remove(const struct dir *d, const char *name, struct error *err)
{
	if (unlinkat(dir_fd(d), name, 0) == 0)
		return 0;
	if (errno == ENOENT || errno == ENOTDIR)
		return dir_absent(d, name, false, err);
	return dir_error(err, "remove", d, name);
}

int
dir_shorten(const struct dir *d, const char *name, uint64_t length,
    struct error *err)
{
	struct stat st;
	struct file f;

	if (dir_stat(d, name, &st, err) == -1)
		return -1;
	if (!S_ISREG(st.st_mode) || (uint64_t)st.st_size <= length)
		return 0;
	if (file_open(&f, d, name, O_WRONLY, err) == -1)
		return -1;
	return file_close(&f, file_truncate(&f, length, err), err);
}

int
dir_rename(const struct dir *d, const char *from, const char *to,
    struct error *err)
{
	if (renameat(dir_fd(d), from, dir_fd(d), to) == -1)
		return dir_error(err, "rename", d, from);
	return 0;
}
