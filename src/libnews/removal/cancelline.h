/*
 * cancelline.h - a cancel, as a line of the queue and of the cancels that wait:
 *
 *	1 <target> <the cancel's own ID> scheme:key ...
 *
 * The 1 is the format's version.  For cancel.c and cancelwait.c alone.
 */
#ifndef REQUEST_H
#define REQUEST_H

#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/removal/cancel.h"
#include "news/site/site.h"

struct request {
	struct slice target, by, keys;
};

bool request_parse(struct slice line, struct request *r);
/* May it remove an article whose Cancel-Lock has this value? */
bool request_allowed(const struct site *site, const struct request *r,
    struct slice locks);

/* Durably add lines to the cancels that wait, in a turn. */
int waiting_add(const struct site *site, struct slice lines, struct error *err);

#endif
