/* spool.c - the files and directories of the spool. */
#include "spool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "news/base/draft.h"
#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/site/escapes.h"

const char *
spool_name(const struct site *site, struct link_name *n, struct link link)
{
	return escape_name(site, slice_of(link_name(n, link)), n).p;
}

const char *
spool_group_name(const struct site *site, struct link_name *n,
    struct slice group, const char *file)
{
	return escape_name(site, slice_of(group_file_name(n, group, file)), n)
	    .p;
}

int
spool_probe(const struct site *site, struct link link, enum spool_slot *slot,
    struct error *err)
{
	struct link_name n;
	struct stat st;

	if (fstatat(site->arts.fd, spool_name(site, &n, link), &st,
		AT_SYMLINK_NOFOLLOW) == 0)
		*slot = SLOT_TAKEN;
	else if (errno == ENOTDIR || errno == ENAMETOOLONG || errno == ELOOP)
		*slot = SLOT_IMPOSSIBLE;
	else if (errno == ENOENT)
		*slot = SLOT_FREE;
	else
		return dir_error(err, "examine", &site->arts, n.text);
	/* Below a missing directory, the system has not looked at the rest. */
	for (struct slice rest = slice_of(n.text);
	     *slot == SLOT_FREE && rest.len > 255;)
		if (slice_cut(&rest, '/').len > 255)
			*slot = SLOT_IMPOSSIBLE;
	return 0;
}

/* A file's time is the only record, outside history, of when it came. */
static int
set_arrival(const struct file *f, int64_t arrival, struct error *err)
{
	const struct timespec then = { .tv_sec = (time_t)arrival };

	if (futimens(f->fd, (const struct timespec[]){ then, then }) == -1)
		return error_sys(err, "set the time of %s", f->path);
	return 0;
}

static int
write_article(const struct site *site, const char *name,
    const struct new_article *a, struct error *err)
{
	struct file f;
	int result;

	if (file_create(&f, &site->arts, name, O_WRONLY | O_EXCL, err) == -1)
		return -1;
	result = file_write_pair(&f, a->head, a->body, err);
	if (result == 0 && a->moved)
		result = set_arrival(&f, a->arrival, err);
	return file_close(&f, result, err);
}

/* As spool_link_out(), from a name in the spool. */
static int
link_article(const struct site *site, const char *from, const struct dir *d,
    const char *name, struct error *err)
{
	/* The last two are one on Linux, but not on NetBSD or macOS. */
	static const int unlinkable[] = { EXDEV, EMLINK, EPERM, ENOTSUP,
		EOPNOTSUPP };
	/* A C News spool may have symbolic links for cross-posts. */
	const int flags = AT_SYMLINK_FOLLOW;

	if (linkat(site->arts.fd, from, d->fd, name, flags) == 0)
		return 0;
	if (errno == ENOENT) {
		if (dir_make_parents(d, name, err) == -1)
			return -1;
		if (linkat(site->arts.fd, from, d->fd, name, flags) == 0)
			return 0;
	}
	/* Not a symbolic link: each name must be free to expire by itself. */
	for (size_t i = 0; i < COUNT_OF(unlinkable); i++)
		if (errno == unlinkable[i])
			return STORE_MUST_COPY;
	return dir_error(err, "link", d, name);
}

int
spool_link_out(const struct site *site, struct link link, const struct dir *d,
    const char *name, struct error *err)
{
	struct link_name n;

	return link_article(site, spool_name(site, &n, link), d, name, err);
}

int
spool_store(const struct site *site, const struct new_article *a,
    struct error *err)
{
	struct link_name first, other;
	int result =
	    write_article(site, spool_name(site, &first, a->links[0]), a, err);

	for (size_t i = 1; i < a->count && result == 0; i++) {
		result = link_article(site, first.text, &site->arts,
		    spool_name(site, &other, a->links[i]), err);
		if (result == STORE_MUST_COPY) {
			result = write_article(site, other.text, a, err);
			first = other;
		}
	}
	return result;
}

int
spool_stat(const struct site *site, struct link link, struct stat *st,
    struct error *err)
{
	struct link_name n;
	int result = dir_stat(&site->arts, spool_name(site, &n, link), st, err);

	/* A directory is a group such as alt.2600, not an article. */
	return result == 0 && !S_ISREG(st->st_mode) ? FILE_ABSENT : result;
}

