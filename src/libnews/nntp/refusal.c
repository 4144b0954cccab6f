/*
 * refusal.c - telling "no" from "later" by a server's words.
 *
 * POST has one code for both.  INN and Tidings often put the code that IHAVE
 * would have had behind it, but their filters and other servers use prose.
 */
#include "refusal.h"

#include "news/base/mem.h"
#include "news/nntp/syntax.h"

/* These outrank the others: to try again in vain loses nothing. */
static const char *const later[] = { "later", "again", "retry", "temporar",
	"throttl", "pause", "busy", "overload", "maintenance", "quota", "rate ",
	"per hour", "per day", "no space", "disk", "spool", "unavailable" };

static const char *const final[] = { "no such", "no valid", "unknown newsgroup",
	"header", "syntax", "too large", "too big", "too long", "bigger than",
	"too old", "is empty", "cross-post", "crosspost", "quoted text",
	"included text", "binary", "binaries" };

/* Does a word of text start with one of the phrases? */
static bool
mentions(struct slice text, const char *const phrases[], size_t count)
{
	for (; text.len > 0; (void)slice_cut(&text, ' '))
		for (size_t i = 0; i < count; i++)
			if (slice_is_nocase(slice_head(text,
						strlen(phrases[i])),
				phrases[i]))
				return true;
	return false;
}

enum refusal
refusal_read(struct slice words)
{
	struct reply inner = { 0 };

	(void)reply_parse(words, &inner);
	if (inner.code == 435 ||
	    slice_is_nocase(slice_trim(words), "duplicate"))
		return REFUSAL_DUPLICATE;
	if (inner.code == 400 || inner.code == 403 || inner.code == 436 ||
	    mentions(words, later, COUNT_OF(later)))
		return REFUSAL_LATER;
	return inner.code == 437 || mentions(words, final, COUNT_OF(final)) ?
	    REFUSAL_FINAL :
	    REFUSAL_UNCLEAR;
}
