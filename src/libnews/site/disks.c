/* disks.c - telling a disk that is away from articles that have gone. */
#include "news/site/disks.h"

#include <errno.h>
#include <stdlib.h>

#include "news/base/draft.h"
#include "news/base/mem.h"
#include "news/format/settings.h"

#define DISKS_FILE "disks"
#define DISKS_FORMAT "#tidings-disks 1\n"
#define MARKER_TEXT         \
	"#tidings-disk 1\n" \
	"Without this file, Tidings takes this directory's disk to be away.\n"

/* A site from before there was a list has this once it has filed anything. */
#define SIGN_OF_USE "journal"

struct listing {
	const struct site *site;
	struct buf kept; /* the directories that still exist, a line each */
	const char *sought;
	bool found;
	struct error *away; /* filled in for the first that lacks its marker */
	bool missing;
};

static int
report_away(const struct site *site, const char *directory, struct error *err)
{
	char *path = dir_path(&site->arts, directory);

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
		/* With the link or the mount point removed, it is given up. */
		exists =
		    fstatat(arts, directory, &st, AT_SYMLINK_NOFOLLOW) == 0;
		if (exists && !l->missing)
			(void)report_away(l->site, directory, l->away);
		l->missing |= exists;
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
	struct buf text = { 0 };
	int result = file_load(&l->site->ctl, DISKS_FILE, &text, err);

	l->away = err;
	if (result == 0)
		result = settings_parse(DISKS_FILE, buf_slice(&text),
		    check_line, l, err);
	buf_free(&text);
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

struct survey {
	const struct dir *arts;
	bool used;
};

static int
note_entry(void *context, const char *entry, struct error *err)
{
	struct survey *s = context;
	struct stat st;

	if (s->used || strcmp(entry, "lost+found") == 0)
		return 0;
	if (dir_stat(s->arts, entry, &st, err) == -1)
		return -1;
	s->used = S_ISDIR(st.st_mode) || strcmp(entry, DISK_MARKER) == 0;
	return 0;
}

int
disks_check(const struct site *site, struct error *err)
{
	struct listing l = { .site = site };
	struct survey s = { .arts = &site->arts };
	int result = read_list(&l, err);

	buf_free(&l.kept);
	if (result == -1)
		return err->cause == EACCES && !site->ours ? 0 : -1;
	if (result == 0 || !disks_expected(site))
		return 0;
	/* With no list yet: a spool that has been used has a directory. */
	if (dir_each(&site->arts, ".", note_entry, &s, err) == -1)
		return -1;
	return s.used ? 0 : report_away(site, ".", err);
}

int
disks_add(const struct site *site, const char *directory, struct error *err)
{
	struct listing l = { .site = site, .sought = directory };
	struct dir d = { 0 };
	int result = 0;

	buf_add_string(&l.kept, DISKS_FORMAT);
	if (read_list(&l, err) == -1)
		result = -1;
	if (result == 0 && !l.found) {
		buf_printf(&l.kept, "%s\n", directory);
		if (dir_open(&d, &site->arts, directory, err) == -1 ||
		    file_replace(&d, DISK_MARKER, slice_of(MARKER_TEXT), err) ==
			-1 ||
		    file_replace(&site->ctl, DISKS_FILE, buf_slice(&l.kept),
			err) == -1)
			result = -1;
	}
	dir_close(&d);
	buf_free(&l.kept);
	return result;
}
