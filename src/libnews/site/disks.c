/* disks.c - telling a disk that is away from articles that have gone. */
#include "news/site/disks.h"

#include <errno.h>
#include <stdlib.h>

#include "news/base/draft.h"
#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/site/statefile.h"

#define DISKS_FILE "disks"
#define MARKER_TEXT         \
	"#tidings-disk 1\n" \
	"Without this file, Tidings takes this directory's disk to be away.\n"

/* A site from before there was a list has this once it has filed anything. */
#define SIGN_OF_USE "journal"

static const struct state_format format = { "#tidings-disks", 1, STATE_EDITED,
	NULL };

struct listing {
	const struct site *site;
	struct buf kept; /* a newline, then the directories that still exist */
	bool given_up;	 /* one does not */
	const char *sought;
	bool found;
	struct error *away; /* filled in for the first that lacks its marker */
	bool missing;
};

static int
report_away(const struct site *site, const char *directory, struct error *err)
{
	char *path = dir_path(&site->arts, directory);
	struct stat st;

	/* For a link that leads nowhere, dir_stat() has given a better message.
	 */
	if (dir_stat(&site->arts, directory, &st, err) != -1)
		error_set(err, ERROR_SYSTEM,
		    "the disk for %s is away; mount it, or if it is lost for good, make an empty file %s/%s and run newscheck -r",
		    path, path, DISK_MARKER);
	err->cause = DISK_AWAY;
	free(path);
	return -1;
}

static int
check_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct listing *l = context;
	const int arts = l->site->arts.fd;
	char *directory = mem_string(line);
	struct buf marker = { 0 };
	struct stat st;
	bool exists = true;

	(void)number;
	(void)err;
	buf_printf(&marker, "%s/%s", directory, DISK_MARKER);
	if (fstatat(arts, buf_string(&marker), &st, 0) == -1 &&
	    errno == ENOENT) {
		/* The admin gives a disk up by removing its link or its mount
		 * point. */
		exists =
		    fstatat(arts, directory, &st, AT_SYMLINK_NOFOLLOW) == 0 ||
		    errno != ENOENT;
		if (exists && !l->missing)
			(void)report_away(l->site, directory, l->away);
		l->missing |= exists;
		l->given_up |= !exists;
	}
	if (exists) {
		buf_printf(&l->kept, "%s\n", directory);
		l->found |= l->sought != NULL && slice_is(line, l->sought);
	}
	buf_free(&marker);
	free(directory);
	return 0;
}

/* May return FILE_ABSENT. */
static int
read_list(struct listing *l, struct error *err)
{
	int result;

	l->away = err;
	buf_add_char(&l->kept, '\n');
	result = state_each_line(&format, &l->site->ctl, DISKS_FILE, check_line,
	    l, err);
	return l->missing ? -1 : result;
}

bool
disks_expected(const struct site *site)
{
	struct error ignored; /* whoever needs the file will report it */
	struct stat st;

	return dir_stat(&site->ctl, DISKS_FILE, &st, &ignored) == 0 ||
	    dir_stat(&site->ctl, SIGN_OF_USE, &st, &ignored) == 0;
}

struct contents {
	const struct dir *arts;
	bool used;
};

static int
note_entry(void *context, const char *entry, struct error *err)
{
	struct contents *c = context;
	struct stat st;

	if (c->used || strcmp(entry, "lost+found") == 0)
		return 0;
	if (dir_stat(c->arts, entry, &st, err) == -1)
		return -1;
	c->used = S_ISDIR(st.st_mode) || strcmp(entry, DISK_MARKER) == 0;
	return 0;
}

static int
check_all(struct listing *l, struct error *err)
{
	const struct site *site = l->site;
	struct contents c = { .arts = &site->arts };
	const int result = read_list(l, err);

	if (result == -1)
		return err->cause == EACCES && !site->ours ? 0 : -1;
	if (result == 0 || !disks_expected(site))
		return 0;
	/* With no list yet: a spool that has been used has a directory. */
	if (dir_each(&site->arts, ".", note_entry, &c, err) == -1)
		return -1;
	return c.used ? 0 : report_away(site, ".", err);
}