int
spool_remove(const struct site *site, struct link link, struct error *err)
{
	struct link_name n;
	struct error ignored;
	struct stat st;
	int result = dir_remove(&site->arts, spool_name(site, &n, link), err);

	if (result == -1 &&
	    (err->cause == ENAMETOOLONG ||
		spool_stat(site, link, &st, &ignored) == FILE_ABSENT))
		return FILE_ABSENT;
	return result;
}

void
spool_note(const struct site *site, struct barrier *barrier, struct link link,
    enum change change)
{
	struct link_name n;

	barrier_note(barrier, &site->arts, spool_name(site, &n, link), change);
}

struct slice
spool_queued_name(const struct site *site, struct link_name *n,
    struct slice name)
{
	name = name_within(site->arts.path, name);
	return slice_starts(name, "/") ? name : escape_name(site, name, n);
}

int
spool_open(const struct site *site, struct slice name, struct file *f,
    struct stored *stored, struct error *err)
{
	struct link_name n;
	char *path = mem_string(spool_queued_name(site, &n, name));
	struct stat st = { 0 };
	const int flags = O_RDONLY | O_NONBLOCK;
	int result = file_open_optional(f, &site->arts, path,
	    flags | os_no_atime(), err);

	if (result == -1 && err->cause == EPERM)
		result = file_open_optional(f, &site->arts, path, flags, err);
	free(path);
	if (result == -1 && err->cause == ENAMETOOLONG)
		result = FILE_ABSENT;
	if (result == 0)
		result = file_stat(f, &st, err);
	if (result == 0 && !S_ISREG(st.st_mode))
		result = FILE_ABSENT;
	if (result != 0)
		file_drop(f);
	*stored = (struct stored){ (uint64_t)st.st_size, st.st_mtime };
	return result;
}

bool
spool_load_exactly(const struct site *site, struct slice name, size_t size,
    struct buf *text)
{
	struct link_name n;
	bool exact;
	int fd;

	name = spool_queued_name(site, &n, name);
	if (size == 0 || name.len >= sizeof n.text)
		return false;
	memmove(n.text, name.p, name.len);
	n.text[name.len] = '\0';
	fd = openat(site->arts.fd, n.text,
	    O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY | os_no_atime());
	if (fd == -1)
		return false;
	text->len = 0;
	exact = pread(fd, buf_reserve(text, size + 1), size + 1, 0) ==
	    (ssize_t)size;
	(void)close(fd);
	text->len = exact ? size : 0;
	return exact;
}

int
spool_load(const struct site *site, struct slice name, size_t most,
    struct buf *text, struct stored *stored, struct error *err)
{
	struct file f;
	ssize_t got;
	int result = spool_open(site, name, &f, stored, err);

	text->len = 0;
	if (result != 0)
		return result;
	if (most > stored->size)
		most = (size_t)stored->size;
	got = file_read_at(&f, buf_reserve(text, most), most, 0, err);
	file_drop(&f);
	if (got == -1)
		return -1;
	text->len = (size_t)got;
	return 0;
}

int
spool_detach(const struct site *site, struct link link, struct error *err)
{
	struct buf text = { 0 };
	struct stored stored;
	struct link_name n;
	struct draft d;
	struct stat st;
	int result;

	if (fstatat(site->arts.fd, spool_name(site, &n, link), &st,
		AT_SYMLINK_NOFOLLOW) == -1)
		return errno == ENOENT || errno == ENOTDIR ||
			errno == ENAMETOOLONG ?
		    0 :
		    dir_error(err, "examine", &site->arts, n.text);
	if (!S_ISLNK(st.st_mode))
		return 0;
	result =
	    spool_load(site, slice_of(n.text), SIZE_MAX, &text, &stored, err);
	if (result == 0 &&
	    (result = draft_begin(&d, &site->arts, n.text, err)) == 0) {
		if ((result = file_drain(&d.file, &text, 0, err)) == 0)
			result = set_arrival(&d.file, stored.arrival, err);
		result = draft_finish(&d, result, err);
	}
	buf_free(&text);
	return result == -1 ? -1 : 0;
}

/* Is this the name of an article, as we would write it? */
static bool
article_number(const char *entry, uint32_t *number)
{
	uint64_t n;

	if (entry[0] == '0' || !slice_number(slice_of(entry), NUMBER_MAX, &n))
		return false;
	*number = (uint32_t)n;
	return true;
}

