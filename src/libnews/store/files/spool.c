/* spool.c - where articles are kept. */
#include "news/store/files/spool.h"

#include <sys/statvfs.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "news/base/draft.h"
#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/format/histline.h"

/* Write the group's directory to n, and return where it ends. */
static char *
add_directory(struct spool_name *n, struct slice group)
{
	group = slice_head(group, sizeof n->text - 32);
	for (size_t i = 0; i < group.len; i++)
		n->text[i] = (char)(group.p[i] == '.' ? '/' : group.p[i]);
	return n->text + group.len;
}

const char *
spool_name(struct spool_name *n, struct link link)
{
	char *slash = add_directory(n, link.group), *end = slash + 2;

	for (uint32_t rest = link.number; rest >= 10; rest /= 10)
		end++;
	*slash = '/';
	for (*end = '\0'; --end > slash; link.number /= 10)
		*end = (char)('0' + link.number % 10);
	return n->text;
}

const char *
spool_group_file(struct spool_name *n, struct slice group, const char *file)
{
	char *end = add_directory(n, group);

	if (file != NULL) {
		size_t len = strnlen(file, 30);

		*end++ = '/';
		memcpy(end, file, len);
		end += len;
	}
	*end = '\0';
	return n->text;
}

/* Drop NEWSARTS from the front of a name. */
static struct slice
relative(const struct site *site, struct slice name)
{
	struct slice rest = slice_from(name, strlen(site->arts.path));

	if (slice_starts(name, site->arts.path) && slice_starts(rest, "/"))
		return slice_from(rest, 1);
	return name;
}

bool
spool_parse_name(const struct site *site, struct slice name,
    struct spool_name *n, struct link *link)
{
	char *last = NULL;

	name = relative(site, name);
	if (name.len > sizeof n->text)
		return false;
	for (size_t i = 0; i < name.len; i++) {
		n->text[i] = (char)(name.p[i] == '/' ? '.' : name.p[i]);
		if (name.p[i] == '/')
			last = &n->text[i];
	}
	if (last == NULL)
		return false;
	*last = '/';
	return link_parse((struct slice){ n->text, name.len }, '/', link);
}

int
spool_probe(const struct site *site, struct link link, enum spool_slot *slot,
    struct error *err)
{
	struct spool_name n;
	struct stat st;

	if (fstatat(site->arts.fd, spool_name(&n, link), &st,
		AT_SYMLINK_NOFOLLOW) == 0)
		*slot = SLOT_TAKEN;
	else if (errno == ENOTDIR || errno == ENAMETOOLONG || errno == ELOOP)
		*slot = SLOT_IMPOSSIBLE;
	else if (errno == ENOENT)
		*slot = SLOT_FREE;
	else
		return dir_error(err, "examine", &site->arts, n.text);
	/* Below a missing directory, the system has not looked at the rest. */
	while (*slot == SLOT_FREE && link.group.len > 255)
		if (slice_cut(&link.group, '.').len > 255)
			*slot = SLOT_IMPOSSIBLE;
	return 0;
}

static int
write_article(const struct site *site, const char *name, struct slice head,
    struct slice body, struct error *err)
{
	struct file f;

	if (file_create(&f, &site->arts, name, O_WRONLY | O_EXCL, err) == -1)
		return -1;
	return file_close(&f, file_write_pair(&f, head, body, err), err);
}

/* As spool_link_out(), from a name in the spool. */
static int
link_article(const struct site *site, const char *from, const struct dir *d,
    const char *name, struct error *err)
{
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
	if (errno == EXDEV || errno == EMLINK || errno == EPERM ||
	    errno == ENOTSUP)
		return SPOOL_MUST_COPY;
	return dir_error(err, "link", d, name);
}

int
spool_link_out(const struct site *site, struct link link, const struct dir *d,
    const char *name, struct error *err)
{
	struct spool_name n;

	return link_article(site, spool_name(&n, link), d, name, err);
}

int
spool_store(const struct site *site, const struct link *links, size_t count,
    struct slice head, struct slice body, struct error *err)
{
	struct spool_name first, other;
	int result =
	    write_article(site, spool_name(&first, links[0]), head, body, err);

	for (size_t i = 1; i < count && result == 0; i++) {
		result = link_article(site, first.text, &site->arts,
		    spool_name(&other, links[i]), err);
		if (result == SPOOL_MUST_COPY) {
			result =
			    write_article(site, other.text, head, body, err);
			first = other;
		}
	}
	return result;
}

int
spool_replace(const struct site *site, struct link link, struct slice text,
    struct error *err)
{
	struct spool_name n;

	return file_replace(&site->arts, spool_name(&n, link), text, err);
}

int
spool_stat(const struct site *site, struct link link, struct stat *st,
    struct error *err)
{
	struct spool_name n;
	int result = dir_stat(&site->arts, spool_name(&n, link), st, err);

