/* file.c - open files that know their names. */
#include "news/base/file.h"

#include <sys/uio.h>

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/base/stream.h"

/* For one writev().  Where limits.h does not say, it is 1024. */
#if defined IOV_MAX && IOV_MAX < 256
#define MOST_PIECES IOV_MAX
#else
#define MOST_PIECES 256
#endif

const struct file file_stdin = { STDIN_FILENO, (char[]){ "standard input" } };
const struct file file_stdout = { STDOUT_FILENO,
	(char[]){ "standard output" } };

int
file_open_mode(struct file *f, const struct dir *d, const char *name, int flags,
    mode_t mode, struct error *err)
{
	*f = (struct file){ .fd = openat(dir_fd(d), name,
				flags | O_CLOEXEC | O_NOCTTY, mode) };
	if (f->fd == -1)
		return dir_error(err, flags & O_CREAT ? "create" : "open", d,
		    name);
	f->path = dir_path(d, name);
	return 0;
}

int
file_open(struct file *f, const struct dir *d, const char *name, int flags,
    struct error *err)
{
	return file_open_mode(f, d, name, flags, 0666, err);
}

int
file_open_input(struct file *f, const char *name, struct error *err)
{
	if (strcmp(name, "-") != 0)
		return file_open(f, NULL, name, O_RDONLY, err);
	*f = (struct file){ .fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) };
	if (f->fd == -1)
		return error_sys(err, "use %s", file_stdin.path);
	f->path = mem_string(slice_of(file_stdin.path));
	return 0;
}

int
file_open_optional(struct file *f, const struct dir *d, const char *name,
    int flags, struct error *err)
{
	if (file_open(f, d, name, flags, err) == 0)
		return 0;
	if (err->cause != ENOENT && err->cause != ENOTDIR)
		return -1;
	/* sys or history may be a link; so may an article that has expired. */
	return dir_absent(d, name, strchr(name, '/') == NULL, err);
}

int
file_create(struct file *f, const struct dir *d, const char *name, int flags,
    struct error *err)
{
	/* Charge ahead: the directory is nearly always there. */
	if (file_open(f, d, name, flags | O_CREAT, err) == 0)
		return 0;
	if (err->cause != ENOENT || dir_make_parents(d, name, err) == -1)
		return -1;
	return file_open(f, d, name, flags | O_CREAT, err);
}

void
file_unique_name(char name[UNIQUE_NAME_SIZE])
{
	struct timespec now = { 0 };
	uint64_t unique;

	(void)clock_gettime(CLOCK_REALTIME, &now); /* only the order needs it */
	os_random(&unique, sizeof unique);
	(void)snprintf(name, UNIQUE_NAME_SIZE, "%lld.%06ld.%012" PRIx64,
	    (long long)now.tv_sec, now.tv_nsec / 1000, unique >> 16);
}

int
file_scratch(struct file *f, const struct dir *d, bool small, struct error *err)
{
	char name[1 + UNIQUE_NAME_SIZE] = ".";

	if (small && (f->fd = os_memory_file()) != -1) {
		f->path = mem_string(slice_of("a scratch file in memory"));
		return 0;
	}
	file_unique_name(name + 1);
	if (file_open_mode(f, d, name, O_RDWR | O_CREAT | O_EXCL, 0600, err) ==
	    -1)
		return -1;
	if (dir_remove(d, name, err) == -1) {
		file_drop(f);
		return -1;
	}
	return 0;
}

void
file_drop(struct file *f)
{
	struct error ignored;

	(void)file_close(f, -1, &ignored);
}

int
file_close(struct file *f, int result, struct error *err)
{
	if (file_is_open(f) && close(f->fd) == -1 && result != -1)
		result = error_sys(err, "close %s", f->path);
	free(f->path);
	*f = (struct file){ .fd = -1 };
	return result;
}

int
file_stat(const struct file *f, struct stat *st, struct error *err)
{
	if (fstat(f->fd, st) == -1)
		return error_sys(err, "examine %s", f->path);
	return 0;
}

bool
file_unchanged(const struct stat *before, const struct stat *now)
{
	return before->st_ino == now->st_ino &&
	    before->st_size == now->st_size &&
	    os_mtime(before) == os_mtime(now);
}

int
file_size(const struct file *f, uint64_t *size, struct error *err)
{
	struct stat st;

	if (file_stat(f, &st, err) == -1)
		return -1;
	*size = (uint64_t)st.st_size;
	return 0;
}

int
file_seek(const struct file *f, uint64_t offset, struct error *err)
{
	if (lseek(f->fd, (off_t)offset, SEEK_SET) == -1)
		return error_sys(err, "seek in %s", f->path);
	return 0;
}

