/*
 * mbox.h - the mbox that we write.  newsimport/saved.c reads this and others.
 *
 * It is mboxrd: every line that is "From " after any number of ">" gets one
 * more.  The sender in each From line names this dialect and its version, so
 * that newsimport need guess nothing and gives back every byte.
 */
#ifndef NEWS_MBOX_H
#define NEWS_MBOX_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

#define MBOX_SENDER "tidings.1"
/* The article had no newline at its end, and was given one. */
#define MBOX_SENDER_NOEOL "tidings.1.noeol"

/* Add an article to b, from its From line to the empty line after it. */
void mbox_add(struct buf *b, struct slice article, int64_t when);
/* Is it "From " after one ">" or more? */
bool mbox_is_quoted(struct slice line);
/* Take one ">" off each such line. */
void mbox_unquote(struct buf *text);

#endif
