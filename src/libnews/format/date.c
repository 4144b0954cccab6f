/* date.c - dates as four decades of news software have written them. */
#include "news/format/date.h"

#include "news/base/mem.h"
#include "news/format/article.h"

#define UNSET (-1)
#define FIRST_YEAR 1900
#define LAST_YEAR 9999

static const char *const months[] = { "January", "February", "March", "April",
	"May", "June", "July", "August", "September", "October", "November",
	"December" };
static const char *const weekdays[] = { "Sunday", "Monday", "Tuesday",
	"Wednesday", "Thursday", "Friday", "Saturday" };

/* What programs wrote under a German, Nordic, Dutch or Romance locale. */
static const char *const foreign_months[] = { "ene gen", "fev", "mrz mrt",
	"abr avr", "mai maj mei mag", "juin giu", "juil lug", "ago aou", "set",
	"okt out ott", "", "dez des dic" };

static const struct {
	const char *name;
	int hours;
} zones[] = { { "GMT", 0 }, { "EST", -5 }, { "EDT", -4 }, { "CST", -6 },
	{ "CDT", -5 }, { "MST", -7 }, { "MDT", -6 }, { "PST", -8 },
	{ "PDT", -7 }, { "AST", -4 }, { "ADT", -3 }, { "AKST", -9 },
	{ "AKDT", -8 }, { "HST", -10 }, { "BST", 1 }, { "CET", 1 },
	{ "MET", 1 }, { "MEZ", 1 }, { "CEST", 2 }, { "MEST", 2 }, { "MESZ", 2 },
	{ "EET", 2 }, { "EEST", 3 }, { "MSK", 3 }, { "HKT", 8 }, { "JST", 9 },
	{ "KST", 9 }, { "AEST", 10 }, { "AEDT", 11 }, { "NZST", 12 },
	{ "NZDT", 13 } };

/* The parts come in many orders, so each token fills the part that it fits. */
struct reading {
	struct slice rest;
	int year, month, day, hour, minute, second;
	int zone; /* minutes east of Greenwich */
	bool numeric_zone;
	bool summer;	/* "DST" follows the name, as in "MET DST" */
	bool ambiguous; /* the day and the month could change places */
};

static bool
take(struct reading *r, char c)
{
	if (r->rest.len == 0 || r->rest.p[0] != c)
		return false;
	r->rest = slice_from(r->rest, 1);
	return true;
}

/* Take c and the space around it, if a digit comes after that. */
static bool
take_before_digit(struct reading *r, char c)
{
	const struct slice start = r->rest;

	header_skip_comments(&r->rest);
	if (take(r, c)) {
		header_skip_comments(&r->rest);
		if (r->rest.len > 0 && is_digit(r->rest.p[0]))
			return true;
	}
	r->rest = start;
	return false;
}

/*
 * Take one to five digits.  Returns how many, or 0 if that is not what comes.
 */
static size_t
take_number(struct reading *r, int *value)
{
	size_t n = 0;

	for (*value = 0; n < r->rest.len && is_digit(r->rest.p[n]); n++) {
		if (n == 5)
			return 0;
		*value = *value * 10 + (r->rest.p[n] - '0');
	}
	r->rest = slice_from(r->rest, n);
	return n;
}

static bool
has_date(const struct reading *r)
{
	return r->year != UNSET && r->month != UNSET && r->day != UNSET;
}

static bool
set_year(struct reading *r, int year, size_t digits)
{
	if (r->year != UNSET || digits < 2)
		return false;
	if (digits <= 3)
		year += digits == 2 && year < 50 ? 2000 : 1900;
	else if (year / 100 == 191) /* "19" and then the years since 1900 */
		year += 2000 - 19100;
	r->year = year;
	return year <= LAST_YEAR;
}

static bool
skip_digits(struct reading *r)
{
	const size_t n = slice_digits(r->rest).len;

	r->rest = slice_from(r->rest, n);
	return n > 0;
}

