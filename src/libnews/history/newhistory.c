/* newhistory.c - replacing history, and its index with it. */
#include "news/history/newhistory.h"

#include <stdlib.h>

#include "indexfile.h"
#include "news/base/draft.h"
#include "news/history/history.h"

struct rewrite {
	const struct site *site;
	struct draft draft;
	struct buf lines;
	uint64_t length;
	struct gathering keys;
	/*
	 * Held open, so that freeing their blocks is not done within the turn.
	 */
	struct file old_history, old_index;
};

struct rewrite *
rewrite_begin(const struct site *site, struct error *err)
{
	struct rewrite *r = mem_alloc(1, sizeof *r);

	r->site = site;
	gathering_begin(&r->keys, NULL);
	if (draft_begin(&r->draft, &site->ctl, HISTORY_FILE, err) == 0)
		return r;
	free(r);
	return NULL;
}

static int
write_line(void *context, struct slice line, uint64_t old_offset,
    struct error *err)
{
	struct rewrite *r = context;

	(void)old_offset;
	buf_add(&r->lines, line);
	r->length += line.len;
	return file_drain(&r->draft.file, &r->lines, 256 * KIB, err);
}

int
rewrite_add(struct rewrite *r, struct slice line, struct error *err)
{
	gathering_add(&r->keys, line, r->length);
	return write_line(r, line, 0, err);
}

int
rewrite_prepare(struct rewrite *r, struct error *err)
{
	if (file_drain(&r->draft.file, &r->lines, 0, err) == -1 ||
	    file_sync(&r->draft.file, err) == -1)
		return -1;
	return gathering_load(&r->keys, r->site, INDEX_DRAFT, err);
}

int
rewrite_install(struct rewrite *r, uint64_t carry, struct error *err)
{
	const struct site *site = r->site;

	if (history_each(site, carry, UINT64_MAX, write_line, r, err) == -1 ||
	    file_drain(&r->draft.file, &r->lines, 0, err) == -1 ||
	    file_open_optional(&r->old_history, &site->ctl, HISTORY_FILE,
		O_RDONLY, err) == -1 ||
	    file_open_optional(&r->old_index, &site->ctl, INDEX_FILE, O_RDONLY,
		err) == -1 ||
	    stamp_withdraw(site, err) == -1)
		return -1;
	/*
	 * From here a crash leaves either history, and an index to be rebuilt.
	 */
	if (dir_rename(&site->ctl, INDEX_DRAFT, INDEX_FILE, err) == -1 ||
	    draft_finish(&r->draft, 0, err) == -1)
		return -1;
	return stamp_write(site, &r->keys.stamp, err);
}

void
rewrite_free(struct rewrite *r)
{
	struct error ignored; /* the next rewrite overwrites what is left */

	if (r == NULL)
		return;
	draft_discard(&r->draft);
	(void)dir_remove(&r->site->ctl, INDEX_DRAFT, &ignored);
	file_drop(&r->old_history);
	file_drop(&r->old_index);
	gathering_free(&r->keys);
	buf_free(&r->lines);
	free(r);
}