int
file_truncate(const struct file *f, uint64_t size, struct error *err)
{
	if (ftruncate(f->fd, (off_t)size) == -1)
		return error_sys(err, "truncate %s", f->path);
	return 0;
}

int
file_sync(const struct file *f, struct error *err)
{
	if (os_fdatasync(f->fd) == -1)
		return error_sys(err, "sync %s", f->path);
	return 0;
}

ssize_t
file_read_at(const struct file *f, void *to, size_t len, uint64_t offset,
    struct error *err)
{
	size_t done = 0;

	while (done < len) {
		ssize_t n = pread(f->fd, (char *)to + done, len - done,
		    (off_t)(offset + done));

		if (n == 0)
			break;
		if (n > 0)
			done += (size_t)n;
		else if (errno != EINTR)
			return error_sys(err, "read %s", f->path);
	}
	return (ssize_t)done;
}

/* Judge what a write returned: how many bytes to count as done, or -1. */
static ssize_t
written(const struct file *f, ssize_t n, struct error *err)
{
	if (n > 0)
		return n;
	if (n == 0)
		errno = EIO;
	return errno == EINTR ? 0 : error_sys(err, "write %s", f->path);
}

int
file_write(const struct file *f, struct slice data, struct error *err)
{
	while (data.len > 0) {
		ssize_t n = written(f, write(f->fd, data.p, data.len), err);

		if (n == -1)
			return -1;
		data = slice_from(data, (size_t)n);
	}
	return 0;
}

int
file_write_pieces(const struct file *f, struct slice *pieces, size_t count,
    struct error *err)
{
	const struct slice *end = pieces + count;

	for (size_t done = 0;;) {
		struct iovec v[MOST_PIECES];
		int used = 0;
		ssize_t n;

		while (pieces < end && done >= pieces->len)
			done -= pieces++->len;
		if (pieces == end)
			return 0;
		*pieces = slice_from(*pieces, done);
		if (pieces + 1 == end)
			return file_write(f, *pieces, err);
		for (; used < MOST_PIECES && pieces + used < end; used++)
			v[used] = (struct iovec){ (void *)pieces[used].p,
				pieces[used].len };
		if ((n = written(f, writev(f->fd, v, used), err)) == -1)
			return -1;
		done = (size_t)n;
	}
}

int
file_write_pair(const struct file *f, struct slice first, struct slice second,
    struct error *err)
{
	return file_write_pieces(f, (struct slice[]){ first, second }, 2, err);
}

int
file_write_at(const struct file *f, struct slice data, uint64_t offset,
    struct error *err)
{
	while (data.len > 0) {
		ssize_t n = written(f,
		    pwrite(f->fd, data.p, data.len, (off_t)offset), err);

		if (n == -1)
			return -1;
		data = slice_from(data, (size_t)n);
		offset += (size_t)n;
	}
	return 0;
}

int
file_drain(const struct file *f, struct buf *b, size_t least, struct error *err)
{
	struct slice data = buf_slice(b);

	if (data.len < least)
		return 0;
	b->len = 0;
	return file_write(f, data, err);
}

int
file_copy(const struct file *to, const struct file *from, struct error *err)
{
	struct stream s;
	int result;

	stream_from_range(&s, from, 0, STREAM_NO_END);
	result = stream_copy(&s, to, STREAM_NO_END, err);
	stream_free(&s);
	return result;
}

int
file_read_all(const struct file *f, struct buf *text, struct error *err)
{
	uint64_t size;
	ssize_t n;

	if (file_size(f, &size, err) == -1)
		return -1;
	if (size > SIZE_MAX / 4)
		return error_set(err, ERROR_DATA, "read %s: too large",
		    f->path);
	n = file_read_at(f, buf_reserve(text, (size_t)size), (size_t)size, 0,
	    err);
	if (n == -1)
		return -1;
	text->len += (size_t)n;
	return 0;
}

int
file_load(const struct dir *d, const char *name, struct buf *text,
    struct error *err)
{
	struct file f;
	int result = file_open_optional(&f, d, name, O_RDONLY, err);

	if (result == 0)
		result = file_read_all(&f, text, err);
	file_drop(&f);
	return result;
}

int
file_append(const struct dir *d, const char *name, struct slice lines,
    const char *mend, struct error *err)
{
	struct file f;
	uint64_t size = 0;
	char last = '\n';
	int result;

	if (file_create(&f, d, name, O_RDWR | O_APPEND, err) == -1)
		return -1;
	if (file_size(&f, &size, err) == -1 ||
	    (size > 0 && file_read_at(&f, &last, 1, size - 1, err) == -1))
		result = -1;
	else
		result = file_write_pair(&f, slice_of(last == '\n' ? "" : mend),
		    lines, err);
	return file_close(&f, result, err);
}