int
disks_check(const struct site *site, struct error *err)
{
	struct listing l = { .site = site };
	const int result = check_all(&l, err);

	buf_free(&l.kept);
	return result;
}

/* Some file systems claim 2^63 files, which no integer could multiply. */
static bool
is_below(uint64_t part, uint64_t whole, uint64_t percent)
{
	return (double)part * 100 < (double)whole * (double)percent;
}

int
disk_nearly_full(const struct site *site, struct slice name, struct error *err)
{
	const uint64_t percent = site->conf.min_free;
	struct buf path = { 0 };
	struct os_space fs;
	int result;

	buf_printf(&path, "%s/%.*s", site->arts.path, SLICE_ARGS(name));
	/* Whatever else is wrong with the name, removing will meet it. */
	while ((result = os_space(buf_string(&path), &fs)) == -1 &&
	    errno != EIO && path.len > strlen(site->arts.path))
		path.len = (size_t)(strrchr(path.p, '/') - path.p);
	if (result == -1)
		error_sys(err, "measure free space in %s", path.p);
	else
		result = is_below(fs.free_bytes, fs.bytes, percent) ||
		    is_below(fs.free_files, fs.files, percent);
	buf_free(&path);
	return result;
}

int
disks_nearly_full(const struct site *site, struct error *err)
{
	struct listing l = { .site = site };
	int result = check_all(&l, err);
	struct slice rest = buf_slice(&l.kept);
	struct slice directory = slice_of(".");

	while (result == 0 &&
	    (result = disk_nearly_full(site, directory, err)) == 0 &&
	    slice_item(&rest, '\n', &directory))
		continue;
	buf_free(&l.kept);
	return result;
}

/* `seen' has the devices that are counted already, each between newlines. */
static int
add_space(const struct site *site, struct slice directory, struct buf *seen,
    struct disk_space *space, struct error *err)
{
	struct buf path = { 0 }, device = { 0 };
	struct os_space fs;
	struct stat st;
	int result = 0;

	buf_printf(&path, "%s/%.*s", site->arts.path, SLICE_ARGS(directory));
	if (stat(buf_string(&path), &st) == -1 || os_space(path.p, &fs) == -1) {
		if (errno != EACCES || site->ours)
			result =
			    error_sys(err, "measure free space in %s", path.p);
	} else {
		buf_printf(&device, "\n%ju\n", (uintmax_t)st.st_dev);
		if (slice_search(buf_slice(seen), buf_string(&device)) ==
		    seen->len) {
			space->used += fs.used_bytes;
			space->free += fs.free_bytes;
			buf_add(seen, buf_slice(&device));
		}
	}
	buf_free(&path);
	buf_free(&device);
	return result;
}

int
disks_space(const struct site *site, struct disk_space *space,
    struct error *err)
{
	struct listing l = { .site = site };
	int result = check_all(&l, err);
	struct slice rest = buf_slice(&l.kept);
	struct slice directory = slice_of(".");
	struct buf seen = { 0 };

	*space = (struct disk_space){ 0 };
	while (result == 0 &&
	    (result = add_space(site, directory, &seen, space, err)) == 0 &&
	    slice_item(&rest, '\n', &directory))
		continue;
	buf_free(&seen);
	buf_free(&l.kept);
	return result;
}

static int
write_list(const struct listing *l, struct error *err)
{
	return state_replace(&format, &l->site->ctl, DISKS_FILE, err, "%.*s",
	    SLICE_ARGS(buf_slice(&l->kept)));
}

