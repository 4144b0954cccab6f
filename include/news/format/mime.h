/* mime.h - encodings, and the parts of a multipart body (RFC 2045 to 2047). */
#ifndef NEWS_MIME_H
#define NEWS_MIME_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"

/* Decode up to the first =.  False at a byte that is no digit or blank. */
bool base64_decode(struct buf *b, struct slice text);
/*
 * Add a body to b without the transfer encoding that head names, and in UTF-8
 * as far as its charset is known.  False, with nothing added, if it is garbled.
 */
bool mime_decode(struct buf *b, struct slice head, struct slice body);
/* Add a field's value to b on one line, decoded.  True if any of it had to be.
 */
bool mime_decode_words(struct buf *b, struct slice value);
/*
 * Add to b, decoded as far as they can be, those text parts of an article that
 * are not plain UTF-8 as they stand.
 */
void mime_add_encoded_text(struct buf *b, struct slice article);

/*
 * The line that parts a multipart body, or nothing if it is not one.  It is
 * found in the body itself, since Content-Type is often not signed.
 */
struct slice multipart_delimiter(struct slice body);
/*
 * Add to b, decoded, each part that has this media type.  Returns how many
 * there are, or -1 if the body is cut short or such a part is unreadable.
 */
int multipart_collect(struct buf *b, struct slice body, const char *type,
    struct error *err);

#endif
