/* Dates. */
#include "news/format/date.h"

#include "fuzz.h"

#define YEAR_1900 INT64_C(-2208988800)
#define YEAR_10000 INT64_C(253402300800)
#define MOST_ZONE (101 * 3600)

static void
fuzz(struct slice text)
{
	struct buf written = { 0 };
	int64_t when, again;

	if (!date_parse(text, &when)) {
		REQUIRE(!date_parse_expires(text, 0, &when) ||
		    (text.p[0] == '+' && when >= 0 && when % DAY == 0));
		return;
	}
	REQUIRE(when > YEAR_1900 - MOST_ZONE && when < YEAR_10000 + MOST_ZONE);
	REQUIRE(date_parse_expires(text, 0, &again) && again == when);
	date_format(&written, when);
	REQUIRE(date_parse(buf_slice(&written), &again));
	REQUIRE(again == when || when < YEAR_1900 || when >= YEAR_10000);
	buf_free(&written);
}

FUZZ_TARGET("Thu, 15 Apr 1993 12:34:56 -0700 (PDT)",
    "Sun, 23-Nov-86 8:22 PM MET DST", "Wed Jan 19 07:05:51 1983",
    "1996-09-12T10:20:30.5+05:30", "5/1/93", "+60days")