/* The rest of 12:34:56.7, after the hour and its separator. */
static bool
read_time(struct reading *r, int hour, char sep)
{
	if (r->hour != UNSET)
		return false;
	r->hour = hour;
	if (take_number(r, &r->minute) == 0)
		return false;
	if (!take_before_digit(r, sep))
		return !take(r, ':');
	return take_number(r, &r->second) > 0 &&
	    (!take(r, '.') || skip_digits(r));
}

/* 1996/09/12, 5/1/93 or 25.02.1996, after the first number and separator. */
static bool
read_numeric_date(struct reading *r, int first, size_t digits, char sep)
{
	const bool day_first = sep == '.' || first > 12;
	int second, third;
	size_t last_digits;

	if (r->month != UNSET || r->day != UNSET ||
	    take_number(r, &second) == 0 || !take(r, sep) ||
	    (last_digits = take_number(r, &third)) == 0)
		return false;
	if (digits == 4) {
		r->month = second;
		r->day = third;
		return set_year(r, first, digits);
	}
	r->month = day_first ? second : first;
	r->day = day_first ? first : second;
	r->ambiguous = !day_first && second <= 12 && second != first;
	/* 13/01/02 could as well start with the year. */
	return (sep == '.' || !day_first || third > 31) &&
	    set_year(r, third, last_digits);
}

static bool
read_number(struct reading *r)
{
	int value;
	const size_t digits = take_number(r, &value);

	if (digits == 0)
		return false;
	if (take_before_digit(r, ':'))
		return read_time(r, value, ':');
	if (has_date(r) && r->hour == UNSET && take(r, '.'))
		return read_time(r, value, '.');
	for (const char *sep = "/-."; r->month == UNSET && *sep != '\0'; sep++)
		if (take_before_digit(r, *sep))
			return read_numeric_date(r, value, digits, *sep);
	if (digits <= 2 && r->day == UNSET) {
		r->day = value;
		return true;
	}
	if (has_date(r) && r->hour != UNSET && digits == 4 &&
	    !r->numeric_zone) {
		/* A zone that has lost its sign, as good as unknown. */
		r->numeric_zone = true;
		return true;
	}
	return set_year(r, value, digits);
}

/* +02, -500, -0500 or +05:30, after the sign. */
static bool
read_offset(struct reading *r, int sign)
{
	int hours, minutes = 0, zone;
	const size_t digits = take_number(r, &hours);

	if (digits == 0)
		return false;
	if (digits > 2) {
		minutes = hours % 100;
		hours /= 100;
	} else if (take(r, ':') && take_number(r, &minutes) == 0) {
		return false;
	}
	zone = digits <= 4 && minutes < 60 ? sign * (hours * 60 + minutes) : 0;
	if (r->numeric_zone)
		return zone == r->zone;
	r->numeric_zone = true;
	r->zone = zone;
	return true;
}

/* The month, from 1, that a word of three letters or more stands for. */
static int
month_named(struct slice word)
{
	for (size_t i = 0; word.len >= 3 && i < COUNT_OF(months); i++)
		if (to_lower(word.p[2]) == months[i][2] &&
		    slice_equal_nocase(word,
			slice_head(slice_of(months[i]), word.len)))
			return (int)i + 1;
	return UNSET;
}

static int
foreign_month_named(struct slice word)
{
	for (size_t i = 0; i < COUNT_OF(foreign_months); i++)
		for (struct slice rest = slice_of(foreign_months[i]);
		     rest.len > 0;)
			if (slice_equal_nocase(word, slice_word(&rest)))
				return (int)i + 1;
	return UNSET;
}

static void
read_zone_name(struct reading *r, struct slice word)
{
	if (r->numeric_zone)
		return;
	for (size_t i = 0; i < COUNT_OF(zones); i++)
		if (slice_is_nocase(word, zones[i].name)) {
			r->zone = zones[i].hours * 60;
			return;
		}
	if (slice_is_nocase(word, "DST"))
		r->summer = true;
}

