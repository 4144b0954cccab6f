/* date.h - dates as four decades of news software have written them. */
#ifndef NEWS_DATE_H
#define NEWS_DATE_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

/* Times are seconds since 1970, in 64 bits whatever time_t is. */
#define DAY INT64_C(86400)

/*
 * Read a date.  A missing time is midnight; a missing or unknown zone is GMT;
 * a two-digit year is within 1950-2049; 5/1/93 is the first of May, and 5.1.93
 * the fifth of January.  The weekday is ignored.
 */
bool date_parse(struct slice text, int64_t *when);
/* Is it one like 5/1/93, which its writer may have meant the other way? */
bool date_is_ambiguous(struct slice text);
/*
 * As date_parse() for an Expires value, which may also be "+60days" after
 * `posted'.
 */
bool date_parse_expires(struct slice text, int64_t posted, int64_t *when);

/*
 * As gmtime(), but whatever time_t is.  A time outside the years 1900-9999,
 * which are all that we read, becomes the nearest within.
 */
struct tm date_fields(int64_t when);
/* Add those as "Fri, 25 Dec 2026 09:00:00 +0000", as RFC 5536 wants it. */
void date_format(struct buf *b, int64_t when);

#endif
