/* journalfile.c - the journal on disk. */
#include "journalfile.h"

#include <inttypes.h>
#include <stdio.h>

#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/base/table.h"
#include "news/format/names.h"
#include "news/format/record.h"

#define JOURNAL_NAME "tidings-journal "
#define VERSION_OFFSET (sizeof JOURNAL_NAME - 1)
#define STATE_OFFSET (VERSION_OFFSET + 2)
#define HEADER_SIZE (STATE_OFFSET + 2 + 20 + 1)
#define APPLIED_FORMAT "%020" PRIu64 " %010" PRIu64 " %d\n"
#define APPLIED_SIZE (20 + 1 + 10 + 1 + 1 + 1)
#define RECORD_FORMAT "%010zu %020" PRIu64 "\n"
#define RECORD_LINE_SIZE (10 + 1 + 20 + 1)

/* How each kind of note is written: its word, then an offset, then a name. */
static const struct {
	const char *word;
	bool has_offset, has_name;
} forms[] = {
	[JOURNAL_LINKS] = { "links", false, true },
	[JOURNAL_LENGTH] = { "length", true, true },
	[JOURNAL_HISTORY] = { "history", true, false },
	[JOURNAL_REPLACED] = { "replaced", true, false },
	[JOURNAL_ARTICLE] = { "article", false, true },
	[JOURNAL_ALSO] = { "also", false, true },
	[JOURNAL_PUT] = { "put", true, true },
	[JOURNAL_SET] = { "set", true, true },
};

/* If the line is lost, no record is known to have been applied. */
static void
parse_applied(struct slice line, struct journal_header *h)
{
	uint64_t serial, applied;

	h->start = FIRST_REDO_RECORD;
	if (!slice_number(slice_word(&line), UINT64_MAX, &serial) ||
	    serial != h->serial ||
	    !slice_number(slice_word(&line), INT64_MAX, &applied))
		return;
	h->start = applied;
	h->doubted = !slice_is(slice_word(&line), "0");
}

static int
read_header(const struct file *f, size_t size, struct journal_header *h,
    struct error *err)
{
	char bytes[JOURNAL_BLOCK + APPLIED_SIZE];
	const ssize_t got = file_read_at(f, bytes, size, 0, err);
	const struct slice text = { bytes, got > 0 ? (size_t)got : 0 };
	const struct slice version = slice_from(text, VERSION_OFFSET);

	*h = (struct journal_header){ .start = HEADER_SIZE };
	if (got == -1)
		return -1;
	if (text.len < HEADER_SIZE || !slice_starts(text, JOURNAL_NAME))
		return 0;
	if (!slice_starts(version, "1 ") && !slice_starts(version, "2 C") &&
	    !slice_starts(version, "2 R"))
		return error_set(err, ERROR_SETTINGS,
		    "%s is from a later Tidings; use that version", f->path);
	if (slice_number((struct slice){ bytes + STATE_OFFSET + 2, 20 },
		UINT64_MAX, &h->serial))
		h->state = (enum journal_state)bytes[STATE_OFFSET];
	if (h->state == JOURNAL_REDO)
		parse_applied(slice_from(text, JOURNAL_BLOCK), h);
	return 0;
}

/* The state has seldom changed, so its last value tells how much to read. */
int
journalfile_header(const struct file *f, struct journal_header *h,
    struct error *err)
{
	if (h->state != JOURNAL_REDO) {
		if (read_header(f, HEADER_SIZE, h, err) == -1)
			return -1;
		if (h->state != JOURNAL_REDO)
			return 0;
	}
	return read_header(f, JOURNAL_BLOCK + APPLIED_SIZE, h, err);
}

int
journalfile_open(struct file *f, const struct site *site, int flags,
    struct journal_header *h, struct error *err)
{
	const int result =
	    file_open_optional(f, &site->ctl, JOURNAL_FILE, flags, err);

	*h = (struct journal_header){ 0 };
	if (result == 0)
		return journalfile_header(f, h, err);
	return result == -1 ? -1 : 0;
}

