/* tally.h - what newsimport repairs and skips, and the count of each. */
#ifndef NEWSIMPORT_TALLY_H
#define NEWSIMPORT_TALLY_H

#include <stdint.h>

enum note {
	/* An article was repaired. */
	NOTE_WIRE,
	NOTE_CRLF,
	NOTE_A_NEWS,
	NOTE_QUOTED_FROM,
	NOTE_ID_SUFFIX,
	NOTE_OLD_NAMES,
	NOTE_REPEATED,
	NOTE_DATE,
	NOTE_FROM,
	NOTE_ID,
	NOTE_PATH,
	NOTE_SUBJECT,
	/* An article was skipped. */
	NOTE_COPY,
	NOTE_NO_GROUPS,
	NOTE_NO_DATE,
	NOTE_BAD_HEADER,
	NOTE_TOO_LARGE,
	/* A file was skipped. */
	NOTE_OTHER_FILE,
	NOTE_BAD_FILE,
	NOTE_COUNT
};

/* A set of notes. */
typedef uint32_t note_set;
#define NOTE_BIT(note) ((note_set)1 << (note))

struct tally {
	uint64_t read, written;
	uint64_t notes[NOTE_COUNT];
};

/* "repaired: ..." or "skipped: ...". */
const char *note_text(enum note note);
/* Say on stderr what was done, a line for each note that was used. */
void tally_report(const struct tally *t);

#endif
