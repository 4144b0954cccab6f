/* form.c - the forms in which articles are written out. */
#include <errno.h>
#include <inttypes.h>

#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/base/table.h"
#include "news/format/batch.h"
#include "news/format/mbox.h"
#include "newsexport.h"

static const char *const folders[] = { "tmp", "new", "cur" };

static int
make_directory(const struct dir *d, const char *name, struct error *err)
{
	if (mkdirat(dir_fd(d), name, 0777) == -1 && errno != EEXIST)
		return dir_error(err, "make directory", d, name);
	return 0;
}

int
output_open(struct output *o, const char *path, struct error *err)
{
	if (o->form != FORM_MAILDIR)
		return 0;
	if (make_directory(NULL, path, err) == -1 ||
	    dir_open(&o->maildir, NULL, path, err) == -1)
		return -1;
	for (size_t i = 0; i < COUNT_OF(folders); i++)
		if (make_directory(&o->maildir, folders[i], err) == -1)
			return -1;
	return 0;
}

static int
write_file(const struct dir *d, const char *name, struct slice text,
    struct error *err)
{
	struct file f;
	int result;

	if (file_open(&f, d, name, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW,
		err) == -1)
		return -1;
	result = file_write(&f, text, err);
	if (result == 0 && !os_has_syncfs())
		result = file_sync(&f, err);
	return file_close(&f, result, err);
}

/* The name comes from the ID, so a second export replaces what is in new. */
static int
deliver(const struct dir *maildir, const struct histline *h, struct slice text,
    struct error *err)
{
	struct buf from = { 0 }, to = { 0 };
	int result;

	buf_printf(&from,
	    "tmp/%" PRId64 ".%016" PRIx64 "%016" PRIx64 ".tidings", h->arrival,
	    hash_slice((struct hash_key){ 0, 0 }, h->id),
	    hash_slice((struct hash_key){ 0, 1 }, h->id));
	buf_printf(&to, "new/%s", buf_string(&from) + strlen("tmp/"));
	result = write_file(maildir, from.p, text, err);
	if (result == 0)
		result = dir_rename(maildir, from.p, buf_string(&to), err);
	buf_free(&from);
	buf_free(&to);
	return result;
}

int
output_add(const struct output *o, struct buf *bound, const struct histline *h,
    struct slice text, struct error *err)
{
	switch (o->form) {
	case FORM_BATCH:
		batch_add_count(bound, text.len);
		buf_add(bound, text);
		break;
	case FORM_MBOX:
		mbox_add(bound, text, h->arrival);
		break;
	case FORM_MAILDIR:
		return deliver(&o->maildir, h, text, err);
	case FORM_IDS:
		buf_add(bound, h->id);
		buf_add_char(bound, '\n');
		break;
	}
	return 0;
}

static int
sync_maildir(const struct dir *maildir, struct error *err)
{
	struct dir new;
	int result;

	if (os_has_syncfs())
		return os_syncfs(maildir->fd) == -1 ?
		    error_sys(err, "sync %s", maildir->path) :
		    0;
	if ((result = dir_open(&new, maildir, "new", err)) == 0)
		result = dir_sync(&new, err);
	dir_close(&new);
	return result == -1 ? -1 : dir_sync(maildir, err);
}

int
output_close(struct output *o, int result, struct error *err)
{
	if (result == 0 && o->form == FORM_MAILDIR)
		result = sync_maildir(&o->maildir, err);
	dir_close(&o->maildir);
	return result;
}
