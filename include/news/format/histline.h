/*
 * histline.h - one line of history:
 *
 *	<id> TAB arrival~expiry~size[~note] [TAB group.name/7 other/9]
 *
 * The lines of B News and of every C News are read too.  A link that has died
 * is struck out by overwriting its first byte, so that no line ever moves.  So
 *is a whole line, once its article has been restored and has a new one.
 */
#ifndef NEWS_HISTLINE_H
#define NEWS_HISTLINE_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"
#include "news/format/names.h"

/* The values are the bytes that strike a link out. */
enum link_state {
	LINK_LIVE = 0,
	LINK_EXPIRED = '#',
	LINK_CANCELLED = '!'
};

#define NOTE_CANCELLED "cancelled" /* and no link is left to show it */
#define NOTE_REFUSED "refused"	   /* not wanted here, and never filed */
#define NOTE_IMPORTED "imported"
#define NOTE_UNFED \
	"unfed" /* restored; or found by a repair, and like an import */
#define NOTE_PULLED "from=" /* and the site, which must not be fed it */
#define NOTE_ONLY "only="   /* and the groups that its peer might feed */

/*
 * A line whose ID starts so is no article's: it keeps a cancel that waits.
 * Such lines are of use for two periods at most.  See cancelspill.c.
 */
#define SPILL_START "<cancel "
#define SPILL_PERIOD (INT64_C(16) * 24 * 60 * 60)

struct histline {
	struct slice id;
	int64_t arrival;
	int64_t expires;    /* 0 if it has no date of its own */
	uint64_t size;	    /* 0 if unknown */
	struct slice note;  /* all subfields after the size */
	struct slice links; /* for histline_next() */
};

struct histlink {
	struct link link; /* of a dead one, the group's first byte is lost */
	enum link_state state;
};

/*
 * Parse a line, newline included; *h points into it.  False if it is garbled or
 * unfinished.  Every live link of a line that passes lies within the spool.
 */
bool histline_parse(struct slice line, struct histline *h);
/* Of a line that does not parse: is it one that a later line has replaced? */
bool histline_is_replaced(struct slice line);
/* Take the next link from *rest, which starts as h->links. */
bool histline_next(struct slice *rest, struct histlink *l);
/* Has it a link in this state? */
bool histline_has(const struct histline *h, enum link_state state);
/* Was the article cancelled or taken down, in all its groups? */
bool histline_is_cancelled(const struct histline *h);
/* Once it has no live link, may it be dropped?  A cancelled one never is. */
bool histline_may_go(const struct histline *h, int64_t forget_before,
    int64_t now);
/* Is l, alive or dead, this link? */
bool histlink_is(const struct histlink *l, struct link link);

/* Add the line to b, links as they are. */
void histline_format(struct buf *b, const struct histline *h);
/* Add the line without its dead links, as C News can read it. */
void histline_compact(struct buf *b, const struct histline *h);

#endif