static bool
is_in_word(char c)
{
	return is_letter(c) || (unsigned char)c > 0x7f;
}

/* Any other word is a weekday, an ordinal's ending or the like, and no help. */
static void
read_word(struct reading *r)
{
	struct slice word = { r->rest.p, 0 };
	int month = UNSET;

	while (word.len < r->rest.len && is_in_word(word.p[word.len]))
		word.len++;
	r->rest = slice_from(r->rest, word.len);

	/* The later month counts, since "Mar" is Tuesday in Spain. */
	if (r->month == UNSET || (r->year == UNSET && r->hour == UNSET))
		month = month_named(word);
	if (month == UNSET && r->month == UNSET && r->day != UNSET)
		month = foreign_month_named(word);
	if (month != UNSET)
		r->month = month;
	else if (r->hour == UNSET)
		return;
	else if (slice_is_nocase(word, "AM") && r->hour == 12)
		r->hour = 0;
	else if (slice_is_nocase(word, "PM") && r->hour < 12)
		r->hour += 12;
	else
		read_zone_name(r, word);
}

static bool
read_token(struct reading *r)
{
	const char c = r->rest.p[0];

	if (is_digit(c))
		return read_number(r);
	if (is_in_word(c)) {
		read_word(r);
		return true;
	}
	/* Within the date a dash only separates, as in 23-Nov-86. */
	if ((c == '+' || c == '-') && (has_date(r) || r->hour != UNSET) &&
	    (r->hour != UNSET || !is_blank(r->rest.p[r->rest.len > 1])) &&
	    take_before_digit(r, c))
		return read_offset(r, c == '-' ? -1 : 1);
	r->rest = slice_from(r->rest, 1);
	/* After the date and the time, stray punctuation can do no harm. */
	return c == ',' || c == '-' || c == '.' || c == '"' ||
	    (has_date(r) && r->hour != UNSET);
}

/* The value of n digits, or UNSET. */
static int
digits_at(const char *p, size_t n)
{
	int value = 0;

	for (size_t i = 0; i < n; i++) {
		if (!is_digit(p[i]))
			return UNSET;
		value = value * 10 + (p[i] - '0');
	}
	return value;
}

/* Nearly all dates are like "Wed, 30 Dec 2026 15:20:21", and then the zone. */
static void
read_usual_start(struct reading *r)
{
	struct reading usual = *r;
	struct slice weekday = slice_head(r->rest, 5);
	const char *p;
	size_t digits;

	if (slice_ends(weekday, ", ") && weekday.len == 5 &&
	    is_letter(weekday.p[0]) && is_letter(weekday.p[1]) &&
	    is_letter(weekday.p[2]))
		usual.rest = slice_from(usual.rest, weekday.len);
	digits = take_number(&usual, &usual.day);
	if (digits < 1 || digits > 2 ||
	    usual.rest.len < sizeof " Dec 2026 15:20:21")
		return;
	p = usual.rest.p;
	if (p[0] == ' ' && p[4] == ' ' && p[9] == ' ' && p[12] == ':' &&
	    p[15] == ':' && p[18] == ' ' &&
	    (usual.month = month_named((struct slice){ p + 1, 3 })) != UNSET &&
	    (usual.year = digits_at(p + 5, 4)) != UNSET &&
	    (usual.hour = digits_at(p + 10, 2)) != UNSET &&
	    (usual.minute = digits_at(p + 13, 2)) != UNSET &&
	    (usual.second = digits_at(p + 16, 2)) != UNSET) {
		usual.rest = slice_from(usual.rest, 19);
		*r = usual;
	}
}

