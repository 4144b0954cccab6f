/* deflation.h - the two raw DEFLATE streams of RFC 8054.  No I/O. */
#ifndef NEWS_DEFLATION_H
#define NEWS_DEFLATION_H

#include <sys/types.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"

struct deflation;

struct deflation *deflation_open(void);
void deflation_close(struct deflation *d);

/* Add text to `to', compressed so that all of it can be unpacked at once. */
void deflation_compress(struct deflation *d, struct slice text, struct buf *to);

/* Hand over bytes that have come. */
void deflation_give(struct deflation *d, struct slice compressed);
/* Returns the bytes unpacked, 0 if more must be given, or -1. */
ssize_t deflation_unpack(struct deflation *d, char *to, size_t room,
    struct error *err);

#endif
