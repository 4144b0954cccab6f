/*
 * newhistory.h - replacing history, and its index with it.
 *
 * It takes about 25 bytes of memory for each line.
 */
#ifndef NEWS_NEWHISTORY_H
#define NEWS_NEWHISTORY_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/site/lock.h"

struct newhistory;

struct newhistory *newhistory_begin(const struct expire_lock *lock,
    struct error *err);
/* Add a line, with its newline.  It may be garbled. */
int newhistory_add(struct newhistory *h, struct slice line, struct error *err);
/* Do the slow part: sync the text, and write its index. */
int newhistory_prepare(struct newhistory *h, struct error *err);
/*
 * Put the two in place.  What the old history has from offset
 * `carry' on, having come meanwhile, is carried over.
 */
int newhistory_install(struct newhistory *h, const struct turn *turn,
    uint64_t carry, struct error *err);
/* Discards whatever was not installed. */
void newhistory_free(struct newhistory *h);

#endif
