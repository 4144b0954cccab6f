/* found.h - an article as an archive or a mailer gave it, and notes on it. */
#ifndef NEWS_FOUND_H
#define NEWS_FOUND_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"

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

/* An article as the archive has it, less the archive's own framing. */
struct found {
	struct buf text; /* incomplete if NOTE_TOO_LARGE */
	note_set notes;
	uint64_t offset, line; /* in the stream */
	bool alone;	       /* it had the file to itself */
	bool exact;	       /* news software wrote it, and changed nothing */
	bool postmarked;       /* the mbox's From line gave a date ... */
	int64_t postmark;      /* ... namely this */
};

#endif