static void
pad_to_block(struct buf *text)
{
	const size_t count = (size_t)(-(uint64_t)text->len % JOURNAL_BLOCK);

	memset(buf_reserve(text, count), 0, count);
	text->len += count;
}

void
journalfile_new_header(struct buf *text, enum journal_state state,
    struct journal_header *h)
{
	const bool redo = state == JOURNAL_REDO;

	*h = (struct journal_header){ .state = state,
		.start = redo ? FIRST_REDO_RECORD : HEADER_SIZE };
	os_random(&h->serial, sizeof h->serial);
	buf_printf(text, JOURNAL_NAME "%d %c %020" PRIu64 "\n", redo ? 2 : 1,
	    state, h->serial);
	if (!redo)
		return;
	pad_to_block(text);
	buf_printf(text, APPLIED_FORMAT, h->serial, h->start, h->doubted);
	pad_to_block(text);
}

int
journalfile_set_state(const struct file *f, enum journal_state state,
    struct error *err)
{
	const char byte = (char)state;

	return file_write_at(f, (struct slice){ &byte, 1 }, STATE_OFFSET, err);
}

int
journalfile_set_applied(const struct file *f, const struct journal_header *h,
    struct error *err)
{
	char line[APPLIED_SIZE + 1];

	if (snprintf(line, sizeof line, APPLIED_FORMAT, h->serial, h->start,
		h->doubted) != APPLIED_SIZE)
		return error_set(err, ERROR_SYSTEM, "%s is too long", f->path);
	return file_write_at(f, slice_of(line), JOURNAL_BLOCK, err);
}

/*
 * Only IDLE is taken on trust, so it must not be written before the sync:
 * 1. A run writes it, and is killed before its sync.
 * 2. The next finds the commit finished, and refuses its articles as
 * duplicates.
 * 3. The power fails.  The commit is undone, and nobody offers them again.
 */
int
journalfile_retire(const struct file *f, enum journal_state from,
    enum journal_state to, struct error *err)
{
	if (journalfile_set_state(f, JOURNAL_RETIRING, err) == -1 ||
	    (from != JOURNAL_UNDO &&
		file_write_at(f, slice_of("1"), VERSION_OFFSET, err) == -1) ||
	    file_sync(f, err) == -1)
		return -1;
	return journalfile_set_state(f, to, err);
}

/* A redo record is long, and a CRC is many times as quick as the hash. */
static uint64_t
check_of(const struct journal_header *h, struct slice notes)
{
	if (h->state == JOURNAL_REDO)
		return h->serial ^ record_crc(0, notes);
	return hash_slice((struct hash_key){ h->serial, notes.len }, notes);
}

/* This spares the reading of a redo record that has another serial. */
static bool
may_be_check(const struct journal_header *h, uint64_t check)
{
	return h->state != JOURNAL_REDO || (check ^ h->serial) <= UINT32_MAX;
}

size_t
journalfile_begin_record(struct buf *text)
{
	(void)buf_reserve(text, RECORD_LINE_SIZE);
	text->len += RECORD_LINE_SIZE;
	return text->len;
}

void
journalfile_end_record(struct buf *text, size_t place,
    const struct journal_header *h)
{
	const struct slice notes = slice_from(buf_slice(text), place);
	char line[2 * RECORD_LINE_SIZE];

	(void)snprintf(line, sizeof line, RECORD_FORMAT, notes.len,
	    check_of(h, notes));
	memcpy(text->p + place - RECORD_LINE_SIZE, line, RECORD_LINE_SIZE);
	if (h->state == JOURNAL_REDO)
		pad_to_block(text);
}

