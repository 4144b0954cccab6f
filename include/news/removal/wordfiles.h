/*
 * wordfiles.h - the word index's files, as seen by those who link no SQLite.
 *
 * search/wordindex.h keeps the index.
 */
#ifndef NEWS_WORDFILES_H
#define NEWS_WORDFILES_H

#include "news/base/error.h"
#include "news/site/site.h"

/* In NEWSARTS. */
#define WORDS_DIR "words.d"
#define WORDS_FILE WORDS_DIR "/index"
#define WORDS_LOCK WORDS_DIR "/LOCK" /* held by whoever changes the others */

/* Durably remove the index.  The caller holds WORDS_LOCK. */
int wordfiles_remove(const struct site *site, struct error *err);

#define WORDS_REMOVED 1
/*
 * See that the index, if there is one, keeps nothing of what was cancelled or
 * taken down, by running newsindex -e.  Should that fail, remove the index, and
 * return WORDS_REMOVED with the failure in err.
 */
int wordfiles_erase(const struct site *site, struct error *err);

#endif
