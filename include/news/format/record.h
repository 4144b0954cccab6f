/*
 * record.h - one record of a pack: a count line, then an article.  See
 * packs(5).
 *
 *	#! rnews SIZE 1 PACK KEY ARRIVAL LINK CHECK STATUSES
 *
 * Only STATUSES ever changes, in place, so CHECK covers all but that.  PACK is
 * partly random: a body cannot pass for a record when we search past damage.
 */
#ifndef NEWS_RECORD_H
#define NEWS_RECORD_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"
#include "news/format/histline.h"
#include "news/format/names.h"

/* No count line is longer. */
#define RECORD_LINE_MAX 512
/*
 * Links past this many share the last status, to keep the line under 256 bytes.
 */
#define RECORD_MOST_STATUSES 128
#define PACK_DIGITS 16

/* The first status.  In a pack's first record it tells of the whole pack. */
enum pack_status {
	PACK_ALL_LIVE = '-',
	PACK_SOME_DEAD = 'D',
	PACK_TO_REWRITE = 'w'
};

/* The other statuses, one for each link.  No flipped bit makes one of another.
 */
enum link_status {
	STATUS_LIVE = 'L',
	STATUS_EXPIRED = 'e',
	STATUS_CANCELLED = 'c'
};

/* Where a record is, for as long as it lasts. */
struct place {
	uint64_t pack;
	/* Its offset when it was written; it rises within a pack. */
	uint32_t key;
};

struct record {
	struct place place;
	int64_t arrival;
	uint32_t check;
	size_t size;	   /* of the article */
	struct slice line; /* with its newline */
	/* Its one link, if Xref does not name it; or empty. */
	struct slice link;
	struct slice statuses; /* of the links */
	struct slice text;     /* the article */
};

/* Read the count line that starts text.  r->text is then what follows it. */
bool record_parse(struct slice text, struct record *r);
/* Is the article all there, and as it was written? */
bool record_is_sound(const struct record *r);
/* Move *rest on to a pack's next count line, and read it.  Nothing is checked.
 */
bool record_seek(struct slice *rest, uint64_t pack, struct record *r);
/* Take the next sound record of a pack from *rest, passing over any damage. */
bool record_next(struct slice *rest, uint64_t pack, struct record *r);

/* The count line and the article. */
static inline struct slice
record_whole(const struct record *r)
{
	return (struct slice){ r->line.p, r->line.len + r->text.len };
}

static inline enum pack_status
record_pack_status(const struct record *r)
{
	return (enum pack_status)r->statuses.p[-1];
}

/* Zeroed, it is before a record's first link. */
struct record_link {
	struct link link;
	const char *status; /* within the record's line */
	bool shared;	    /* other links may have the same status */
	size_t count;	    /* of links so far */
	struct slice rest;
};

/* Go on to the next link.  It needs only r's link, statuses and text. */
bool record_next_link(const struct record *r, struct record_link *l);
/* NULL if it has no such link, live or dead. */
const char *record_status_of(const struct record *r, struct link link);
/* Has it this link, and is that live? */
bool record_holds(const struct record *r, struct link link);

/* Add r's count line to b, with no check as yet. */
void record_format(struct buf *b, const struct record *r);
/* Put the check in a count line.  The article may be cut in two anywhere. */
void record_set_check(char *line, size_t line_len, struct slice head,
    struct slice body);

/* Carry a CRC-32 on over more text.  It starts at 0. */
uint32_t record_crc(uint32_t check, struct slice text);

/* As PACK_DIGITS hex digits, with no NUL. */
void pack_id_format(char to[PACK_DIGITS], uint64_t pack);
bool pack_id_parse(struct slice text, uint64_t *pack);

#endif
