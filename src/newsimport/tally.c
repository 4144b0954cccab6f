/* tally.c - what newsimport repairs and skips, in words. */
#include "tally.h"

#include <inttypes.h>

#include "news/cli/program.h"

static const char *const texts[NOTE_COUNT] = {
	[NOTE_WIRE] = "repaired: in wire format",
	[NOTE_CRLF] = "repaired: CRLF line ends",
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
	[NOTE_COPY] = "skipped: a cross-post's other link, or a second copy",
	[NOTE_NO_GROUPS] = "skipped: no Newsgroups",
	[NOTE_NO_DATE] = "skipped: no readable date of any kind",
	[NOTE_BAD_HEADER] = "skipped: header missing, over 1 MB or with a NUL",
	[NOTE_TOO_LARGE] = "skipped: too large (see -s)",
	[NOTE_OTHER_FILE] = "skipped: a file that holds no news",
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
