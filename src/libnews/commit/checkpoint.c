/* checkpoint.c - making small commits durable in the files. */
#include "checkpoint.h"

#include "journalfile.h"
#include "redo.h"
#include "undo.h"

struct pass {
	const struct file *file;
	struct undo undo; /* its active and its barrier serve redoing too */
	struct targets targets;
	bool synced;
};

/* Sync the journal first, in case its writer was killed before doing so. */
static int
apply(struct pass *p, struct slice notes, struct error *err)
{
	if (!p->synced && file_sync(p->file, err) == -1)
		return -1;
	p->synced = true;
	return redo_apply(notes, &p->targets, p->undo.active, err);
}

static int
go_through(struct pass *p, const struct journal_header *h,
    enum checkpoint_kind kind, struct error *err)
{
	const bool again = kind == CHECKPOINT_REPLAY || h->doubted;
	uint64_t offset = FIRST_REDO_RECORD;
	struct buf text = { 0 };
	int result;

	while ((result = journalfile_read(p->file, h, &offset, &text, err)) ==
	    1) {
		const struct slice notes = buf_slice(&text);
		const bool applied = offset <= h->start;

		text.len = 0;
		if (!applied && kind == CHECKPOINT_UNDO)
			result = notes_each(notes, undo_note, &p->undo, err);
		else if (!applied || again)
			result = apply(p, notes, err);
		if (result == -1)
			break;
		redo_note_changes(notes, p->targets.site, p->undo.barrier);
	}
	buf_free(&text);
	return result;
}

/*
 * A sync that fails may drop the data, and the next then passes without it.  So
 * from here on, whoever comes to checkpoint must write every byte again.
 *
 * Undoing needs no state of its own: after a crash the record is redone.
 */
int
checkpoint(const struct turn *turn, const struct file *f,
    struct journal_header h, enum checkpoint_kind kind, struct error *err)
{
	struct pass p = { .file = f,
		.targets = { .site = turn->site, .flags = O_RDWR } };
	struct journal_header doubted = h;
	int result = undo_begin(&p.undo, turn, err);

	doubted.doubted = true;
	if (result == 0 &&
	    (result = journalfile_set_applied(f, &doubted, err)) == 0)
		result = go_through(&p, &h, kind, err);
	result = undo_finish(&p.undo, result, err);
	targets_clear(&p.targets);
	if (result == -1)
		return error_wrap(err, "finish the commits in %s", f->path);
	return journalfile_retire(f, JOURNAL_REDO, JOURNAL_IDLE, err);
}
