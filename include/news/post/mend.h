/*
 * mend.h - making what people and newsreaders write into a sound proto-article.
 *
 * A reply copies parts of its parent's header, and we serve articles that break
 * many rules, so those parts are mended the most.  What cannot be mended is
 * left as it is, for postcheck() to name.
 */
#ifndef NEWS_MEND_H
#define NEWS_MEND_H

#include <stdbool.h>

#include "news/base/buf.h"
#include "news/base/slice.h"
#include "news/groups/active.h"

/*
 * Undo what an editor may have added: a byte-order mark, and CRs at line ends.
 */
void mend_line_ends(struct buf *text);
/* Input without the empty lines, or a mailbox's From line, above its header. */
struct slice mend_from_header(struct slice input);
/* Does input seem to start with a header? */
bool mend_sees_header(struct slice input);

/*
 * Add to b each ID in value that an article here could have, with blanks or
 * folds between.  False if there is none.
 */
bool mend_add_ids(struct buf *b, struct slice value);

/*
 * Add text to b with its fields tidied, folded and if need be encoded, and with
 * this distribution if it gives none.  The body stays as it is.
 */
void mend_header(struct buf *b, struct slice text, const struct active *active,
    struct slice distribution);

#endif
