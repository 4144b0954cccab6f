/* proxy.h - the header of HAProxy's PROXY protocol, versions 1 and 2.  No I/O.
 */
#ifndef NEWS_PROXY_H
#define NEWS_PROXY_H

#include "news/base/slice.h"
#include "news/nntp/address.h"

/*
 * text is what has come so far.  Returns -1 if it starts no header, or else how
 * many more bytes are sure to belong to it; so nothing after it need be read.
 *
 * With 0, *client is set.  It is left alone for a call of the proxy's own, and
 * is :: for a client that has no Internet address.
 */
int proxy_parse(struct slice text, struct address *client);

#endif
