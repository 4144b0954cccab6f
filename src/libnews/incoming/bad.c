/* bad.c - input that we took but could not file. */
#include "news/incoming/bad.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/format/batch.h"
#include "news/format/names.h"
#include "news/incoming/incoming.h"

#define WHY_FORMAT "tidings-why 1\n"
/* The reason for a part of a pack starts with its name. */
#define FROM_PACK "packs.d/"
/* Enough for a reason that names a link. */
#define REASON_MOST 1024

struct bad {
	const struct site *site;
	pthread_mutex_t mutex; /* guards the rest */
	struct dir dir;
	uint64_t used; /* bytes in it */
};

struct bad *
bad_new(const struct site *site)
{
	struct bad *bad = mem_alloc(1, sizeof *bad);

	*bad = (struct bad){ .site = site, .mutex = PTHREAD_MUTEX_INITIALIZER };
	return bad;
}

void
bad_free(struct bad *bad)
{
	if (bad != NULL)
		dir_close(&bad->dir);
	free(bad);
}

static int
add_size(void *context, const char *entry, struct error *err)
{
	struct bad *bad = context;
	struct stat st;

	if (dir_stat(&bad->dir, entry, &st, err) == -1)
		return -1;
	bad->used += (uint64_t)st.st_size;
	return 0;
}

/* The transport's group can write to in.coming, and so could plant `bad'. */
static int
open_directory(struct bad *bad, struct error *err)
{
	struct dir incoming;
	struct stat st;
	int result = incoming_open(&incoming, &bad->site->arts, err);

	if (result == 0)
		result = dir_provide(&bad->dir, &incoming, "bad", 0755, err);
	dir_close(&incoming);
	if (result == 0)
		result = dir_stat(&bad->dir, ".", &st, err);
	if (result == 0 && st.st_uid != geteuid())
		result = error_set(err, ERROR_SYSTEM,
		    "%s is not the site owner's; remove it or chown it",
		    bad->dir.path);
	if (result != 0)
		dir_close(&bad->dir);
	return result != 0 ? -1 : 0;
}

/* Count len more bytes against the limit. */
static int
reserve(const struct bad_part *p, size_t len, struct error *err)
{
	struct bad *bad = p->bad;
	const uint64_t most = bad->site->conf.max_bad / (p->from_user ? 2 : 1);
	int result = 0;

	mutex_lock(&bad->mutex);
	if (bad->dir.path == NULL && (result = open_directory(bad, err)) == 0)
		result = dir_each(&bad->dir, ".", add_size, bad, err);
	if (result != -1 && bad->used + len > most) {
		result = error_set(err, ERROR_SYSTEM,
		    "%s would pass %" PRIu64
		    " bytes; clear it, or raise max-bad in news.conf",
		    bad->dir.path, most);
		err->cause = EDQUOT;
	}
	if (result != -1)
		bad->used += len;
	mutex_unlock(&bad->mutex);
	return result == -1 ? -1 : 0;
}

static int
create_files(struct bad_part *p, struct error *err)
{
	const int flags = O_WRONLY | O_CREAT | O_EXCL;
	char why[sizeof p->name + sizeof WHY_SUFFIX];

	file_unique_name(p->name);
	if (p->is_post)
		memcpy(p->name + strlen(p->name), POST_SUFFIX,
		    sizeof POST_SUFFIX);
	(void)snprintf(why, sizeof why, "%s%s", p->name, WHY_SUFFIX);
	if (file_open(&p->data, &p->bad->dir, p->name, flags, err) == -1 ||
	    file_open(&p->why, &p->bad->dir, why, flags, err) == -1)
		return -1;
	if (os_lock(p->data.fd, true) == -1)
		return error_sys(err, "lock %s", p->data.path);
	return file_write(&p->why, slice_of(WHY_FORMAT), err);
}

/* f is one of p's two files. */
static int
write_to(struct bad_part *p, const struct file *f, struct slice data,
    struct error *err)
{
	if (reserve(p, data.len, err) == -1 ||
	    (!file_is_open(&p->data) && create_files(p, err) == -1))
		return -1;
	return file_write(f, data, err);
}

int
bad_explain(struct bad_part *p, struct slice id, const char *reason,
    struct error *err)
{
	struct buf line = { 0 };
	int result;

