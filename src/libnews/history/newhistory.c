/* newhistory.c - replacing history, and its index with it. */
#include "news/history/newhistory.h"

#include <stdlib.h>

#include "chain.h"
#include "news/base/draft.h"
#include "news/history/history.h"

struct newhistory {
	const struct site *site;
	struct draft draft;
	struct buf lines;
	uint64_t length;
	struct keys keys;
	/*
	 * Held open, so that freeing their blocks is not done within the turn.
	 */
	struct file old_history, old_index;
};

struct newhistory *
newhistory_begin(const struct expire_lock *lock, struct error *err)
{
	struct newhistory *h = mem_alloc(1, sizeof *h);

	h->site = lock->site;
	keys_begin(&h->keys, NULL);
	if (draft_begin(&h->draft, &h->site->ctl, HISTORY_FILE, err) == 0)
		return h;
	free(h);
	return NULL;
}

static int
write_line(void *context, struct slice line, uint64_t old_offset,
    struct error *err)
{
	struct newhistory *h = context;

	(void)old_offset;
	buf_add(&h->lines, line);
	h->length += line.len;
	return file_drain(&h->draft.file, &h->lines, 256 * KIB, err);
}

int
newhistory_add(struct newhistory *h, struct slice line, struct error *err)
{
	keys_add(&h->keys, line, h->length);
	return write_line(h, line, 0, err);
}

int
newhistory_prepare(struct newhistory *h, struct error *err)
{
	struct stat st;

	if (file_drain(&h->draft.file, &h->lines, 0, err) == -1 ||
	    file_sync(&h->draft.file, err) == -1 ||
	    file_stat(&h->draft.file, &st, err) == -1)
		return -1;
	h->keys.range.inode = st.st_ino;
	return run_write(&h->site->ctl, EXPIRE_DRAFT, NULL, 0, &h->keys, err);
}

int
newhistory_install(struct newhistory *h, const struct turn *turn,
    uint64_t carry, struct error *err)
{
	const struct site *site = turn->site;

	if (history_each(site, carry, UINT64_MAX, write_line, h, err) == -1 ||
	    file_drain(&h->draft.file, &h->lines, 0, err) == -1 ||
	    file_open_optional(&h->old_history, &site->ctl, HISTORY_FILE,
		O_RDONLY, err) == -1 ||
	    file_open_optional(&h->old_index, &site->ctl, INDEX_FILE, O_RDONLY,
		err) == -1)
		return -1;
	/* A crash between the two leaves a run that names another inode. */
	if (dir_rename(&site->ctl, EXPIRE_DRAFT, INDEX_FILE, err) == -1 ||
	    draft_finish(&h->draft, 0, err) == -1)
		return -1;
	chain_sweep(&(struct chain){ .ctl = &site->ctl });
	return 0;
}

void
newhistory_free(struct newhistory *h)
{
	struct error ignored; /* the next one overwrites what is left */

	if (h == NULL)
		return;
	draft_discard(&h->draft);
	(void)dir_remove(&h->site->ctl, EXPIRE_DRAFT, &ignored);
	file_drop(&h->old_history);
	file_drop(&h->old_index);
	keys_free(&h->keys);
	buf_free(&h->lines);
	free(h);
}
