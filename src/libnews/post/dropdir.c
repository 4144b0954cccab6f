/* dropdir.c - where ordinary users leave posts for rnews -U. */
#include "news/post/dropdir.h"

#include <errno.h>

#include "news/format/names.h"
#include "news/incoming/incoming.h"
#include "news/post/postcheck.h"

#define FORMAT "#! post 1 "
#define PREAMBLE_MAX (sizeof FORMAT + MSGID_MAX + 1)
/* No name that starts so is taken. */
#define SET_ASIDE "refused."

/* The transport's group can write to in.coming, and so could plant one. */
int
dropdir_open(struct dir *d, const struct site *site, struct error *err)
{
	struct stat ctl, named, opened;

	*d = (struct dir){ 0 };
	if (fstatat(site->arts.fd, POSTS_DIR, &named, AT_SYMLINK_NOFOLLOW) ==
	    -1)
		return errno == ENOENT ?
		    FILE_ABSENT :
		    dir_error(err, "look at", &site->arts, POSTS_DIR);
	if (dir_stat(&site->ctl, ".", &ctl, err) == -1 ||
	    dir_open(d, &site->arts, POSTS_DIR, err) == -1 ||
	    dir_stat(d, ".", &opened, err) == -1)
		return -1;
	if (named.st_dev != opened.st_dev || named.st_ino != opened.st_ino ||
	    opened.st_uid != ctl.st_uid)
		return error_set(err, ERROR_SETTINGS,
		    "%s must be a directory of the site's owner, and no link",
		    d->path);
	return 0;
}

int
dropdir_leave(const struct dir *d, const struct post *post, struct error *err)
{
	struct stream nothing = { .ended = true };
	struct buf contents = { 0 };
	int result;

	buf_printf(&contents, FORMAT "%.*s\n\n", SLICE_ARGS(post->id));
	buf_add(&contents, post->text);
	result = incoming_publish(d, buf_slice(&contents), &nothing, err);
	stream_free(&nothing);
	buf_free(&contents);
	return result;
}

bool
dropdir_parse(struct slice contents, struct post *post)
{
	const struct slice line = slice_cut(&contents, '\n');

	post->id = slice_from(line, sizeof FORMAT - 1);
	post->text = slice_from(contents, 1);
	return slice_starts(line, FORMAT) && postcheck_id_valid(post->id) &&
	    slice_starts(contents, "\n");
}

/* Once, and no more than was measured: its owner can still write to it. */
static int
read_post(struct dropped_post *dropped, const struct site *site,
    struct error *err)
{
	const struct file *f = &dropped->file;
	struct stat st;
	ssize_t got;

	if (file_stat(f, &st, err) == -1)
		return -1;
	if ((uint64_t)st.st_size > site->conf.max_article + PREAMBLE_MAX)
		return error_set(err, ERROR_DATA,
		    "it is larger than max-article");
	got =
	    file_read_at(f, buf_reserve(&dropped->contents, (size_t)st.st_size),
		(size_t)st.st_size, 0, err);
	if (got == -1)
		return -1;
	dropped->contents.len = (size_t)got;
	dropped->post.poster = st.st_uid;
	dropped->post.taken = st.st_ctime;
	if (!dropdir_parse(buf_slice(&dropped->contents), &dropped->post))
		return error_set(err, ERROR_DATA, "inews did not write it");
	return 0;
}

static int
set_aside(const struct dir *d, const char *name, const char *reason,
    struct error *err)
{
	char aside[sizeof SET_ASIDE + UNIQUE_NAME_SIZE] = SET_ASIDE;
	struct error why;

	/* The reason may lie in *err. */
	error_set(&why, ERROR_DATA, "%s", reason);
	file_unique_name(aside + sizeof SET_ASIDE - 1);
	if (dir_rename(d, name, aside, err) == -1)
		return err->cause == ENOENT ? FILE_ABSENT : -1;
	return error_set(err, ERROR_DATA,
	    "%s/%s is not posted: %s; it is now %s", d->path, name, why.text,
	    aside);
}

int
dropdir_claim(struct dropped_post *dropped, const struct dir *d,
    const char *name, const struct site *site, struct error *err)
{
	static const char not_plain[] = "it is a link or a special file";
	struct waiting_input input;
	struct stat st;
	int result;

	*dropped = (struct dropped_post){ 0 };
	if (fstatat(d->fd, name, &st, AT_SYMLINK_NOFOLLOW) == 0 &&
	    !S_ISREG(st.st_mode))
		return set_aside(d, name, not_plain, err);
	err->cause = 0;
	result = incoming_claim(d, name, &input, err);
	if (result == -1 && err->kind == ERROR_DATA)
		return set_aside(d, name, not_plain, err);
	if (result == -1 && err->cause == EACCES)
		return set_aside(d, name, "it may not be read", err);
	if (result != 0)
		return result;
	dropped->file = input.file;
	if (read_post(dropped, site, err) == 0)
		return 0;
	return err->kind == ERROR_DATA ? set_aside(d, name, err->text, err) :
					 -1;
}

void
dropdir_release(struct dropped_post *dropped)
{
	file_drop(&dropped->file);
	buf_free(&dropped->contents);
}
