/*
 * wordindex.h - keeping the word index, which catalog.h reads.
 *
 * It is one SQLite database, derived from history and the articles.
 */
#ifndef NEWS_WORDINDEX_H
#define NEWS_WORDINDEX_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/removal/wordfiles.h"
#include "news/site/site.h"

/*
 * Words are kept in stretches of at most so many articles.  One article's can
 * be erased only by indexing all its stretch again.
 */
#define STRETCH_MOST 65536

struct indexing {
	bool erase;	  /* and check everything */
	uint32_t stretch; /* articles in each, from 1 to STRETCH_MOST */

	/* What was done. */
	bool remade; /* the index was damaged */
	uint64_t added, dropped;
	uint64_t unread; /* in history, but not in the store */
};

int wordindex_update(const struct site *site, struct indexing *job,
    struct error *err);

#endif
