/* dropdir.c - where ordinary users leave posts for rnews -U. */
#include "news/post/dropdir.h"

#include <errno.h>

#include "news/format/names.h"
#include "news/incoming/incoming.h"
#include "news/post/postcheck.h"
#include "news/site/clock.h"
#include "syntax.h"

#define FORMAT "#! post 1 "
#define PREAMBLE_MAX (sizeof FORMAT + MSGID_MAX + 1)
/* Returned for a post that is left for a later run. */
#define POST_WAITS 2

struct dropped_post {
	struct file file; /* locked against other takers */
	struct buf contents;
	struct post post;
};

struct delivery {
	struct intake *intake;
	post_delivery *how;
	struct dir dir;
	uint64_t *verdicts;
	bool may_mail; /* until the mailer has hung */
};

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

struct usage {
	const struct dir *dir;
	uid_t user;
	uint64_t bytes;
};

static int
add_usage(void *context, const char *entry, struct error *err)
{
	struct usage *u = context;
	struct stat st;

	(void)err;
	if (fstatat(u->dir->fd, entry, &st, AT_SYMLINK_NOFOLLOW) == 0 &&
	    st.st_uid == u->user)
		u->bytes += (uint64_t)st.st_size;
	return 0;
}

int
dropdir_leave(const struct dir *d, const struct post *post, uint64_t most,
    struct error *err)
{
	struct usage usage = { d, post->poster, post->text.len };
	struct stream nothing = { .ended = true };
	struct slice rest = post->text;
	struct buf contents = { 0 };
	struct field f;
	int result;

	if (dir_each(d, ".", add_usage, &usage, err) == -1)
		return -1;
	if (usage.bytes > most)
		return error_set(err, ERROR_SYSTEM,
		    "your files in %s would pass max-batch; try later, or remove those that inews -l lists as refused",
		    d->path);
	buf_printf(&contents, FORMAT "%.*s\n\n", SLICE_ARGS(post->id));
	/* Every user can read the file. */
	while (header_next(&rest, &f))
		if (!postcheck_is_private(f.name))
			buf_add(&contents, f.whole);
	buf_add(&contents, rest);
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
	return slice_starts(line, FORMAT) && is_msgid(post->id) &&
	    slice_starts(contents, "\n");
}

/* Read it once, up to the size that was checked: its owner can still write. */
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
	dropped->post.taken = clock_taken(st.st_ctime);
	if (!dropdir_parse(buf_slice(&dropped->contents), &dropped->post))
		return error_set(err, ERROR_DATA, "inews did not write it");
	return 0;
}

static int
rename_refused(const struct dir *d, const char *name, const char *reason,
    struct error *err)
{
	char renamed[sizeof REFUSED_PREFIX + UNIQUE_NAME_SIZE] = REFUSED_PREFIX;
	struct error why;

	/* The reason may lie in *err. */
	error_set(&why, ERROR_DATA, "%s", reason);
	file_unique_name(renamed + sizeof REFUSED_PREFIX - 1);
	if (dir_rename(d, name, renamed, err) == -1)
		return err->cause == ENOENT ? FILE_ABSENT : -1;
	return error_set(err, ERROR_DATA,
	    "%s/%s is not posted: %s; it is now %s", d->path, name, why.text,
	    renamed);
}

/*
 * Returns FILE_ABSENT if another process has it or has had it.  What is not a
 * post of a fit size is an ERROR_DATA, and has been renamed, so that it is
 * reported once and nothing is destroyed.
 */
static int
claim(struct dropped_post *dropped, const struct dir *d, const char *name,
    const struct site *site, struct error *err)
{
	static const char not_plain[] = "it is a link or a special file";
	struct waiting_input input;
	struct stat st;
	int result;

	*dropped = (struct dropped_post){ 0 };
	if (fstatat(d->fd, name, &st, AT_SYMLINK_NOFOLLOW) == 0 &&
	    !S_ISREG(st.st_mode))
		return rename_refused(d, name, not_plain, err);
	err->cause = 0;
	result = incoming_claim(d, name, &input, err);
	if (result == -1 && err->kind == ERROR_DATA)
		return rename_refused(d, name, not_plain, err);
	if (result == -1 && err->cause == EACCES)
		return rename_refused(d, name, "it may not be read", err);
	if (result != 0)
		return result;
	dropped->file = input.file;
	if (read_post(dropped, site, err) == 0)
		return 0;
	return err->kind == ERROR_DATA ?
	    rename_refused(d, name, err->text, err) :
	    -1;
}

