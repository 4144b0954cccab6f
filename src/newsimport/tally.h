/* tally.h - what newsimport repairs and skips, and the count of each. */
#ifndef NEWSIMPORT_TALLY_H
#define NEWSIMPORT_TALLY_H

#include <stdbool.h>
#include <stdint.h>

enum note {
	/* An article was repaired. */
	NOTE_WIRE,
	NOTE_CRLF,
	NOTE_CR,
	NOTE_BOM,
	NOTE_DECODED,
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
	NOTE_GROUPS,
	NOTE_FILE_TIME,
	/* Something was guessed, or is in doubt. */
	NOTE_TITLE,
	NOTE_SPLIT,
	NOTE_NOT_SPLIT,
	NOTE_NOT_QUOTED,
	NOTE_UNCLOSED,
	NOTE_ABSURD_DATE,
	NOTE_AMBIGUOUS_DATE,
	NOTE_FUTURE_DATE,
	NOTE_REUSED_ID_KEPT,
	/* An article was skipped. */
	NOTE_COPY,
	NOTE_REUSED_ID,
	NOTE_CUT_SHORT,
	NOTE_NO_GROUPS,
	NOTE_NO_DATE,
	NOTE_BAD_HEADER,
	NOTE_TOO_LARGE,
	/* A file was skipped. */
	NOTE_OTHER_FILE,
	NOTE_PASSED_OVER,
	NOTE_BAD_FILE,
	NOTE_COUNT
};

/* A set of notes. */
typedef uint64_t note_set;
#define NOTE_BIT(note) ((note_set)1 << (note))

struct tally {
	uint64_t read, written;
	uint64_t notes[NOTE_COUNT];
};

static inline bool
note_is_guess(enum note note)
{
	return note >= NOTE_TITLE && note < NOTE_COPY;
}

/* "repaired: ...", "guessed: ...", "doubted: ..." or "skipped: ...". */
const char *note_text(enum note note);
/* Say on stderr what was done, a line for each note that was used. */
void tally_report(const struct tally *t);

#endif
