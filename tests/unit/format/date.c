/* Dates.  The times in the tables were worked out by GNU date. */
#include "news/format/date.h"

#include <time.h>

#include "../../lib/unit.h"

#define REFUSED INT64_MIN
#define POSTED 734875200

struct row {
	const char *text;
	int64_t when;
};

static const struct row dates[] = {
	{ "Thu, 15 Apr 1993 12:34:56 +0000", 734877296 },
	{ "15 Apr 93 12:34:56 GMT", 734877296 },
	{ "15 Apr 93 12:34 GMT", 734877240 },
	{ "15 Apr 1993 12:34:56", 734877296 },
	{ "Mon,  5  Apr  1993  2:4:6  GMT", 733975446 },
	{ "THU, 15 APR 1993 12:34:56 est", 734895296 },
	{ "Thu, 15 Apr 1993\r\n\t12:34:56 GMT", 734877296 },
	{ "Thursday, 15 April 1993", 734832000 },
	{ "Thurs, 16 Sept. 1993", 748137600 },
	{ "Sun, 23-Nov-86 20:22:53 EST", 533179373 },
	{ "23-Nov-1986 20:22:53-0500", 533179373 },
	{ "Wed Jan 19 07:05:51 1983", 411807951 },
	{ "Wed Jan 19 07:05:51 PST 1983", 411836751 },
	{ "Wed Jan 19 07:05:51 -0800 1983", 411836751 },
	{ "1996/09/12", 842486400 },
	{ "1996-09-12T10:20:30.5Z", 842523630 },
	{ "1996-09-12 10:20:30.123456789 +05:30", 842503830 },
	{ "5/1/93", 736214400 },
	{ "01/17/95 12:26", 790345560 },
	{ "May 20, 1993", 737856000 },
	{ "19 April 1993", 735177600 },
	{ "15 Apr 93 12:00 +02", 734868000 },
	{ "15 Apr 93 12:00 -500", 734893200 },
	{ "15 Apr 93 12:00 -0330", 734887800 },
	{ "15 Apr 93 12:00 GMT+12", 734832000 },
	{ "15 Apr 93 12:00 EST -0500", 734893200 },
	{ "15 Apr 93 12:00 -0700 EST", 734900400 },
	{ "15 Apr 93 12:00 EDT(-0400)", 734889600 },
	{ "15 Apr 93 12:00 -0700 (PDT)", 734900400 },
	{ "15 (a (nested) remark) Apr 93 12:00 (unclosed", 734875200 },
	{ "15 Apr 93 12:00 BST", 734871600 },
	{ "15 Apr 93 12:00 CET", 734871600 },
	{ "15 Apr 93 12:00 MET", 734871600 },
	{ "15 Apr 93 12:00 MEZ", 734871600 },
	{ "15 Apr 93 12:00 MET DST", 734868000 },
	{ "15 Apr 93 12:00 MET DST DST DST", 734868000 },
	{ "15 Apr 93 12:00 NZST", 734832000 },
	{ "15 Apr 93 12:00 NZDT", 734828400 },
	{ "15 Apr 93 12:00 TUR", 734875200 },
	{ "15 Apr 93 12:00 0200", 734875200 },
	{ "15 Apr 93 12:00 +9999", 734875200 },
	{ "15 Apr 93 12:05 AM", 734832300 },
	{ "15 Apr 93 12:05 PM", 734875500 },
	{ "15 Apr 93 1:05pm CDT", 734897100 },
	{ "1 Jan 00 00:00", 946684800 },
	{ "1 Jan 49 00:00", 2493072000 },
	{ "1 Jan 50 00:00", -631152000 },
	{ "1 Jan 101 00:00", 978307200 },
	{ "29 Feb 2000", 951782400 },
	{ "31 Dec 1998 23:59:60 GMT", 915148800 },
	{ "31 Dec 9999 23:59:59", 253402300799 },
	{ "5 Feb 1996 10:00 +0000 (a\\)b) (c\\\\)", 823514400 },
	{ "Mon , 5 Feb 1996 10 (h) : (m) 04\r\n : 05 (s) -0100", 823518245 },
	{ "5Feb96 10: 4:00GMT", 823514640 },
	{ "5 Feb 049 10:00 Z", -659628000 },
	{ "5 Feb 1996 10:00 +9900", 823158000 },
	{ "Wen, 7 Feb 1996 10:00 -0100", 823690800 },
	{ "Mi\351, 7 Feb 1996", 823651200 },
	{ "Mar, 6 Feb 1996", 823564800 },
	{ "Fr, 4 Okt 1996", 844387200 },
	{ "February 5th, 1996 at 10:00", 823514400 },
	{ "5 Feb 96 10:00 +-0100", 823518000 },
	{ "5 Feb 96 10:00 --0100", 823518000 },
	{ "5 Feb 96 10:00 + 0100", 823510800 },
	{ "5 Feb 96 10:00 -0100 -0100", 823518000 },
	{ "5 Feb 96 10:00 -30000", 823514400 },
	{ "5 Feb 96 10:00 \"EST\"", 823532400 },
	{ "5 Feb 96 - 10:00", 823514400 },
	{ "5 Feb 96 10.04.05", 823514645 },
	{ "5. Feb. 1996", 823478400 },
	{ "5 Feb 19100", 949708800 },
	{ "25.02.1996 10:00:00", 825242400 },
	{ "5.1.93", 726192000 },
	{ "1996.02.25", 825206400 },
	{ "25-02-1996", 825206400 },
	{ "13/1/93", 726883200 },
	{ "15 Apr 1993 24:00", 734918400 },
	{ "", REFUSED },
	{ "yesterday", REFUSED },
	{ "Apr 1993", REFUSED },
	{ "15 Apr", REFUSED },
	{ "12:34:56", REFUSED },
	{ "734875200", REFUSED },
	{ "15 Foo 1993", REFUSED },
	{ "15 Apr 3", REFUSED },
	{ "0 Apr 1993", REFUSED },
	{ "31 Apr 1993", REFUSED },
	{ "29 Feb 1900", REFUSED },
	{ "29 Feb 2100", REFUSED },
	{ "15 Apr 1899", REFUSED },
	{ "15 Apr 19930", REFUSED },
	{ "13/1/02", REFUSED },
	{ "5/1", REFUSED },
	{ "15 Apr 1993 24:01", REFUSED },
	{ "15 Apr 1993 12:60", REFUSED },
	{ "15 Apr 1993 12:00:61", REFUSED },
	{ "15 Apr 1993 12:", REFUSED },
	{ "15 Apr 1993 12:00:00.", REFUSED },
	{ "15 Apr 1993 12:00 13:00", REFUSED },
	{ "15 Apr 1993 12:00 +0100 +0200", REFUSED },
	{ "15 Apr 1993 1994", REFUSED },
	{ "15 Apr 1993; rm", REFUSED },
	{ "+60days", REFUSED },
};

