/*
 * newhistory.h - replacing history, and its index with it.
 *
 * The caller holds LOCKexpire throughout, and needs a turn only for the last
 * step.  It takes about 12 bytes of memory for each line.
 */
#ifndef NEWS_NEWHISTORY_H
#define NEWS_NEWHISTORY_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/site/site.h"

struct rewrite;

struct rewrite *rewrite_begin(const struct site *site, struct error *err);
/* Add a line, with its newline.  It may be garbled. */
int rewrite_add(struct rewrite *r, struct slice line, struct error *err);
/* Do the slow part: sync the text, and load its index in key order. */
int rewrite_prepare(struct rewrite *r, struct error *err);
/*
 * In a turn, put the two in place.  What the old history has from offset
 * `carry' on, having come meanwhile, is carried over.
 */
int rewrite_install(struct rewrite *r, uint64_t carry, struct error *err);
/* Discards whatever was not installed. */
void rewrite_free(struct rewrite *r);

#endif
