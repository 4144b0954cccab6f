/*
 * file.h - files and directories that know their names.
 *
 * Each call is a checked system call whose error names the file.  Names are
 * relative to a struct dir; a NULL dir means the working directory.
 * Descriptors are close-on-exec.  Short reads and writes are completed.
 */
#ifndef NEWS_FILE_H
#define NEWS_FILE_H

#include <sys/stat.h>
#include <sys/types.h>

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"

/* Zeroed, either is closed, and closing it again does no harm. */
struct dir {
	int fd;
	char *path;
	dev_t device;
	ino_t inode;
};

struct file {
	int fd;
	char *path;
};

/* Returned in place of 0, where a function says so, for a missing file. */
#define FILE_ABSENT 1
/*
 * A file behind a symbolic link that leads nowhere is not missing: its disk is
 * away.  That is an error, with this cause.
 */
#define DISK_AWAY ENXIO

/* Record that `operation' on name failed with errno. */
#define dir_error(err, operation, d, name) \
	error_failure(dir_error_from_errno(err, operation, d, name))
struct error *dir_error_from_errno(struct error *err, const char *operation,
    const struct dir *d, const char *name);

/*
 * For a name that has just failed with ENOENT: FILE_ABSENT, or -1 if the way to
 * it leads through such a link.  With `itself', the name too may be that link.
 */
int dir_absent(const struct dir *d, const char *name, bool itself,
    struct error *err);

/* The descriptor to give to openat() and its kin. */
int dir_fd(const struct dir *d);
/* The path of name, for messages and other programs.  The caller frees it. */
char *dir_path(const struct dir *d, const char *name);

int dir_open(struct dir *d, const struct dir *parent, const char *name,
    struct error *err);
/* Open a directory, not through a link, making it durably if it is missing. */
int dir_provide(struct dir *d, const struct dir *parent, const char *name,
    mode_t mode, struct error *err);
void dir_close(struct dir *d);
#define DIR_MOVED ESTALE
/* Fails, with that cause, unless path still leads to d. */
int dir_check_name(const struct dir *d, const char *path, struct error *err);
/* Make the changes to the names in d durable. */
int dir_sync(const struct dir *d, struct error *err);
/* Make the directories that lead to name.  Nothing is synced. */
int dir_make_parents(const struct dir *d, const char *name, struct error *err);

/*
 * Call visit for each name in the directory `name' but "." and "..", until it
 * returns -1.  May return FILE_ABSENT.
 */
int dir_each(const struct dir *d, const char *name,
    int (*visit)(void *context, const char *entry, struct error *err),
    void *context, struct error *err);

/* The same names, all at once, in strcmp() order.  None if it is absent. */
struct names {
	char **v;
	size_t count, room;
};
int dir_list(const struct dir *d, const char *name, struct names *names,
    struct error *err);
/* Add a name, which must be allocated and is then the list's to free. */
void names_add(struct names *names, char *name);
void names_free(struct names *names);

/* Follows links.  May return FILE_ABSENT, with *st zeroed. */
int dir_stat(const struct dir *d, const char *name, struct stat *st,
    struct error *err);
/* The size of a file, which is 0 if it is missing. */
int dir_size(const struct dir *d, const char *name, uint64_t *size,
    struct error *err);
/* Unlink.  May return FILE_ABSENT. */
int dir_remove(const struct dir *d, const char *name, struct error *err);
/* Cut a file to this length, if it exists and is longer.  Needs no space. */
int dir_shorten(const struct dir *d, const char *name, uint64_t length,
    struct error *err);
int dir_rename(const struct dir *d, const char *from, const char *to,
    struct error *err);

/*
 * Flags are open(2)'s; a new file's mode is 0666 less the umask.  A missing
 * file is an error, with err->cause ENOENT.
 */
int file_open(struct file *f, const struct dir *d, const char *name, int flags,
    struct error *err);
/* Open a file that the user named, where "-" is standard input. */
int file_open_input(struct file *f, const char *name, struct error *err);
/* These are never closed. */
extern const struct file file_stdin, file_stdout;
int file_open_mode(struct file *f, const struct dir *d, const char *name,
    int flags, mode_t mode, struct error *err);
/* As file_open(), but may return FILE_ABSENT, leaving f closed. */
int file_open_optional(struct file *f, const struct dir *d, const char *name,
    int flags, struct error *err);
/* As file_open() with O_CREAT, making directories on the way if need be. */
int file_create(struct file *f, const struct dir *d, const char *name,
    int flags, struct error *err);
/*
 * A nameless file to read and write.  A small one is kept in memory where the
 * system can, so that it works on a full disk; any other is in d.
 */
int file_scratch(struct file *f, const struct dir *d, bool small,
    struct error *err);

/* Make a name that no other has, and that sorts by time: it starts with it. */
#define UNIQUE_NAME_SIZE 48
void file_unique_name(char name[UNIQUE_NAME_SIZE]);

static inline bool
file_is_open(const struct file *f)
{
	return f->path != NULL;
}

/* Close a file that was only read, or whose contents no longer matter. */
void file_drop(struct file *f);
/*
 * Close a file that was written.  result is the outcome of the work so far: if
 * it is -1, it is returned with err untouched.
 */
int file_close(struct file *f, int result, struct error *err);

int file_stat(const struct file *f, struct stat *st, struct error *err);
/* Is it the same file, and has it not been written between the two? */
bool file_unchanged(const struct stat *before, const struct stat *now);
int file_size(const struct file *f, uint64_t *size, struct error *err);
int file_seek(const struct file *f, uint64_t offset, struct error *err);
int file_truncate(const struct file *f, uint64_t size, struct error *err);
/* Make the contents and the size durable. */
int file_sync(const struct file *f, struct error *err);

/* Returns how much was read, which is less than len only at the end. */
ssize_t file_read_at(const struct file *f, void *to, size_t len,
    uint64_t offset, struct error *err);
int file_write(const struct file *f, struct slice data, struct error *err);
/* Many pieces in few system calls.  The array is used up. */
int file_write_pieces(const struct file *f, struct slice *pieces, size_t count,
    struct error *err);
/* Two pieces in one system call. */
int file_write_pair(const struct file *f, struct slice first,
    struct slice second, struct error *err);
int file_write_at(const struct file *f, struct slice data, uint64_t offset,
    struct error *err);
/* Write out and empty b, if it holds at least `least' bytes. */
int file_drain(const struct file *f, struct buf *b, size_t least,
    struct error *err);
/* Write all of `from' at to's position. */
int file_copy(const struct file *to, const struct file *from,
    struct error *err);

/* Add the whole of a regular file to text. */
int file_read_all(const struct file *f, struct buf *text, struct error *err);
/* The same by name.  May return FILE_ABSENT. */
int file_load(const struct dir *d, const char *name, struct buf *text,
    struct error *err);
/*
 * Add lines to a file, making it if need be.  If its last line is unfinished,
 * `mend' is written first; it ends in a newline.  Nothing is synced.
 */
int file_append(const struct dir *d, const char *name, struct slice lines,
    const char *mend, struct error *err);

#endif
