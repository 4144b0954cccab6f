/* openpgp.h - the framing of OpenPGP data (RFC 4880): packets and armour. */
#ifndef NEWS_OPENPGP_H
#define NEWS_OPENPGP_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

enum packet_tag {
	TAG_SIGNATURE = 2,
	TAG_SECRET_KEY = 5,
	TAG_KEY = 6,
	TAG_USER = 13,
	TAG_SUBKEY = 14,
	TAG_ATTRIBUTE = 17
};

struct packet {
	unsigned tag;
	struct slice whole, body;
};

/* Take a big-endian number of up to four bytes; false if *rest is too short. */
bool openpgp_number(struct slice *rest, size_t width, size_t *n);
/* Take a packet; false unless a whole one of a stated length comes next. */
bool packet_next(struct slice *rest, struct packet *p);
/*
 * gpgv would also read compressed packets, or thousands of signatures, and so a
 * stranger could make it time out.
 */
bool packet_is_one_signature(struct slice data);

/* Is the line "-----EDGE PGP KIND-----", but for blanks? */
bool armour_line_is(struct slice line, const char *edge, const char *kind);
/*
 * *rest follows the BEGIN line of this kind of armour.  Add what it encodes to
 * b, and move past the END line.  False if it is damaged or does not end.
 */
bool armour_decode(struct buf *b, struct slice *rest, const char *kind);

#endif
