/* incoming.c - input that is safe on disk but not yet filed. */
#include "news/incoming/incoming.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "news/base/os.h"
#include "news/base/stop.h"
#include "news/format/date.h"
#include "news/format/names.h"
#include "news/site/clock.h"

/* "#! queued 1 TIME [SENDER]" */
#define HEADER_FORMAT "#! queued 1 "
#define HEADER_MAX 128
#define BEFORE_USENET (DAY * 365 * 9)
/* A post that waits starts so (dropdir.h). */
#define POST_FORMAT "#! post "
/* What the name of a file starts with until it is whole. */
#define UNFINISHED ".part."

int
incoming_open(struct dir *d, const struct dir *arts, struct error *err)
{
	/* It may be the admin's link to another disk. */
	if (dir_open(d, arts, INCOMING_DIR, err) == 0)
		return 0;
	if (err->cause != ENOENT)
		return -1;
	/* Sticky, so that a group let in later can touch only its own files. */
	return dir_provide(d, arts, INCOMING_DIR, 01755, err);
}

int
incoming_stopped(const struct dir *d, struct error *err)
{
	struct stat st;
	int result = dir_stat(d, "stop", &st, err);

	return result == -1 ? -1 : result == 0;
}

int
incoming_paused(const struct site *site, struct error *err)
{
	struct stat st;
	const int result =
	    dir_stat(&site->arts, INCOMING_DIR "/stop", &st, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	error_set(err, ERROR_SYSTEM,
	    "%s/" INCOMING_DIR "/stop has paused filing", site->arts.path);
	return 1;
}

static int
write_input(const struct dir *d, const char *name, struct slice header,
    struct stream *input, struct error *err)
{
	struct file f;
	int result = 0;

	if (file_open(&f, d, name, O_WRONLY | O_CREAT | O_EXCL, err) == -1)
		return -1;
	if (fchmod(f.fd, 0644) == -1)
		result = error_sys(err, "set the mode of %s", f.path);
	else if (file_write(&f, header, err) == -1 ||
	    stream_copy(input, &f, STREAM_NO_END, err) == -1 ||
	    file_sync(&f, err) == -1)
		result = -1;
	return file_close(&f, result, err);
}

int
incoming_publish(const struct dir *d, struct slice header, struct stream *input,
    struct error *err)
{
	char unfinished[sizeof UNFINISHED + UNIQUE_NAME_SIZE] = UNFINISHED;
	char *name = unfinished + sizeof UNFINISHED - 1;
	struct error ignored; /* sweep_one() gets what is left */

	file_unique_name(name);
	/* The input may take so long that the site is restored meanwhile. */
	if (write_input(d, unfinished, header, input, err) == 0 &&
	    dir_check_name(d, d->path, err) == 0 &&
	    dir_rename(d, unfinished, name, err) == 0)
		return dir_sync(d, err);
	(void)dir_remove(d, unfinished, &ignored);
	return -1;
}

int
incoming_queue(const struct dir *d, struct stream *input, const char *sender,
    struct error *err)
{
	struct buf header = { 0 };
	int result;

	buf_printf(&header, "%s%lld", HEADER_FORMAT, (long long)time(NULL));
	if (sender != NULL)
		buf_printf(&header, " %.63s",
		    site_name_valid(slice_of(sender)) ? sender : "?");
	buf_add_char(&header, '\n');
	result = incoming_publish(d, buf_slice(&header), input, err);
	buf_free(&header);
	if (result == -1 && err->cause == EACCES)
		return error_wrap(err,
		    "only the site's owner and the group of %s may leave news there",
		    INCOMING_DIR);
	return result;
}

/* The names of the inputs that wait, in the order in which to take them. */
static int
list_inputs(const struct dir *d, struct names *names, struct error *err)
{
	size_t kept = 0;

	if (dir_list(d, ".", names, err) == -1)
		return -1;
	for (size_t i = 0; i < names->count; i++)
		if (is_digit(names->v[i][0]))
			names->v[kept++] = names->v[i];
		else
			free(names->v[i]);
	names->count = kept;
	return 0;
}

static int
sweep_one(void *context, const char *entry, struct error *err)
{
	const struct dir *d = context;
	struct stat st;

	if (!slice_starts(slice_of(entry), UNFINISHED) ||
	    fstatat(d->fd, entry, &st, AT_SYMLINK_NOFOLLOW) == -1 ||
	    S_ISDIR(st.st_mode) || st.st_mtime > time(NULL) - 2 * DAY)
		return 0;
	return dir_remove(d, entry, err);
}

bool
incoming_each(const struct site *site, const struct dir *incoming,
    const struct dir *d,
    int (*take)(void *context, const char *name, struct error *err),
    void *context,
    int (*report)(const struct site *site, const struct error *err))
{
	struct names names = { 0 };
	struct dir swept = *d;
	struct error err;
	bool ok = true;

	if (dir_each(d, ".", sweep_one, &swept, &err) == -1 ||
	    list_inputs(d, &names, &err) == -1) {
		(void)report(site, &err);
		return false;
	}
	for (size_t i = 0; i < names.count && (ok || !stop_requested()); i++) {
		const int stopped = incoming_stopped(incoming, &err);

		if (stopped == 1)
			break;
		if (stopped == -1 || stop_check(&err) == -1 ||
		    take(context, names.v[i], &err) == -1) {
			(void)report(site, &err);
			ok = ok && err.kind == ERROR_DATA;
		}
	}
	names_free(&names);
	return ok;
}

size_t
incoming_heading(struct slice start, struct slice *id)
{
	struct slice line = slice_line(&start);
	const size_t len = line.len;

	*id = slice_of("");
	if (!slice_take(&line, POST_FORMAT))
		return slice_starts(line, HEADER_FORMAT) ? len : 0;
	(void)slice_word(&line);
	*id = slice_word(&line);
	return len;
}

/* rest is the start of the file. */
static void
read_header(struct waiting_input *input, struct slice rest)
{
	struct slice line;
	uint64_t taken;

	if (!slice_starts(rest, HEADER_FORMAT) || !slice_has(rest, '\n'))
		return;
	input->start = slice_find(rest, '\n') + 1;
	line = slice_from(slice_cut(&rest, '\n'), sizeof HEADER_FORMAT - 1);
	if (slice_number(slice_word(&line), INT64_MAX / 2, &taken))
		input->taken = clock_taken((int64_t)taken);
	line = slice_trim(line);
	(void)snprintf(input->sender, sizeof input->sender, "%.*s",
	    SLICE_ARGS(line));
}

static int
refuse_link(const struct dir *d, const char *name, struct error *err)
{
	return error_set(err, ERROR_DATA,
	    "%s/%s is a link or a special file, and is not read; remove it",
	    d->path, name);
}

/* Does the name still mean this file?  Returns 0, FILE_ABSENT or -1. */
static int
check_name(const struct dir *d, const char *name, const struct stat *opened,
    struct error *err)
{
	struct stat named;
	const int result = dir_stat(d, name, &named, err);

	if (result != 0)
		return result;
	return named.st_dev == opened->st_dev &&
		named.st_ino == opened->st_ino ?
	    0 :
	    FILE_ABSENT;
}

/*
 * Did incoming_publish() write this file, at the time that its name gives? Then
 * it was meant for us, and any other link is a snapshot's.
 */
static bool
was_published(const char *name, const struct stat *st, struct slice start)
{
	struct slice rest = slice_of(name);
	uint64_t when;

	return (slice_starts(start, HEADER_FORMAT) ||
		   slice_starts(start, POST_FORMAT)) &&
	    slice_number(slice_cut(&rest, '.'), INT64_MAX / 2, &when) &&
	    llabs((long long)when - st->st_mtime) < DAY;
}

static int
claim(const struct dir *d, const char *name, struct waiting_input *input,
    struct error *err)
{
	char bytes[HEADER_MAX];
	struct slice start = { bytes, 0 };
	struct stat st;
	ssize_t got;
	int result;

	/* Systems differ in the errno that O_NOFOLLOW gives, so look first. */
	if (fstatat(d->fd, name, &st, AT_SYMLINK_NOFOLLOW) == 0 &&
	    !S_ISREG(st.st_mode))
		return refuse_link(d, name, err);
	if ((result = file_open_optional(&input->file, d, name,
		 O_RDONLY | O_NOFOLLOW | O_NONBLOCK, err)) != 0)
		return result;
	if (os_lock(input->file.fd, false) == -1)
		return errno == EWOULDBLOCK ?
		    FILE_ABSENT :
		    error_sys(err, "lock %s", input->file.path);
	if (file_stat(&input->file, &st, err) == -1)
		return -1;
	if (!S_ISREG(st.st_mode))
		return refuse_link(d, name, err);
	if ((result = check_name(d, name, &st, err)) != 0)
		return result;
	if ((got = file_read_at(&input->file, bytes, sizeof bytes, 0, err)) ==
	    -1)
		return -1;
	start.len = (size_t)got;
	/* A second name may be that of a file which its planter cannot read. */
	if (st.st_nlink > 1 && !was_published(name, &st, start))
		return refuse_link(d, name, err);
	/* It may be old, but cannot be from the future or from 1970. */
	input->taken = st.st_mtime > BEFORE_USENET && st.st_mtime < time(NULL) ?
	    st.st_mtime :
	    time(NULL);
	input->owner = st.st_uid;
	read_header(input, start);
	return 0;
}

int
incoming_claim(const struct dir *d, const char *name,
    struct waiting_input *input, struct error *err)
{
	int result;

	*input = (struct waiting_input){ 0 };
	if ((result = claim(d, name, input, err)) != 0)
		file_drop(&input->file);
	return result;
}