static const struct row expiries[] = {
	{ "+60days", POSTED + 60 * DAY },
	{ "+1 Day", POSTED + DAY },
	{ "5/1/93", 736214400 },
	{ "+60", REFUSED },
	{ "+days", REFUSED },
	{ "+2weeks", REFUSED },
	{ "never", REFUSED },
};

static void
reads_date(void **state)
{
	const struct row *r = *state;
	int64_t when = REFUSED;

	assert_int_equal(date_parse(slice_of(r->text), &when),
	    r->when != REFUSED);
	assert_int_equal(when, r->when);
}

static void
knows_what_is_ambiguous(void **state)
{
	(void)state;
	assert_true(date_is_ambiguous(slice_of("5/1/93 10:00")));
	assert_false(date_is_ambiguous(slice_of("5/5/93")));
	assert_false(date_is_ambiguous(slice_of("5/13/93")));
	assert_false(date_is_ambiguous(slice_of("1993/5/1")));
}

static void
reads_expiry(void **state)
{
	const struct row *r = *state;
	int64_t when = REFUSED;

	assert_int_equal(date_parse_expires(slice_of(r->text), POSTED, &when),
	    r->when != REFUSED);
	assert_int_equal(when, r->when);
}

static const struct row written[] = {
	{ "Thu, 01 Jan 1970 00:00:00 +0000", 0 },
	{ "Wed, 31 Dec 1969 23:59:59 +0000", -1 },
	{ "Tue, 29 Feb 2000 12:00:00 +0000", 951825600 },
	{ "Tue, 19 Jan 2038 03:14:08 +0000", 2147483648 },
	{ "Mon, 01 Jan 1900 00:00:00 +0000", INT64_MIN },
	{ "Fri, 31 Dec 9999 23:59:59 +0000", INT64_MAX },
};

static void
writes_date(void **state)
{
	const struct row *r = *state;
	struct buf b = { 0 };

	date_format(&b, r->when);
	assert_buf(&b, r->text);
	buf_free(&b);
}

static void
reads_what_it_writes(void **state)
{
	const int64_t first = -2208988800, last = 253402300799;
	struct buf b = { 0 };

	(void)state;
	for (size_t round = 0; round < 50000; round++) {
		const int64_t when =
		    first + (int64_t)random_wide((uint64_t)(last - first));
		int64_t read = 0;

		b.len = 0;
		date_format(&b, when);
		assert_true(date_parse(buf_slice(&b), &read));
		assert_int_equal(read, when);
	}
	buf_free(&b);
}

static void
agrees_with_the_c_library(void **state)
{
	struct buf b = { 0 };

	(void)state;
	for (size_t round = 0; round < 20000; round++) {
		const time_t t = (time_t)random_below(INT32_MAX);
		const int zone = (int)random_below(14 * 60);
		char text[80];
		struct tm tm;
		int64_t read = 0;

		assert_non_null(gmtime_r(&t, &tm));
		assert_int_equal(date_fields(t).tm_yday, tm.tm_yday);
		assert_true(strftime(text, sizeof text, "%a, %d %b %Y %T +0000",
		    &tm));
		b.len = 0;
		date_format(&b, t);
		assert_buf(&b, text);

		assert_true(strftime(text, sizeof text, "%A %B %e %T %Y", &tm));
		b.len = 0;
		buf_printf(&b, "%s -%02d%02d", text, zone / 60, zone % 60);
		assert_true(date_parse(buf_slice(&b), &read));
		assert_int_equal(read, (int64_t)t + zone * 60);
	}
	buf_free(&b);
}

int
main(void)
{
	ADD_ROWS(reads_date, dates);
	ADD_ROWS(reads_expiry, expiries);
	ADD_ROWS(writes_date, written);
	ADD_TEST(knows_what_is_ambiguous);
	ADD_TEST(reads_what_it_writes);
	ADD_TEST(agrees_with_the_c_library);
	return run_added_tests();
}