void
dropdir_add_blame(struct buf *b, uid_t poster)
{
	buf_add_string(b, "post by ");
	post_account(b, poster);
	buf_add_string(b, ": ");
}

/*
 * Keep it whole, so that giving bad to rnews cannot skip the checks.  If bad
 * has no room it stays here under another name, in its owner's disk quota.
 */
static int
keep_refused(struct delivery *d, const char *name,
    const struct dropped_post *dropped, struct error *err)
{
	struct slice id = header_find(dropped->post.text, "Message-ID");
	struct bad_part part = { .bad = d->intake->bad, .from_user = true };
	struct buf reason = { 0 };
	int result;

	if (!msgid_valid(id))
		id = dropped->post.id;
	dropdir_add_blame(&reason, dropped->post.poster);
	buf_add_string(&reason, err->text);
	result = bad_finish(&part,
	    bad_keep_article(&part, buf_slice(&dropped->contents), id,
		buf_string(&reason), err),
	    err);
	if (result == 0) {
		d->verdicts[VERDICT_UNFIT]++;
		error_set(err, ERROR_DATA, "%s; it is in %s/%s", reason.p,
		    d->intake->site->arts.path, BAD_DIR);
		(void)d->intake->report(d->intake->site, err);
	} else if (err->cause == EDQUOT) {
		result = rename_refused(&d->dir, name, reason.p, err);
	}
	buf_free(&reason);
	return result;
}

static int
deliver(struct delivery *d, const struct dropped_post *dropped,
    struct error *err)
{
	struct prepared_post p;
	int result = post_prepare(&p, d->intake->site, &dropped->post, err);

	if (result == 0 && p.mail.len > 0 && !d->may_mail)
		result = POST_WAITS;
	if (result == 0)
		result = d->how(&p, d->intake, err);
	/* Only this file had that ID, so a run that was cut short filed it. */
	if (result == POST_REFUSED && err->cause == EEXIST &&
	    header_find(dropped->post.text, "Message-ID").len == 0)
		result = 0;
	if (result == -1 && err->cause == ETIMEDOUT)
		d->may_mail = false;
	if (result == 0 && !post_is_for_moderator(&p))
		d->verdicts[p.held ? VERDICT_HELD : VERDICT_FILED]++;
	prepared_post_free(&p);
	if (result == -1)
		return error_wrap(err, "%s stays queued", dropped->file.path);
	return result;
}

static int
take_post(void *context, const char *name, struct error *err)
{
	struct delivery *d = context;
	struct dropped_post dropped;
	int result = claim(&dropped, &d->dir, name, d->intake->site, err);

	if (result == 0 && (result = deliver(d, &dropped, err)) == POST_REFUSED)
		result = keep_refused(d, name, &dropped, err);
	/* Synced, since history would not stop a second mail to a moderator. */
	if (result == 0 && (result = dir_remove(&d->dir, name, err)) == 0)
		result = dir_sync(&d->dir, err);
	file_drop(&dropped.file);
	buf_free(&dropped.contents);
	return result == -1 ? -1 : 0;
}

bool
dropdir_deliver(struct intake *in, const struct dir *incoming,
    post_delivery *delivery, uint64_t verdicts[VERDICT_COUNT])
{
	struct delivery d = {
		.intake = in, .how = delivery, .may_mail = in->unattended
	};
	struct error err;
	int result = dropdir_open(&d.dir, in->site, &err);
	bool ok;

	/* A run that was killed may not have synced a mailed post's removal. */
	if (result == 0 && d.may_mail)
		result = dir_sync(&d.dir, &err);
	ok = result != -1;
	d.verdicts = verdicts;
	if (result == -1)
		(void)in->report(in->site, &err);
	else if (result == 0)
		ok = incoming_each(in->site, incoming, &d.dir, take_post, &d,
		    in->report);
	dir_close(&d.dir);
	return ok;
}
