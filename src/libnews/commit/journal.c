/* journal.c - noting a large commit, and recovering from any. */
#include "news/commit/journal.h"

#include <unistd.h>

#include "checkpoint.h"
#include "journalfile.h"
#include "undo.h"

void
journal_note_links(struct journal *j, struct slice group, uint32_t first,
    uint32_t last)
{
	(void)note_add(&j->notes,
	    (struct note){ .kind = JOURNAL_LINKS,
		.name = group,
		.first = first,
		.last = last },
	    0);
}

static void
note_offset(struct journal *j, enum note_kind kind, const char *name,
    uint64_t offset)
{
	(void)note_add(&j->notes,
	    (struct note){
		.kind = kind, .name = slice_of(name), .offset = offset },
	    0);
}

void
journal_note_length(struct journal *j, const char *name, uint64_t length)
{
	note_offset(j, JOURNAL_LENGTH, name, length);
}

void
journal_note_history(struct journal *j, uint64_t length)
{
	note_offset(j, JOURNAL_HISTORY, "", length);
}

void
journal_note_replaced(struct journal *j, uint64_t offset)
{
	note_offset(j, JOURNAL_REPLACED, "", offset);
}

/* Open the file for a new commit, and add its header to text. */
static int
begin(struct journal *j, const struct site *site, struct buf *text,
    struct error *err)
{
	if (file_open(&j->file, &site->ctl, JOURNAL_FILE, O_RDWR | O_CREAT,
		err) == -1 ||
	    journalfile_header(&j->file, &j->header, err) == -1)
		return -1;
	/* The site's first commit: make what expire will need on a full disk.
	 */
	if (j->header.state == JOURNAL_NONE &&
	    (lock_provide(&site->ctl, LOCK_SITE, err) == -1 ||
		lock_provide(&site->ctl, LOCK_EXPIRE, err) == -1 ||
		dir_sync(&site->ctl, err) == -1))
		return -1;
	journalfile_new_header(text, JOURNAL_UNDO, &j->header);
	return 0;
}

int
journal_sync(struct journal *j, const struct turn *turn, struct error *err)
{
	struct buf text = { 0 };
	size_t place;
	int result = 0;

	if (j->notes.len == 0)
		return 0;
	if (j->length == 0)
		result = begin(j, turn->site, &text, err);
	j->afterwards = turn->changing ? JOURNAL_CHANGING : JOURNAL_IDLE;
	place = journalfile_begin_record(&text);
	buf_add(&text, buf_slice(&j->notes));
	journalfile_end_record(&text, place, &j->header);
	if (result == 0)
		result =
		    file_write_at(&j->file, buf_slice(&text), j->length, err);
	if (result == 0)
		result = file_sync(&j->file, err);
	j->length += text.len;
	j->notes.len = 0;
	buf_free(&text);
	return result;
}

int
journal_retire(struct journal *j, struct error *err)
{
	return j->length > 0 ?
	    journalfile_retire(&j->file, JOURNAL_UNDO, j->afterwards, err) :
	    0;
}

void
journal_free(struct journal *j)
{
	file_drop(&j->file);
	buf_free(&j->notes);
}

static int
undo_records(const struct turn *turn, const struct file *f,
    const struct journal_header *h, struct error *err)
{
	struct journal_watch w = { *f, *h, h->start, false };
	struct undo u;
	int result = undo_begin(&u, turn, err);

	if (result == 0)
		result = journal_new_notes(&w, undo_note, &u, err);
	if (undo_finish(&u, result, err) == -1)
		return error_wrap(err, "undo the commit in %s", f->path);
	return 0;
}

int
journal_recover(const struct turn *turn, struct error *err)
{
	struct journal_header h;
	struct file f;
	int result = journalfile_open(&f, turn->site, O_RDWR, &h, err);

	if (result == -1 || h.state == JOURNAL_NONE || h.state == JOURNAL_IDLE)
		return file_close(&f, result, err);
	if (h.state == JOURNAL_REDO)
		return file_close(&f,
		    checkpoint(turn, &f, h, CHECKPOINT_REPLAY, err), err);
	if (h.state == JOURNAL_UNDO)
		result = undo_records(turn, &f, &h, err);
	if (h.state == JOURNAL_CHANGING)
		sync();
	if (result == 0)
		result = journalfile_retire(&f, h.state, JOURNAL_IDLE, err);
	return file_close(&f, result, err);
}

int
journal_state(const struct site *site, enum journal_state *state,
    struct error *err)
{
	struct journal_header h;
	struct file f;
	const int result = journalfile_open(&f, site, O_RDONLY, &h, err);

	file_drop(&f);
	*state = h.state;
	return result;
}

int
journal_erase(const struct turn *turn, struct error *err)
{
	struct journal_header h;
	uint64_t size = 0;
	struct file f;
	int result = journalfile_open(&f, turn->site, O_RDWR, &h, err);

	if (result == 0 && h.state == JOURNAL_IDLE)
		result = file_size(&f, &size, err);
	if (size > FIRST_REDO_RECORD &&
	    (result = file_truncate(&f, FIRST_REDO_RECORD, err)) == 0)
		result = file_sync(&f, err);
	return file_close(&f, result, err);
}