	/* A directory is a group such as alt.2600, not an article. */
	return result == 0 && !S_ISREG(st->st_mode) ? FILE_ABSENT : result;
}

int
spool_remove(const struct site *site, struct link link, struct error *err)
{
	struct spool_name n;
	struct error ignored;
	struct stat st;
	int result = dir_remove(&site->arts, spool_name(&n, link), err);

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
	struct spool_name n;

	barrier_note(barrier, &site->arts, spool_name(&n, link), change);
}

int
spool_open(const struct site *site, struct slice name, struct file *f,
    uint64_t *size, struct error *err)
{
	char *path = mem_string(relative(site, name));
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
	*size = (uint64_t)st.st_size;
	return result;
}

bool
spool_add_exactly(const struct site *site, struct slice name, size_t size,
    struct buf *text)
{
	struct spool_name n;
	bool exact;
	int fd;

	name = relative(site, name);
	if (size == 0 || name.len >= sizeof n.text)
		return false;
	memcpy(n.text, name.p, name.len);
	n.text[name.len] = '\0';
	fd = openat(site->arts.fd, n.text,
	    O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY | os_no_atime());
	if (fd == -1)
		return false;
	exact = pread(fd, buf_reserve(text, size + 1), size + 1, 0) ==
	    (ssize_t)size;
	(void)close(fd);
	text->len += exact ? size : 0;
	return exact;
}

int
spool_load(const struct site *site, struct link link, size_t most,
    struct buf *text, struct error *err)
{
	struct spool_name n;
	struct file f;
	uint64_t size;
	ssize_t got;
	int result =
	    spool_open(site, slice_of(spool_name(&n, link)), &f, &size, err);

	text->len = 0;
	if (result != 0)
		return result;
	if (most > size)
		most = (size_t)size;
	got = file_read_at(&f, buf_reserve(text, most), most, 0, err);
	file_drop(&f);
	if (got == -1)
		return -1;
	text->len = (size_t)got;
	return 0;
}

int
spool_load_any(const struct site *site, struct slice links, size_t most,
    struct buf *text, struct error *err)
{
	struct histlink l;
	int result = FILE_ABSENT;

	while (result == FILE_ABSENT && histline_next(&links, &l))
		if (l.state == LINK_LIVE)
			result = spool_load(site, l.link, most, text, err);
	return result;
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
	struct spool_name n;

	numbers->count = 0;
	if (dir_each(&site->arts, spool_group_file(&n, group, NULL), add_number,
		numbers, err) == -1)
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
	struct spool_name n;

	*highest = 0;
	if (dir_each(&site->arts, spool_group_file(&n, group, NULL),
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
	struct spool_name n;
	struct stat st = { 0 };
	int result = 0;

	/* With a dot it is no group: in.coming, out.going, .overview. */
	if (strchr(entry, '.') != NULL ||
	    (w->parent.len == 0 && strcmp(entry, "lost+found") == 0))
		return 0;
	buf_printf(&group, "%.*s%s%s", SLICE_ARGS(w->parent),
	    w->parent.len > 0 ? "." : "", entry);
	if (group_name_valid(buf_slice(&group)))
		result = dir_stat(&w->site->arts,
		    spool_group_file(&n, buf_slice(&group), NULL), &st, err);
	if (result == -1 || !S_ISDIR(st.st_mode)) {
		buf_free(&group);
		return result == -1 && err->cause != ELOOP ? -1 : 0;
	}
	w->found.v = mem_grow(w->found.v, w->found.count, &w->found.room,
	    sizeof *w->found.v);
	w->found.v[w->found.count++] = buf_string(&group);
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
		struct spool_name n;

		w.parent = slice_of(group);
		result = dir_each(&site->arts,
		    spool_group_file(&n, w.parent, NULL), find_group, &w, err);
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
	struct spool_name n;

	return dir_make_parents(&site->arts, spool_group_file(&n, group, "1"),
	    err);
}

int
spool_remove_group(const struct site *site, struct slice group,
    struct error *err)
{
	struct spool_name n;

	if (unlinkat(site->arts.fd, spool_group_file(&n, group, NULL),
		AT_REMOVEDIR) == 0)
		return 0;
	/* The last two are a mount point, and a link to another disk. */
	if (errno == ENOENT || errno == ENOTEMPTY || errno == EEXIST ||
	    errno == EBUSY || errno == ENOTDIR)
		return 0;
	return dir_error(err, "remove directory", &site->arts, n.text);
}

int
spool_nearly_full(const struct site *site, bool *full, struct error *err)
{
	const uint64_t percent = site->conf.min_free;
	struct statvfs fs;

	if (fstatvfs(site->arts.fd, &fs) == -1)
		return error_sys(err, "measure free space in %s",
		    site->arts.path);
	*full = (uint64_t)fs.f_bavail * 100 < fs.f_blocks * percent ||
	    (uint64_t)fs.f_favail * 100 < fs.f_files * percent;
	return 0;
}
