/* dating.c - choosing among the dates that an article came with. */
#include "steps.h"

#include "news/base/mem.h"
#include "news/format/date.h"

/* February 1980: after the days at which the clocks of Unix and DOS start. */
#define EARLIEST INT64_C(318211200)
#define YEAR (366 * DAY)

static bool
is_future(int64_t when, const struct repair_rules *rules)
{
	return when > rules->now + DAY;
}

static bool
is_credible(int64_t when, const struct repair_rules *rules)
{
	return when >= EARLIEST && !is_future(when, rules);
}

/* A Received field has its date after the last semicolon. */
static struct slice
after_semicolons(struct slice value)
{
	while (slice_has(value, ';'))
		(void)slice_cut(&value, ';');
	return value;
}

/*
 * The first other date in the header that can be read, and believed if asked.
 */
static enum note
from_header(const struct article *a, const struct repair_rules *rules,
    bool credible, int64_t *when)
{
	static const char *const names[] = { "Posted", "Injection-Date",
		"NNTP-Posting-Date", "X-Google-ArrivalTime", "Date-Received",
		"Received" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (date_parse(after_semicolons(header_find(a->head, names[i])),
			when) &&
		    (!credible || is_credible(*when, rules)))
			return i == 0 ? NOTE_OLD_NAMES : NOTE_DATE;
	return NOTE_NO_DATE;
}

static enum note
choose(const struct article *a, const struct found *found,
    const struct repair_rules *rules, bool credible, int64_t *when)
{
	const enum note note = from_header(a, rules, credible, when);

	if (note != NOTE_NO_DATE)
		return note;
	*when = found->postmark;
	if (found->postmarked && (!credible || is_credible(*when, rules)))
		return NOTE_DATE;
	*when = rules->file_time;
	if (rules->use_file_time && (!credible || is_credible(*when, rules)))
		return NOTE_FILE_TIME;
	return NOTE_NO_DATE;
}

enum note
dating_choose(const struct article *a, const struct found *found,
    const struct repair_rules *rules, int64_t *when)
{
	const enum note note = choose(a, found, rules, true, when);

	return note != NOTE_NO_DATE ? note :
				      choose(a, found, rules, false, when);
}

bool
dating_correct(const struct article *a, const struct found *found,
    const struct repair_rules *rules, int64_t *when)
{
	/* What one site has filed, the next must get unchanged. */
	if (found->exact && !is_future(a->date, rules))
		return false;
	/* No article is written a year after a server has taken it. */
	if (is_credible(a->date, rules))
		return date_parse(header_find(a->head, "NNTP-Posting-Date"),
			   when) &&
		    is_credible(*when, rules) && a->date > *when + YEAR;
	/* It may be the Injection-Date that is wrong. */
	return (date_parse(a->value[HEADER_DATE], when) &&
		   is_credible(*when, rules)) ||
	    choose(a, found, rules, true, when) != NOTE_NO_DATE;
}

static bool
differs(struct slice value, int64_t when)
{
	int64_t said;

	return date_parse(value, &said) && said != when;
}

void
dating_rewrite(struct buf *b, const struct article *a, int64_t when)
{
	struct slice rest = a->text;
	struct field f;

	if (differs(a->value[HEADER_DATE], when)) {
		buf_add_string(b, "Date: ");
		date_format(b, when);
		buf_add_char(b, '\n');
	}
	while (header_next(&rest, &f)) {
		if ((slice_is_nocase(f.name, "Date") ||
			slice_is_nocase(f.name, "Injection-Date")) &&
		    differs(f.value, when))
			buf_add_string(b, "X-Original-");
		buf_add(b, f.whole);
	}
	buf_add(b, rest);
}

note_set
dating_doubts(const struct article *a, const struct repair_rules *rules)
{
	if (is_future(a->date, rules))
		return NOTE_BIT(NOTE_FUTURE_DATE);
	return a->value[HEADER_INJECTION_DATE].p == NULL &&
		date_is_ambiguous(a->value[HEADER_DATE]) ?
	    NOTE_BIT(NOTE_AMBIGUOUS_DATE) :
	    0;
}
