/*
 * journalfile.h - the journal on disk.  For commit/ alone.
 *
 * The file is a header, then records, then whatever earlier commits have left:
 *
 *	tidings-journal VERSION STATE SERIAL
 *	LENGTH CHECK		a record: that many bytes of notes follow
 *
 * CHECK depends on the notes and on SERIAL.  The records end at the first that
 * fails it: that one is old, or was never synced and so never acted on.
 *
 * Version 1 holds one commit's records, to be undone.  Their notes are:
 *
 *	links GROUP FIRST LAST
 *	length BYTES NAME
 *	history BYTES
 *	replaced OFFSET
 *	OTHER...		a note of the store's own
 *
 * Version 2 holds a record for each of many commits, to be redone.  The header,
 * the line "SERIAL APPLIED DOUBTED" and each record start a block of their own,
 * so that a torn write harms nothing that was durable.  A note that starts with
 * "+SIZE " is followed by so many bytes: a length or history note, by what is
 * appended.  These notes are new:
 *
 *	+SIZE article NAME	a whole file
 *	also NAME		another name for that
 *	+SIZE put OFFSET NAME	part of a file
 *	+SIZE set OFFSET NAME	the same, but a later record may write over it
 *
 * A retired journal has nothing to redo, and so is of version 1 again.
 */
#ifndef JOURNALFILE_H
#define JOURNALFILE_H

#include "news/commit/journal.h"

#define JOURNAL_BLOCK UINT64_C(4096)
#define FIRST_REDO_RECORD (2 * JOURNAL_BLOCK)

/* Open it, if there is one, and read the header.  Drop f in any case. */
int journalfile_open(struct file *f, const struct site *site, int flags,
    struct journal_header *h, struct error *err);
/* Read the header again. */
int journalfile_header(const struct file *f, struct journal_header *h,
    struct error *err);
/* Make *h a header with a new serial, and add all before its records to text.
 */
void journalfile_new_header(struct buf *text, enum journal_state state,
    struct journal_header *h);

/* Neither is synced. */
int journalfile_set_state(const struct file *f, enum journal_state state,
    struct error *err);
int journalfile_set_applied(const struct file *f,
    const struct journal_header *h, struct error *err);
/* Durably make the records count for nothing. */
int journalfile_retire(const struct file *f, enum journal_state from,
    enum journal_state to, struct error *err);

/* To make a record, add its notes between these.  begin returns its place. */
size_t journalfile_begin_record(struct buf *text);
void journalfile_end_record(struct buf *text, size_t place,
    const struct journal_header *h);
/*
 * Add the notes of the record at *offset to `notes', and move on to the next.
 * Returns 1, 0 if none is there, or -1.
 */
int journalfile_read(const struct file *f, const struct journal_header *h,
    uint64_t *offset, struct buf *notes, struct error *err);

/* Add a note to text.  Returns room for its `size' bytes of data, to be filled.
 */
char *note_add(struct buf *text, struct note note, size_t size);
/* Take the next note from *rest; false when none is left. */
bool note_next(struct slice *rest, struct note *note);
int notes_each(struct slice notes, note_visit *visit, void *context,
    struct error *err);

#endif
