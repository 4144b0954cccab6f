/*
 * cancelline.h - a cancel, as a line of the queue and of the cancels that wait:
 *
 *	1 <target> <the cancel's own ID> scheme:key ...
 *
 * The 1 is the format's version.  Once a key has been seen to fit, the word
 * `proven' stands in place of the keys, which always have a colon.
 * For this folder alone.
 */
#ifndef CANCELLINE_H
#define CANCELLINE_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/history/index.h"
#include "news/removal/cancel.h"
#include "news/site/site.h"

struct cancel {
	struct slice target, by, keys;
};

bool cancel_parse(struct slice line, struct cancel *c);
/* Add the line for a cancel whose key has been seen to fit. */
void cancel_format_proven(struct buf *b, const struct cancel *c);
/* May it remove an article whose Cancel-Lock has this value? */
bool cancel_allowed(const struct site *site, const struct cancel *c,
    struct slice locks);

/* Durably add lines to the cancels that wait.  Update the index first. */
int cancelwait_add(struct turn *turn, struct index *index, struct slice lines,
    struct error *err);

#endif