	buf_add_printable(&line, slice_head(id, MSGID_MAX));
	if (id.len > 0)
		buf_add_char(&line, ' ');
	buf_add_printable(&line, slice_of(reason));
	buf_add_char(&line, '\n');
	result = write_to(p, &p->why, buf_slice(&line), err);
	buf_free(&line);
	return result;
}

int
bad_write(struct bad_part *p, struct slice data, struct error *err)
{
	return write_to(p, &p->data, data, err);
}

int
bad_copy(struct bad_part *p, struct stream *s, struct error *err)
{
	uint64_t most = STREAM_NO_END;
	struct slice piece;
	int result;

	while ((result = stream_piece(s, &most, &piece, err)) == 1)
		if (bad_write(p, piece, err) == -1)
			return -1;
	return result;
}

int
bad_keep_article(struct bad_part *p, struct slice text, struct slice id,
    const char *reason, struct error *err)
{
	struct buf count = { 0 };
	int result = 0;

	batch_add_count(&count, text.len);
	if (bad_write(p, buf_slice(&count), err) == -1 ||
	    bad_write(p, text, err) == -1 ||
	    bad_explain(p, id, reason, err) == -1)
		result = -1;
	buf_free(&count);
	return result;
}

static void
discard(struct bad *bad, const struct file *f)
{
	struct error ignored; /* a second copy does no harm */
	uint64_t size;

	if (!file_is_open(f) || dir_remove(NULL, f->path, &ignored) != 0 ||
	    file_size(f, &size, &ignored) == -1)
		return;
	/* One input that did not fit must not use up the room for the next. */
	mutex_lock(&bad->mutex);
	bad->used -= size < bad->used ? size : bad->used;
	mutex_unlock(&bad->mutex);
}

static int
sync_part(const struct bad_part *p, struct error *err)
{
	const struct site *site = p->bad->site;

	if (file_sync(&p->data, err) == -1 || file_sync(&p->why, err) == -1)
		return -1;
	/* The directories above too: a killed run may have made them. */
	return site_sync(site, &site->arts, BAD_DIR "/.", CHANGE_NAME, err);
}

int
bad_finish(struct bad_part *p, int result, struct error *err)
{
	if (result != -1 && file_is_open(&p->data) && sync_part(p, err) == -1)
		result = -1;
	if (result == -1) {
		discard(p->bad, &p->data);
		discard(p->bad, &p->why);
	}
	return file_close(&p->why, file_close(&p->data, result, err), err);
}

bool
bad_is_reasons(struct slice text)
{
	return slice_starts(text, WHY_FORMAT);
}

int
bad_is_from_store(const struct dir *d, const char *why, struct error *err)
{
	char start[sizeof WHY_FORMAT + REASON_MOST];
	struct slice text = { start, 0 };
	struct file f;
	ssize_t got = file_open_optional(&f, d, why,
	    O_RDONLY | O_NOFOLLOW | O_NONBLOCK, err);

	if (got != 0)
		return got == -1 ? -1 : 0;
	got = file_read_at(&f, start, sizeof start, 0, err);
	file_drop(&f);
	if (got == -1)
		return -1;
	text.len = (size_t)got;
	return slice_take(&text, WHY_FORMAT) &&
	    (slice_starts(text, FROM_PACK) ||
		slice_ends(text, WHY_FROM_SPOOL "\n"));
}

struct clearing {
	struct bad bad;
	int64_t before;
	uint64_t removed;
};

static int
clear_one(void *context, const char *entry, struct error *err)
{
	struct clearing *c = context;
	struct stat st;
	int result = dir_stat(&c->bad.dir, entry, &st, err);

	if (result != 0 || !S_ISREG(st.st_mode) || st.st_mtime >= c->before ||
	    strstr(entry, POST_SUFFIX) != NULL)
		return result;
	c->removed++;
	return dir_remove(&c->bad.dir, entry, err);
}

int
bad_clear(const struct site *site, int64_t before, uint64_t *removed,
    struct error *err)
{
	struct clearing c = { .bad.site = site, .before = before };
	struct stat st;
	int result = dir_stat(&site->arts, BAD_DIR, &st, err);

	if (result == 0)
		result = open_directory(&c.bad, err);
	if (result == 0)
		result = dir_each(&c.bad.dir, ".", clear_one, &c, err);
	dir_close(&c.bad.dir);
	*removed = c.removed;
	return result == -1 ? -1 : 0;
}
