/* watch.c - looking at the journal with no lock. */
#include "journalfile.h"
#include "news/base/os.h"
#include "redo.h"

/* A record that is not applied in so many milliseconds has lost its writer. */
#define WRITER_PATIENCE 2000
/* The site's owner waits less, since it can apply the record itself. */
#define OWNER_PATIENCE 100

static bool
is_live(const struct journal_header *h)
{
	return h->state == JOURNAL_UNDO || h->state == JOURNAL_REDO;
}

int
journal_look(struct journal_watch *w, const struct site *site,
    struct error *err)
{
	const struct journal_header before = w->header;
	struct journal_header *h = &w->header;

	/* Whoever may not read the journal may not read the spool either. */
	if ((file_is_open(&w->file) ?
		    journalfile_header(&w->file, h, err) :
		    journalfile_open(&w->file, site, O_RDONLY, h, err)) == -1)
		return err->cause == EACCES && !site->ours ? 0 : -1;
	w->unsynced &= h->state == JOURNAL_RETIRING;
	if (h->serial == before.serial && h->start == before.start &&
	    is_live(h) == is_live(&before))
		return 0;
	w->offset = h->start;
	w->unsynced = h->state == JOURNAL_RETIRING;
	return 1;
}

int
journal_confirm(struct journal_watch *w, struct error *err)
{
	if (w->unsynced && file_sync(&w->file, err) == -1)
		return -1;
	w->unsynced = false;
	return 0;
}

int
journal_new_notes(struct journal_watch *w, note_visit *visit, void *context,
    struct error *err)
{
	struct buf notes = { 0 };
	int result = is_live(&w->header);

	while (result == 1 &&
	    (result = journalfile_read(&w->file, &w->header, &w->offset, &notes,
		 err)) == 1) {
		if (notes_each(buf_slice(&notes), visit, context, err) == -1)
			result = -1;
		notes.len = 0;
	}
	buf_free(&notes);
	return result;
}

/*
 * A record that is not said to be applied may be in a live writer's hands, or
 * a power cut may have taken the word that it was.  Only waiting tells which.
 * Returns 1 once it is applied or retired, 0 if it stays as it is, or -1.
 */
static int
await_writer(struct journal_watch *w, const struct site *site,
    struct error *err)
{
	const uint64_t since = os_millis();
	struct buf notes = { 0 };
	int result =
	    journalfile_read(&w->file, &w->header, &w->offset, &notes, err);

	buf_free(&notes);
	if (result != 1)
		return result == -1 ? -1 : 1;
	while ((result = journal_look(w, site, err)) == 0 &&
	    os_millis() - since <
		(site->ours ? OWNER_PATIENCE : WRITER_PATIENCE))
		os_pause(500);
	return result;
}

static int
compare_records(const struct journal_watch *w, const struct site *site,
    struct error *err)
{
	struct targets targets = { .site = site, .flags = O_RDONLY };
	struct active *active = active_load(&site->ctl, err);
	uint64_t offset = FIRST_REDO_RECORD;
	struct buf notes = { 0 };
	int result = active != NULL ? 1 : -1;

	while (result == 1 && offset < w->header.start &&
	    (result = journalfile_read(&w->file, &w->header, &offset, &notes,
		 err)) == 1) {
		result =
		    redo_is_applied(buf_slice(&notes), &targets, active, err);
		notes.len = 0;
	}
	buf_free(&notes);
	active_free(active);
	targets_clear(&targets);
	return result;
}

int
journal_is_applied(const struct site *site, struct error *err)
{
	struct journal_watch w = { 0 };
	int result =
	    !site->trusts_cache && journal_look(&w, site, err) == -1 ? -1 : 1;
	const uint64_t serial = w.header.serial;

	if (result == 1 && w.header.state == JOURNAL_REDO &&
	    (result = compare_records(&w, site, err)) == 1)
		result = await_writer(&w, site, err);
	/* A checkpoint since we looked lets the files change, so a difference
	 * then proves nothing. */
	if (result == 0 && journal_look(&w, site, err) == -1)
		result = -1;
	else if (result == 0)
		result =
		    w.header.state != JOURNAL_REDO || w.header.serial != serial;
	file_drop(&w.file);
	return result;
}

static bool
is_same(const struct dir *a, const struct dir *b)
{
	return a->device == b->device && a->inode == b->inode;
}

void
journal_inherit_trust(struct site *site, const struct site *before)
{
	struct error ignored; /* the children will meet it */
	enum journal_state state;

	site->trusts_cache =
	    (before->trusts_cache && is_same(&site->ctl, &before->ctl) &&
		is_same(&site->arts, &before->arts)) ||
	    (journal_state(site, &state, &ignored) == 0 &&
		state != JOURNAL_REDO);
}
