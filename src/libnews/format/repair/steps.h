/* steps.h - the kinds of repair that repair.c calls on. */
#ifndef STEPS_H
#define STEPS_H

#include "news/format/repair/repair.h"

/* ends.c: what storage and transfer did to an article's lines. */

/* Undo wire format and CRLF throughout, as for any article. */
void ends_convert(struct found *found);
/* Undo a BOM and the mixed line ends that mail programs and editors leave. */
void ends_mend(struct found *found);

/* decode.c: what mailers do to fields that news must be able to read. */

/*
 * If a field of the article needs it, add the article to b, which is empty,
 * with that field in plain form.  A changed value is kept under X-Original-.
 */
bool decode_header(struct buf *b, struct slice article);

/* dating.c: choosing among the dates that an article came with. */

/*
 * Find a stand-in for Date.  Returns the note that says which, or NOTE_NO_DATE.
 */
enum note dating_choose(const struct article *a, const struct found *found,
    const struct repair_rules *rules, int64_t *when);
/* True, with the better one, if a's date is absurd and another is not. */
bool dating_correct(const struct article *a, const struct found *found,
    const struct repair_rules *rules, int64_t *when);
/* Add a to b with that date; the fields that said otherwise are renamed. */
void dating_rewrite(struct buf *b, const struct article *a, int64_t when);
note_set dating_doubts(const struct article *a,
    const struct repair_rules *rules);

/*
 * anews.c: articles from before 1983.  A News had no header names: its first
 * five lines are "A" with the ID, the groups, the path, the date and the title.
 */

/* Add the article, of which anews_is() is true, to b in today's form. */
void anews_convert(struct buf *b, struct slice text);
/*
 * Add the Message-ID for an ID of A News or early B News: site.157 becomes
 * <157@site.UUCP>, the form in which later articles refer to it.
 */
void anews_add_id(struct buf *b, struct slice id);

#endif
