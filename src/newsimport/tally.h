/* tally.h - how often newsimport made each repair, guess and skip. */
#ifndef NEWSIMPORT_TALLY_H
#define NEWSIMPORT_TALLY_H

#include <stdbool.h>
#include <stdint.h>

#include "news/format/repair/found.h"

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
