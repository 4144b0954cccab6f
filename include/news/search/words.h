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

/*
 * Take the next word from *rest, which is UTF-8.  Add it to b, folded, and set
 * *source to where it stood.  False when none is left.
 */
bool words_next(struct slice *rest, struct buf *b, struct slice *source);
/* Add all the words of text to b, each with a space after it. */
void words_fold(struct buf *b, struct slice text);

#endif
