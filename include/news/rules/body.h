/* body.h - what the rules ask about an article's body. */
#ifndef NEWS_BODY_H
#define NEWS_BODY_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/slice.h"
#include "news/format/article.h"

/*
 * A hash of the body but for case, blanks and control bytes.  It is 0 for one
 * so short that many people might write it, and for no other.
 */
uint64_t body_hash(struct slice body);

/* Has it more uuencode, yEnc, or base64 that is not text than a signature? */
bool body_is_binary(const struct article *a);

#endif
