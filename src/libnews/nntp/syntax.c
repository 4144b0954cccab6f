/* syntax.c - NNTP's status lines and arguments. */
#include "news/nntp/syntax.h"

#include <time.h>

#include "news/format/date.h"
#include "news/format/names.h"

bool
reply_parse(struct slice line, struct reply *r)
{
	uint64_t code;

	if (line.len < 3 || (line.len > 3 && !is_blank(line.p[3])) ||
	    !slice_number(slice_head(line, 3), 599, &code) || code < 100)
		return false;
	*r = (struct reply){ (unsigned)code, slice_trim(slice_from(line, 3)) };
	return true;
}

bool
nntp_number(struct slice word, uint32_t *number)
{
	uint64_t n;

	if (word.len > 16 || !slice_number(word, UINT64_MAX, &n))
		return false;
	*number = n > NUMBER_MAX ? NUMBER_MAX + 1 : (uint32_t)n;
	return true;
}

bool
nntp_range(struct slice word, struct range *range)
{
	const bool single = !slice_has(word, '-');

	if (!nntp_number(slice_cut(&word, '-'), &range->first))
		return false;
	range->last = single ? range->first : NUMBER_MAX;
	return word.len == 0 || nntp_number(word, &range->last);
}

bool
nntp_msgid(struct slice word)
{
	for (size_t i = 0; i < word.len; i++)
		if ((unsigned char)word.p[i] > '~')
			return false;
	return msgid_valid(word) && slice_count(word, '>') == 1;
}

/* The two digits of n that stand so many pairs from its right. */
static int
pair(uint64_t n, unsigned place)
{
	while (place-- > 0)
		n /= 100;
	return (int)(n % 100);
}

/* POSIX has no timegm(), but we have a reader of dates. */
static bool
utc_time(const struct tm *tm, int64_t *when)
{
	static const char months[][4] = { "Jan", "Feb", "Mar", "Apr", "May",
		"Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec" };
	struct buf text = { 0 };
	bool valid;

	buf_printf(&text, "%d %s %d %02d:%02d:%02d GMT", tm->tm_mday,
	    months[tm->tm_mon], tm->tm_year + 1900, tm->tm_hour, tm->tm_min,
	    tm->tm_sec);
	valid = date_parse(buf_slice(&text), when);
	buf_free(&text);
	return valid;
}

/* If time_t cannot hold it, it is so far off that the zone does not matter. */
static int64_t
local_time(struct tm tm, int64_t as_utc)
{
	time_t t;

	tm.tm_wday = -1; /* mktime() sets this unless it fails */
	t = mktime(&tm);
	return tm.tm_wday == -1 ? as_utc : t;
}

bool
nntp_time(struct slice date, struct slice time, bool utc, int64_t now,
    int64_t *when)
{
	const struct tm today = date_fields(now);
	struct tm tm;
	uint64_t day, second;

	if ((date.len != 6 && date.len != 8) || time.len != 6 ||
	    !slice_number(date, UINT64_MAX, &day) ||
	    !slice_number(time, UINT64_MAX, &second))
		return false;
	tm = (struct tm){ .tm_year = (int)(day / 10000) - 1900,
		.tm_mon = pair(day, 1) - 1,
		.tm_mday = pair(day, 0),
		.tm_hour = pair(second, 2),
		.tm_min = pair(second, 1),
		.tm_sec = pair(second, 0),
		.tm_isdst = -1 };
	if (date.len == 6)
		tm.tm_year =
		    today.tm_year - (today.tm_year + 100 - pair(day, 2)) % 100;
	if (tm.tm_year < 0 || tm.tm_mon < 0 || tm.tm_mon > 11 ||
	    tm.tm_hour > 23 || tm.tm_min > 59 || tm.tm_sec > 60 ||
	    !utc_time(&tm, when))
		return false;
	if (!utc)
		*when = local_time(tm, *when);
	return true;
}

bool
nntp_endpoint(struct slice text, struct slice *host, uint16_t *port)
{
	uint64_t n;

	if (slice_starts(text, "[") && slice_has(text, ']'))
		*host = slice_from(slice_cut(&text, ']'), 1);
	else {
		*host = slice_head(text, slice_find(text, ':'));
		text = slice_from(text, host->len);
	}
	if (!slice_made_of(*host, ".-_:%"))
		return false;
	if (text.len == 0)
		return true;
	if (text.p[0] != ':' ||
	    !slice_number(slice_from(text, 1), UINT16_MAX, &n))
		return false;
	*port = (uint16_t)n;
	return true;
}
