/*
 * journal.c - what to undo if a commit does not finish.
 *
 * The file is a header, then records, then whatever longer commits have left:
 *
 *	tidings-journal 1 STATE SERIAL
 *	LENGTH CHECK		a record: that many bytes of notes follow
 *	links GROUP FIRST LAST
 *	length BYTES NAME
 *	history BYTES
 *	replaced OFFSET
 *	OTHER...		a note of the store's own
 *
 * CHECK is a hash of the notes, keyed by SERIAL.  The records end at the first
 * that fails it: that one is old, or was never synced and so never acted on.
 */
#include "news/commit/journal.h"

#include <inttypes.h>
#include <unistd.h>

#include "news/base/os.h"
#include "news/base/table.h"
#include "news/format/names.h"
#include "news/site/lock.h"
#include "undo.h"

#define JOURNAL_FILE "journal"
#define JOURNAL_NAME "tidings-journal "
#define JOURNAL_FORMAT JOURNAL_NAME "1 "
#define STATE_OFFSET (sizeof JOURNAL_FORMAT - 1)
#define HEADER_SIZE (STATE_OFFSET + 2 + 20 + 1)

enum state {
	STATE_NONE = 0,	      /* no header has been written */
	STATE_LIVE = 'L',     /* the records are to be undone */
	STATE_RETIRING = 'R', /* they are not, but the disk may not know yet */
	STATE_IDLE = 'I',     /* the disk knows */
	STATE_RENAMING = 'N'  /* idle, but see journal_set_renaming() */
};

struct header {
	enum state state;
	uint64_t serial;
};

static int
read_header(const struct file *f, struct header *h, struct error *err)
{
	char bytes[HEADER_SIZE];
	ssize_t got = file_read_at(f, bytes, sizeof bytes, 0, err);
	struct slice text = { bytes, sizeof bytes };

	*h = (struct header){ STATE_NONE, 0 };
	if (got == -1)
		return -1;
	if ((size_t)got < sizeof bytes || !slice_starts(text, JOURNAL_NAME))
		return 0;
	if (!slice_starts(text, JOURNAL_FORMAT))
		return error_set(err, ERROR_SETTINGS,
		    "%s is from a later Tidings; use that version", f->path);
	if (slice_number(slice_trim(slice_from(text, STATE_OFFSET + 1)),
		UINT64_MAX, &h->serial))
		h->state = (enum state)bytes[STATE_OFFSET];
	return 0;
}

/*
 * Open the journal, if there is one, and read its header.  Drop f in any case.
 */
static int
open_existing(struct file *f, const struct site *site, int flags,
    struct header *h, struct error *err)
{
	int result =
	    file_open_optional(f, &site->ctl, JOURNAL_FILE, flags, err);

	*h = (struct header){ STATE_NONE, 0 };
	if (result == 0)
		return read_header(f, h, err);
	return result == -1 ? -1 : 0;
}

static int
write_state(const struct file *f, enum state state, struct error *err)
{
	const char byte = (char)state;

	return file_write_at(f, (struct slice){ &byte, 1 }, STATE_OFFSET, err);
}

/*
 * A run that is killed before the sync leaves a state that only the cache
 * holds. The next run must not refuse duplicates on the strength of it, so IDLE
 * is written only afterwards, and is the only state that is taken on trust.
 */
static int
retire(const struct file *f, struct error *err)
{
	if (write_state(f, STATE_RETIRING, err) == -1 ||
	    file_sync(f, err) == -1)
		return -1;
	return write_state(f, STATE_IDLE, err);
}

static uint64_t
check_of(uint64_t serial, struct slice notes)
{
	return hash_slice((struct hash_key){ serial, notes.len }, notes);
}

void
journal_note_links(struct journal *j, struct slice group, uint32_t first,
    uint32_t last)
{
	buf_add_string(&j->notes, "links ");
	buf_add(&j->notes, group);
	buf_add_char(&j->notes, ' ');
	buf_add_number(&j->notes, first);
	buf_add_char(&j->notes, ' ');
	buf_add_number(&j->notes, last);
	buf_add_char(&j->notes, '\n');
}

void
journal_note_length(struct journal *j, const char *name, uint64_t length)
{
	buf_printf(&j->notes, "length %" PRIu64 " %s\n", length, name);
}

void
journal_note_history(struct journal *j, uint64_t length)
{
	buf_printf(&j->notes, "history %" PRIu64 "\n", length);
}

void
journal_note_replaced(struct journal *j, uint64_t offset)
{
	buf_printf(&j->notes, "replaced %" PRIu64 "\n", offset);
}

/* Open the file for a new commit, and add its header to text. */
static int
begin(struct journal *j, const struct site *site, struct buf *text,
    struct error *err)
{
	struct header old;

	if (file_open(&j->file, &site->ctl, JOURNAL_FILE, O_RDWR | O_CREAT,
		err) == -1 ||
	    read_header(&j->file, &old, err) == -1)
		return -1;
	/*
	 * The site's first commit: make what expire will need on a full disk.
	 */
	if (old.state == STATE_NONE &&
	    (lock_provide(&site->ctl, LOCK_SITE, err) == -1 ||
		lock_provide(&site->ctl, LOCK_EXPIRE, err) == -1 ||
		dir_sync(&site->ctl, err) == -1))
		return -1;
	os_random(&j->serial, sizeof j->serial);
	buf_printf(text, "%s%c %020" PRIu64 "\n", JOURNAL_FORMAT, STATE_LIVE,
	    j->serial);
	return 0;
}