int
journalfile_read(const struct file *f, const struct journal_header *h,
    uint64_t *offset, struct buf *notes, struct error *err)
{
	char start[JOURNAL_BLOCK]; /* many a record is no longer */
	ssize_t got = file_read_at(f, start, sizeof start, *offset, err);
	struct slice rest = { start, got > 0 ? (size_t)got : 0 };
	const struct slice whole = slice_cut(&rest, '\n');
	struct slice line = slice_head(whole, RECORD_LINE_SIZE);
	const uint64_t at = *offset + whole.len + 1;
	uint64_t size, length, check;
	char *more;

	if (got == -1)
		return -1;
	if (!slice_number(slice_word(&line), SIZE_MAX / 4, &length) ||
	    !slice_number(slice_word(&line), UINT64_MAX, &check) ||
	    !may_be_check(h, check))
		return 0;
	/* Old text that looks like a record must not make us ask for gigabytes.
	 */
	if (length > MIB && file_size(f, &size, err) == -1)
		return -1;
	if (length > MIB && length > size)
		return 0;
	rest = slice_head(rest, (size_t)length);
	more = slice_put(buf_reserve(notes, (size_t)length), rest);
	got = file_read_at(f, more, (size_t)length - rest.len, at + rest.len,
	    err);
	if (got == -1)
		return -1;
	rest = (struct slice){ notes->p + notes->len, rest.len + (size_t)got };
	if (rest.len < length || check != check_of(h, rest))
		return 0;
	notes->len += rest.len;
	*offset = at + length;
	if (h->state == JOURNAL_REDO)
		*offset += -*offset % JOURNAL_BLOCK;
	return 1;
}

static void
add_number(struct buf *text, uint64_t n)
{
	buf_add_char(text, ' ');
	buf_add_number(text, n);
}

char *
note_add(struct buf *text, struct note note, size_t size)
{
	char *room;

	if (size > 0) {
		buf_add_char(text, '+');
		buf_add_number(text, size);
		buf_add_char(text, ' ');
	}
	buf_add_string(text, forms[note.kind].word);
	if (forms[note.kind].has_offset)
		add_number(text, note.offset);
	if (forms[note.kind].has_name) {
		buf_add_char(text, ' ');
		buf_add(text, note.name);
	}
	if (note.kind == JOURNAL_LINKS) {
		add_number(text, note.first);
		add_number(text, note.last);
	}
	buf_add_char(text, '\n');
	room = buf_reserve(text, size);
	text->len += size;
	return room;
}

static bool
parse_links(struct slice rest, struct note *note)
{
	uint64_t first, last;

	note->name = slice_word(&rest);
	if (!group_name_valid(note->name) ||
	    !slice_number(slice_word(&rest), NUMBER_MAX, &first) ||
	    !slice_number(slice_word(&rest), NUMBER_MAX, &last))
		return false;
	note->first = (uint32_t)first;
	note->last = (uint32_t)last;
	return true;
}

/* False if it is none of ours. */
static bool
parse_note(struct slice line, struct note *note)
{
	const struct slice word = slice_cut(&line, ' ');

	for (note->kind = 0; !slice_is(word, forms[note->kind].word);)
		if (++note->kind == JOURNAL_OTHER)
			return false;
	if (note->kind == JOURNAL_LINKS)
		return parse_links(line, note);
	if (forms[note->kind].has_offset &&
	    !slice_number(slice_cut(&line, ' '), INT64_MAX, &note->offset))
		return false;
	note->name = line;
	return true;
}

bool
note_next(struct slice *rest, struct note *note)
{
	uint64_t size = 0;
	struct slice line;

	if (rest->len == 0)
		return false;
	line = slice_cut(rest, '\n');
	if (slice_take(&line, "+") &&
	    !slice_number(slice_cut(&line, ' '), rest->len, &size))
		size = rest->len;
	*note = (struct note){ .data = slice_head(*rest, (size_t)size) };
	*rest = slice_from(*rest, (size_t)size);
	if (!parse_note(line, note))
		*note = (struct note){ .kind = JOURNAL_OTHER, .name = line };
	return true;
}

int
notes_each(struct slice notes, note_visit *visit, void *context,
    struct error *err)
{
	struct note note;

	while (note_next(&notes, &note))
		if (visit(context, &note, err) == -1)
			return -1;
	return 0;
}
