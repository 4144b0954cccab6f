/* tally.c - what newsimport repairs and skips, in words. */
#include "tally.h"

#include <inttypes.h>

#include "news/cli/program.h"

static const char *const texts[NOTE_COUNT] = {
	[NOTE_WIRE] = "repaired: in wire format",
	[NOTE_CRLF] = "repaired: CRLF line ends",
	[NOTE_CR] = "repaired: lines that end in CR alone",
	[NOTE_BOM] = "repaired: a byte-order mark",
	[NOTE_DECODED] =
	    "repaired: a header that a mailer encoded, quoted or folded",
	[NOTE_A_NEWS] = "repaired: in A News format",
	[NOTE_QUOTED_FROM] = "repaired: >From in the body",
	[NOTE_ID_SUFFIX] = "repaired: #1/1 or the like after the Message-ID",
	[NOTE_OLD_NAMES] = "repaired: only Title, Posted or Article-I.D.",
	[NOTE_REPEATED] = "repaired: a required header repeated",
	[NOTE_DATE] = "repaired: no readable Date; another date was used",
	[NOTE_FROM] = "repaired: no From",
	[NOTE_ID] = "repaired: no usable Message-ID",
	[NOTE_PATH] = "repaired: no Path",
	[NOTE_SUBJECT] = "repaired: no Subject",
	[NOTE_GROUPS] = "repaired: no Newsgroups; that of -g was used",
	[NOTE_FILE_TIME] = "repaired: no date; the file's time was used",
	[NOTE_TITLE] =
	    "guessed: the text above the first article is no part of it",
	[NOTE_SPLIT] = "guessed: a new article starts here",
	[NOTE_NOT_SPLIT] =
	    "guessed: this header or From line is quoted in a body",
	[NOTE_NOT_QUOTED] =
	    "doubted: From is not quoted here, yet >From was unquoted above",
	[NOTE_UNCLOSED] = "doubted: the file may end within this article",
	[NOTE_ABSURD_DATE] = "guessed: the date is absurd; another was used",
	[NOTE_AMBIGUOUS_DATE] = "guessed: the month comes before the day",
	[NOTE_FUTURE_DATE] =
	    "doubted: dated in the future, which rnews refuses",
	[NOTE_REUSED_ID_KEPT] =
	    "doubted: a different article has its Message-ID; rnews -i sets it aside",
	[NOTE_COPY] = "skipped: a cross-post's other link, or a second copy",
	[NOTE_REUSED_ID] = "skipped: a different article has its Message-ID",
	[NOTE_CUT_SHORT] = "skipped: it is cut short, or runs into another",
	[NOTE_NO_GROUPS] = "skipped: no Newsgroups",
	[NOTE_NO_DATE] = "skipped: no readable date of any kind",
	[NOTE_BAD_HEADER] = "skipped: header missing, over 1 MB or with a NUL",
	[NOTE_TOO_LARGE] = "skipped: too large (see -s)",
	[NOTE_OTHER_FILE] = "skipped: a file that holds no news",
	[NOTE_PASSED_OVER] =
	    "skipped: a hidden name, a queue, or a link in a zip or tar file",
	[NOTE_BAD_FILE] = "skipped: all or the rest of a file, as said above",
};

const char *
note_text(enum note note)
{
	return texts[note];
}

void
tally_report(const struct tally *t)
{
	program_warn("%" PRIu64 " read, %" PRIu64 " written", t->read,
	    t->written);
	for (enum note n = 0; n < NOTE_COUNT; n++)
		if (t->notes[n] > 0)
			program_warn("%" PRIu64 " %s", t->notes[n], texts[n]);
}