static bool
read_tokens(struct reading *r, struct slice text)
{
	*r = (struct reading){ .rest = text,
		.year = UNSET,
		.month = UNSET,
		.day = UNSET,
		.hour = UNSET };
	read_usual_start(r);
	for (header_skip_comments(&r->rest); r->rest.len > 0;
	     header_skip_comments(&r->rest))
		if (!read_token(r))
			return false;
	return true;
}

static int
days_in_month(int year, int month)
{
	static const int days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30,
		31 };
	bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

	return days[month - 1] + (month == 2 && leap);
}

static int64_t
days_since_1970(int year, int month, int day)
{
	static const int before[] = { 0, 31, 59, 90, 120, 151, 181, 212, 243,
		273, 304, 334 };
	const int64_t whole = year - 1; /* years since the year 1 */
	int64_t days = whole * 365 + whole / 4 - whole / 100 + whole / 400;

	if (month > 2)
		days += days_in_month(year, 2) - 28;
	days += before[month - 1];
	return days + day - 1 - 719162;
}

bool
date_parse(struct slice text, int64_t *when)
{
	struct reading r;

	if (!read_tokens(&r, text))
		return false;
	if (r.hour == UNSET)
		r.hour = 0;
	if (r.summer && !r.numeric_zone)
		r.zone += 60;
	if (r.year < FIRST_YEAR || r.month < 1 || r.month > 12 || r.day < 1 ||
	    r.day > days_in_month(r.year, r.month) ||
	    r.hour > (r.minute + r.second == 0 ? 24 : 23) || r.minute > 59 ||
	    r.second > 60)
		return false;
	*when = days_since_1970(r.year, r.month, r.day) * DAY + r.hour * 3600 +
	    (r.minute - r.zone) * 60 + r.second;
	return true;
}

bool
date_is_ambiguous(struct slice text)
{
	struct reading r;

	return read_tokens(&r, text) && r.ambiguous;
}

bool
date_parse_expires(struct slice text, int64_t posted, int64_t *when)
{
	struct reading r = { .rest = text };
	int days;

	if (!take(&r, '+'))
		return date_parse(text, when);
	if (take_number(&r, &days) == 0)
		return false;
	r.rest = slice_trim(r.rest);
	if (!slice_is_nocase(r.rest, "days") && !slice_is_nocase(r.rest, "day"))
		return false;
	*when = posted + days * DAY;
	return true;
}

static int64_t
clamp(int64_t value, int64_t least, int64_t most)
{
	if (value < least)
		return least;
	return value > most ? most : value;
}

struct tm
date_fields(int64_t when)
{
	const int64_t first = days_since_1970(FIRST_YEAR, 1, 1) * DAY;
	const int64_t last = days_since_1970(LAST_YEAR + 1, 1, 1) * DAY - 1;
	const int64_t since = clamp(when, first, last) - first;
	const int64_t days = first / DAY + since / DAY;
	const int weekday = (int)((since / DAY + 1) % 7); /* from a Monday */
	const int second = (int)(since % DAY);
	int year = FIRST_YEAR + (int)(since / DAY / 366), month = 12;

	while (days_since_1970(year + 1, 1, 1) <= days)
		year++;
	while (days_since_1970(year, month, 1) > days)
		month--;
	return (struct tm){ .tm_year = year - 1900,
		.tm_mon = month - 1,
		.tm_mday = (int)(days - days_since_1970(year, month, 0)),
		.tm_yday = (int)(days - days_since_1970(year, 1, 1)),
		.tm_wday = weekday,
		.tm_hour = second / 3600,
		.tm_min = second / 60 % 60,
		.tm_sec = second % 60 };
}

void
date_format(struct buf *b, int64_t when)
{
	const struct tm tm = date_fields(when);

	buf_printf(b, "%.3s, %02d %.3s %d %02d:%02d:%02d +0000",
	    weekdays[tm.tm_wday], tm.tm_mday, months[tm.tm_mon],
	    tm.tm_year + 1900, tm.tm_hour, tm.tm_min, tm.tm_sec);
}