static int
add_number(void *context, const char *entry, struct error *err)
{
	struct numbers *numbers = context;

	(void)err;
	numbers->v = mem_grow(numbers->v, numbers->count, &numbers->room,
	    sizeof *numbers->v);
	if (article_number(entry, &numbers->v[numbers->count]))
		numbers->count++;
	return 0;
}

static int
compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

int
spool_numbers(const struct site *site, struct slice group,
    struct numbers *numbers, struct error *err)
{
	struct link_name n;

	numbers->count = 0;
	if (dir_each(&site->arts, spool_group_name(site, &n, group, NULL),
		add_number, numbers, err) == -1)
		return err->cause == ENAMETOOLONG ? 0 : -1;
	mem_sort(numbers->v, numbers->count, sizeof *numbers->v,
	    compare_numbers);
	return 0;
}

static int
raise_highest(void *context, const char *entry, struct error *err)
{
	uint32_t *highest = context, number;

	(void)err;
	if (article_number(entry, &number) && number > *highest)
		*highest = number;
	return 0;
}

int
spool_highest(const struct site *site, struct slice group, uint32_t *highest,
    struct error *err)
{
	struct link_name n;

	*highest = 0;
	if (dir_each(&site->arts, spool_group_name(site, &n, group, NULL),
		raise_highest, highest, err) == -1)
		return -1;
	return 0;
}

/* The groups whose directories are still to be looked into. */
struct walk {
	const struct site *site;
	struct names found;
	struct slice parent;
};

static int
find_group(void *context, const char *entry, struct error *err)
{
	struct walk *w = context;
	struct buf group = { 0 };
	struct link_name n;
	struct stat st = { 0 };
	uint32_t number;
	int result = 0;

	/* With a dot it is no group: in.coming, out.going, .overview. */
	if (strchr(entry, '.') != NULL ||
	    (w->parent.len == 0 && strcmp(entry, "lost+found") == 0))
		return 0;
	buf_printf(&group, "%.*s%s", SLICE_ARGS(w->parent),
	    w->parent.len > 0 ? "." : "");
	unescape_name(w->site, slice_of(entry), &group);
	if (group_name_valid(buf_slice(&group)))
		result = dir_stat(&w->site->arts,
		    spool_group_name(w->site, &n, buf_slice(&group), NULL), &st,
		    err);
	/*
	 * A dead link is a disk that is away, unless it was once a cross-post.
	 */
	if (result == FILE_ABSENT && !article_number(entry, &number))
		result = dir_absent(&w->site->arts, n.text, true, err);
	if (result == -1 || !S_ISDIR(st.st_mode)) {
		buf_free(&group);
		return result == -1 && err->cause != ELOOP ? -1 : 0;
	}
	names_add(&w->found, buf_string(&group));
	return 0;
}

int
spool_each_group(const struct site *site,
    int (*visit)(void *context, struct slice group, struct error *err),
    void *context, struct error *err)
{
	struct walk w = { .site = site };
	int result = dir_each(&site->arts, ".", find_group, &w, err);

	while (result != -1 && w.found.count > 0) {
		char *group = w.found.v[--w.found.count];
		struct link_name n;

		w.parent = slice_of(group);
		result = dir_each(&site->arts,
		    spool_group_name(site, &n, w.parent, NULL), find_group, &w,
		    err);
		if (result == 0)
			result = visit(context, w.parent, err);
		free(group);
	}
	names_free(&w.found);
	return result == -1 ? -1 : 0;
}

int
spool_make_group(const struct site *site, struct slice group, struct error *err)
{
	struct link_name n;

	return dir_make_parents(&site->arts,
	    spool_group_name(site, &n, group, "1"), err);
}

int
spool_remove_group(const struct site *site, struct slice group,
    struct error *err)
{
	struct link_name n;

	if (unlinkat(site->arts.fd, spool_group_name(site, &n, group, NULL),
		AT_REMOVEDIR) == 0)
		return 0;
	/* The last two are a mount point, and a link to another disk. */
	if (errno == ENOENT || errno == ENOTEMPTY || errno == EEXIST ||
	    errno == EBUSY || errno == ENOTDIR)
		return 0;
	return dir_error(err, "remove directory", &site->arts, n.text);
}
