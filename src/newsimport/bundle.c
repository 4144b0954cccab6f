/* bundle.c - zip and tar files, which unzip and tar unpack for us. */
#include "source.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "config.h"
#include "news/base/child.h"
#include "news/base/mem.h"

#define TAR_MAGIC_AT 257
#define TAR_SUM_AT 148
#define TAR_SUM_LEN 8

static bool
is_zip(struct slice start)
{
	return slice_starts(start, "PK\3\4");
}

/* The tar of Version 7 has no magic number, but all have a checksum. */
static bool
is_tar(struct slice start)
{
	char digits[TAR_SUM_LEN + 1] = "";
	unsigned long sum = TAR_SUM_LEN * ' ';

	if (start.len < BUNDLE_VIEW ||
	    !slice_has(slice_head(start, TAR_MAGIC_AT), '\0'))
		return false;
	memcpy(digits, start.p + TAR_SUM_AT, TAR_SUM_LEN);
	for (size_t i = 0; i < BUNDLE_VIEW; i++)
		if (i < TAR_SUM_AT || i >= TAR_SUM_AT + TAR_SUM_LEN)
			sum += (unsigned char)start.p[i];
	return strtoul(digits, NULL, 8) == sum ||
	    slice_starts(slice_from(start, TAR_MAGIC_AT), "ustar");
}

bool
bundle_is(struct slice start)
{
	return is_zip(start) || is_tar(start);
}

/* Blames the input for the program's failure, unless the disk is to blame. */
static int
run(const char *const argv[], uint64_t bytes, struct error *err)
{
	static const char *const env[] = { "LC_ALL=C",
		"TAR_OPTIONS=", "UNZIP=", NULL };
	static const int local[] = { ENOSPC, EDQUOT, EFBIG };
	const struct command command = { .argv = argv,
		.path = NEWS_HELPER_PATH,
		.env = env,
		/* A second more for each 100 KB: a file may be made for each
		   KB. */
		.timeout = HELPER_TIMEOUT + (unsigned)(bytes / (100 * KIB)) };
	struct child child;

	if (child_start(&child, &command, err) == -1)
		return -1;
	if (child_wait(&child, err) == 0)
		return 0;
	for (size_t i = 0; i < COUNT_OF(local); i++)
		if (strstr(err->text, strerror(local[i])) != NULL)
			return -1;
	if (child.exit_code > 0 && strstr(err->text, "disk full") == NULL)
		err->kind = ERROR_DATA;
	return -1;
}

static int
make_directories(struct bundle *b, const char *scratch, struct error *err)
{
	struct buf path = { 0 };

	/* With "./", no program can take the path for an option or a host. */
	buf_printf(&path, "%s%s/newsimport.XXXXXX",
	    scratch[0] == '/' ? "" : "./", scratch);
	if (mkdtemp(buf_string(&path)) == NULL) {
		error_sys(err, "no place to unpack; set TMPDIR: make %s",
		    path.p);
		buf_free(&path);
		return -1;
	}
	b->top = mem_string(buf_slice(&path));
	buf_add_string(&path, "/members");
	b->members = buf_string(&path);
	return mkdir(b->members, 0700) == -1 ?
	    error_sys(err, "make %s", b->members) :
	    0;
}

static int
save(struct stream *s, const char *path, struct error *err)
{
	struct file f;

	if (file_open(&f, NULL, path, O_WRONLY | O_CREAT | O_EXCL, err) == -1)
		return -1;
	return file_close(&f, stream_copy(s, &f, UINT64_MAX, err), err);
}

/* The longest path that the system takes bounds the recursion. */
/* NOLINTBEGIN(misc-no-recursion) */

struct sweep {
	const char *directory;
	bool remove;
	uint64_t *bytes;
};

static int sweep_tree(const char *path, bool remove, uint64_t *bytes,
    struct error *err);

static int
sweep_entry(void *context, const char *entry, struct error *err)
{
	const struct sweep *sweep = context;
	struct buf path = { 0 };
	int result;

	buf_printf(&path, "%s/%s", sweep->directory, entry);
	result =
	    sweep_tree(buf_string(&path), sweep->remove, sweep->bytes, err);
	buf_free(&path);
	return result;
}

/*
 * Take away the modes that would keep us out, add the files' sizes to *bytes,
 * and perhaps remove it all.
 */
static int
sweep_tree(const char *path, bool remove, uint64_t *bytes, struct error *err)
{
	struct sweep sweep = { path, remove, bytes };
	struct stat st;

	if (lstat(path, &st) == -1)
		return error_sys(err, "examine %s", path);
	if (S_ISREG(st.st_mode))
		*bytes += (uint64_t)st.st_size;
	if ((S_ISDIR(st.st_mode) ||
		(S_ISREG(st.st_mode) && !(st.st_mode & S_IRUSR))) &&
	    chmod(path, S_IRWXU) == -1)
		return error_sys(err, "change the mode of %s", path);
	if (S_ISDIR(st.st_mode) &&
	    dir_each(NULL, path, sweep_entry, &sweep, err) == -1)
		return -1;
	if (remove &&
	    unlinkat(AT_FDCWD, path, S_ISDIR(st.st_mode) ? AT_REMOVEDIR : 0) ==
		-1)
		return error_sys(err, "remove %s", path);
	return 0;
}

/* NOLINTEND(misc-no-recursion) */

int
bundle_unpack(struct bundle *b, struct stream *s, const char *scratch,
    struct error *err)
{
	const bool zip = is_zip(stream_view(s));
	struct buf copy = { 0 };
	uint64_t bytes = 0;
	int result;

	*b = (struct bundle){ 0 };
	if (make_directories(b, scratch, err) == -1)
		return -1;
	buf_printf(&copy, "%s/%s", b->top, zip ? "in.zip" : "in.tar");
	result = save(s, buf_string(&copy), err);
	/* Both refuse to write outside the directory.  -P: never ask. */
	if (result == 0)
		result = run(zip ? (const char *[]){ "unzip", "-qq", "-P", "",
				       copy.p, "-d", b->members, NULL } :
				   (const char *[]){ "tar", "-x", "-o", "-f",
				       copy.p, "-C", b->members, NULL },
		    s->offset, err);
	if (result == 0)
		result = dir_remove(NULL, copy.p, err);
	buf_free(&copy);
	if (result == 0 && sweep_tree(b->members, false, &bytes, err) == -1)
		return -1;
	if (result == 0)
		return bytes <= most_unpacked(s->offset) ?
		    0 :
		    error_set(err, ERROR_DATA, UNPACKS_TOO_MUCH);
	return zip ?
	    error_wrap(err, "a zip file, of which `unzip -p' may save more") :
	    error_wrap(err, "a tar file, of which `tar -x' may save more");
}

int
bundle_remove(struct bundle *b, int result, struct error *err)
{
	struct error own;
	uint64_t bytes = 0;

	if (b->top != NULL && sweep_tree(b->top, true, &bytes, &own) == -1 &&
	    result != -1) {
		*err = own;
		result = -1;
	}
	free(b->top);
	free(b->members);
	return result;
}
