/* gateway.h - an article as a mail to a list, and what shows that it was one.
 */
#ifndef NEWS_GATEWAY_H
#define NEWS_GATEWAY_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

/* It repeats the Message-ID, which some lists replace. */
#define GATEWAY_ID_FIELD "X-Gateway-Message-ID"

/* Does a To, Cc or List-Post field of head name this list's address? */
bool gateway_list_has(struct slice head, const char *address);

/*
 * Take the head from *rest, an article, and add to b that of a mail to the
 * list.  False, with nothing done, for a control message or one that the list
 * has had.
 */
bool gateway_mail_head(struct buf *b, struct slice *rest, const char *address);

#endif
