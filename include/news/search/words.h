/*
 * words.h - what counts as a word, for the index and for queries alike.
 *
 * A word is a run of letters and digits, with case and accents folded.  In
 * scripts that are written without spaces, each character is a word, so that
 * any run of them can be found as a phrase.
 */
#ifndef NEWS_WORDS_H
#define NEWS_WORDS_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

/* A longer word is cut after the character that takes it to so many bytes. */
#define WORD_MOST 64

static inline bool
is_alphanumeric(char c)
{
	return is_letter(c) || is_digit(c);
}

/*
 * Take the next word from *rest, which is UTF-8.  Add it to b, folded and with
 * a space after it, and set *source to where it stood.  False if there is none.
 */
bool words_next(struct slice *rest, struct buf *b, struct slice *source);
/* Add all the words of text to b in that way. */
void words_fold(struct buf *b, struct slice text);

#endif
