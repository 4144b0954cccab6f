/* syntax.h - NNTP's status lines and arguments (RFC 3977).  No I/O. */
#ifndef NEWS_SYNTAX_H
#define NEWS_SYNTAX_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/slice.h"

/* The longest command or status line, without its CRLF. */
#define NNTP_LINE_MAX 510

struct reply {
	unsigned code;
	struct slice text; /* what follows the code, trimmed */
};

/* False unless line starts with a word of three digits, from 100 to 599. */
bool reply_parse(struct slice line, struct reply *r);

/* Article numbers, both ends included.  If last < first there are none. */
struct range {
	uint32_t first, last;
};

/* Up to 16 digits.  One above NUMBER_MAX, and so no article's, is the most. */
bool nntp_number(struct slice word, uint32_t *number);
/* "n", "n-" or "n-m". */
bool nntp_range(struct slice word, struct range *range);
/* An ID that may stand in a command: printable ASCII, with one `>'. */
bool nntp_msgid(struct slice word);
/*
 * "[yy]yymmdd" and "hhmmss", in UTC or else local time.  A year of two digits
 * is the last such that has begun by `now'.
 */
bool nntp_time(struct slice date, struct slice time, bool utc, int64_t now,
    int64_t *when);

/*
 * "host", "host:port", "[IPv6]" or "[IPv6]:port"; port is left alone if absent.
 */
bool nntp_endpoint(struct slice text, struct slice *host, uint16_t *port);

#endif