int
journal_sync(struct journal *j, const struct turn *turn, struct error *err)
{
	struct buf text = { 0 };
	int result = 0;

	if (j->notes.len == 0)
		return 0;
	if (j->length == 0)
		result = begin(j, turn->site, &text, err);
	buf_printf(&text, "%zu %" PRIu64 "\n", j->notes.len,
	    check_of(j->serial, buf_slice(&j->notes)));
	buf_add(&text, buf_slice(&j->notes));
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
	return j->length > 0 ? retire(&j->file, err) : 0;
}

void
journal_free(struct journal *j)
{
	file_drop(&j->file);
	buf_free(&j->notes);
}

static struct note
parse_note(struct slice line)
{
	struct slice rest = line;
	const struct slice kind = slice_word(&rest), word = slice_word(&rest);
	uint64_t first, last, length;

	if (slice_is(kind, "history") && slice_number(word, INT64_MAX, &length))
		return (struct note){ .kind = JOURNAL_HISTORY,
			.length = length };
	if (slice_is(kind, "replaced") &&
	    slice_number(word, INT64_MAX, &length))
		return (struct note){ .kind = JOURNAL_REPLACED,
			.length = length };
	if (slice_is(kind, "length") && slice_number(word, INT64_MAX, &length))
		return (struct note){ JOURNAL_LENGTH, slice_from(rest, 1),
			.length = length };
	if (slice_is(kind, "links") && group_name_valid(word) &&
	    slice_number(slice_word(&rest), NUMBER_MAX, &first) &&
	    slice_number(slice_word(&rest), NUMBER_MAX, &last))
		return (struct note){ JOURNAL_LINKS, word, (uint32_t)first,
			(uint32_t)last, 0 };
	return (struct note){ .kind = JOURNAL_OTHER, .name = line };
}

/* Visit the notes of one record.  Returns 1, 0 if none is there, or -1. */
static int
visit_record(const struct file *f, uint64_t serial, uint64_t *offset,
    note_visit *visit, void *context, struct error *err)
{
	char start[64];
	struct buf text = { 0 };
	ssize_t got = file_read_at(f, start, sizeof start, *offset, err);
	struct slice rest = { start, got > 0 ? (size_t)got : 0 };
	struct slice line = slice_cut(&rest, '\n');
	const uint64_t at = *offset + line.len + 1;
	uint64_t size, length, check;
	int result;

	if (got == -1 || file_size(f, &size, err) == -1)
		return -1;
	if (!slice_number(slice_word(&line), size, &length) ||
	    !slice_number(slice_word(&line), UINT64_MAX, &check))
		return 0;
	got = file_read_at(f, buf_reserve(&text, (size_t)length),
	    (size_t)length, at, err);
	rest = (struct slice){ text.p, got > 0 ? (size_t)got : 0 };
	result = got == -1 ? -1 : check == check_of(serial, rest);
	if (result == 1)
		*offset = at + length;
	while (result == 1 && rest.len > 0) {
		const struct note note = parse_note(slice_cut(&rest, '\n'));

		result = visit(context, &note, err) == -1 ? -1 : 1;
	}
	buf_free(&text);
	return result;
}

int
journal_new_notes(struct journal_watch *w, note_visit *visit, void *context,
    struct error *err)
{
	int result = w->live;

	while (result == 1)
		result = visit_record(&w->file, w->serial, &w->offset, visit,
		    context, err);
	return result;
}

int
journal_look(struct journal_watch *w, const struct site *site,
    struct error *err)
{
	struct header h;

	if ((file_is_open(&w->file) ?
		    read_header(&w->file, &h, err) :
		    open_existing(&w->file, site, O_RDONLY, &h, err)) == -1)
		return -1;
	w->unsynced &= h.state == STATE_RETIRING;
	if (h.serial == w->serial && (h.state == STATE_LIVE) == w->live)
		return 0;
	*w = (struct journal_watch){ w->file, h.serial, h.state == STATE_LIVE,
		HEADER_SIZE, h.state == STATE_RETIRING };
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

static int
undo_records(const struct turn *turn, const struct file *f, uint64_t serial,
    struct error *err)
{
	struct journal_watch w = { *f, serial, true, HEADER_SIZE, false };
	struct undo u;
	int result = undo_begin(&u, turn, err);

	if (result == 0)
		result = journal_new_notes(&w, undo_note, &u, err);
	return undo_finish(&u, result, err);
}

int
journal_recover(const struct turn *turn, struct error *err)
{
	struct header h;
	struct file f;
	int result = open_existing(&f, turn->site, O_RDWR, &h, err);

	if (result == 0 && h.state == STATE_LIVE &&
	    undo_records(turn, &f, h.serial, err) == -1)
		result = error_wrap(err, "undo the commit in %s", f.path);
	if (h.state == STATE_RENAMING)
		sync();
	if (result == 0 && h.state != STATE_NONE && h.state != STATE_IDLE)
		result = retire(&f, err);
	return file_close(&f, result, err);
}

int
journal_pending(const struct site *site, struct error *err)
{
	struct header h;
	struct file f;
	int result = open_existing(&f, site, O_RDONLY, &h, err);

	file_drop(&f);
	return result == -1 ? -1 : h.state == STATE_LIVE;
}

int
journal_set_renaming(const struct turn *turn, bool renaming, struct error *err)
{
	struct header h;
	struct file f;
	int result = open_existing(&f, turn->site, O_RDWR, &h, err);

	/* No sync: after a power cut, a rename has either happened or not. */
	if (result == 0 && h.state != STATE_NONE)
		result = write_state(&f, renaming ? STATE_RENAMING : STATE_IDLE,
		    err);
	return file_close(&f, result, err);
}