int
disks_update(const struct turn *turn, struct buf *known, struct error *err)
{
	struct listing l = { .site = turn->site, .away = err };
	int result = 0;

	if (known != NULL && known->len > 0)
		result = settings_parse(DISKS_FILE, buf_slice(known),
		    check_line, &l, err);
	if (known == NULL || known->len == 0 || l.missing || l.given_up) {
		buf_free(&l.kept);
		l = (struct listing){ .site = turn->site };
		result = check_all(&l, err);
	}
	if (result == 0 && known != NULL && known->len == 0)
		buf_add(known, buf_slice(&l.kept));
	/* A full disk must not stop expire; a later turn will find room. */
	if (result == 0 && l.given_up && write_list(&l, err) == -1 &&
	    err->cause != ENOSPC && err->cause != EDQUOT)
		result = -1;
	buf_free(&l.kept);
	return result;
}

static int
add_disk(const struct site *site, const char *directory, struct error *err)
{
	struct listing l = { .site = site, .sought = directory };
	struct dir d = { 0 };
	int result = read_list(&l, err) == -1 ? -1 : 0;

	if (result == 0 && !l.found) {
		buf_printf(&l.kept, "%s\n", directory);
		if (dir_open(&d, &site->arts, directory, err) == 0 &&
		    file_replace(&d, DISK_MARKER, slice_of(MARKER_TEXT), err) ==
			0)
			result = write_list(&l, err);
		else if (err->cause != EACCES) /* only what is below is ours */
			result = -1;
	}
	dir_close(&d);
	buf_free(&l.kept);
	return result;
}

/* What is known of a directory. */
struct seen {
	dev_t device;
	mode_t mode;
};

/*
 * List a directory if it leads off the device in *seen, which is its parent's,
 * and make that its own.  May return FILE_ABSENT.
 */
static int
look_at(const struct site *site, const char *directory, struct seen *seen,
    struct error *err)
{
	struct stat st;
	bool leads_off;

	/* Whatever is wrong with the name, storing will meet it and say so. */
	if (fstatat(site->arts.fd, directory, &st, AT_SYMLINK_NOFOLLOW) == -1)
		return FILE_ABSENT;
	leads_off = S_ISLNK(st.st_mode) || st.st_dev != seen->device ||
	    strcmp(directory, ".") == 0;
	if (S_ISLNK(st.st_mode) &&
	    dir_stat(&site->arts, directory, &st, err) == -1)
		return -1;
	if (!S_ISDIR(st.st_mode))
		return FILE_ABSENT;
	*seen = (struct seen){ st.st_dev, st.st_mode };
	return leads_off ? add_disk(site, directory, err) : 0;
}

/* The same, once for each directory. */
static int
enter(struct disk_survey *s, const struct site *site, struct slice directory,
    struct seen *seen, struct error *err)
{
	struct seen *known = table_get(&s->seen, directory);
	int result;

	if (known != NULL) {
		*seen = *known;
		return 0;
	}
	directory = arena_copy(&s->arena, directory);
	if ((result = look_at(site, directory.p, seen, err)) != 0)
		return result;
	known = arena_alloc(&s->arena, sizeof *known);
	*known = *seen;
	(void)table_add(&s->seen, directory, known);
	return 0;
}

int
disks_note(struct disk_survey *s, const struct site *site, const char *name,
    struct error *err)
{
	struct seen seen = { 0 };
	int result = enter(s, site, slice_of("."), &seen, err);

	for (const char *slash = strchr(name, '/');
	     slash != NULL && result == 0; slash = strchr(slash + 1, '/'))
		result = enter(s, site,
		    (struct slice){ name, (size_t)(slash - name) }, &seen, err);
	return result == -1 ? -1 : 0;
}

mode_t
shut_out_by(mode_t mode)
{
	return (mode & S_IXGRP ? 0 : S_IRGRP) | (mode & S_IXOTH ? 0 : S_IROTH);
}

mode_t
disks_shut_out(const struct disk_survey *s, struct slice name)
{
	mode_t shut_out = 0;

	while (name.len-- > 0) {
		const struct seen *seen =
		    name.p[name.len] == '/' ? table_get(&s->seen, name) : NULL;

		if (seen != NULL)
			shut_out |= shut_out_by(seen->mode);
	}
	return shut_out;
}

void
disk_survey_free(struct disk_survey *s)
{
	table_free(&s->seen);
	arena_free(&s->arena);
}
