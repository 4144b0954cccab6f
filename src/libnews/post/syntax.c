/*
 * syntax.c - Message-IDs, addresses and dates.
 *
 * Each take_ function moves *s past what it names and returns true; after
 * false, *s is of no further use.
 */
#include "syntax.h"

#include "news/base/buf.h"
#include "news/format/date.h"
#include "news/format/names.h"

static bool
take_char(struct slice *s, char c)
{
	if (s->len == 0 || s->p[0] != c)
		return false;
	*s = slice_from(*s, 1);
	return true;
}

static bool
is_atom_char(char c)
{
	return is_letter(c) || is_digit(c) ||
	    slice_has(slice_of("!#$%&'*+-/=?^_`{|}~"), c);
}

/* Returns what it took, which may be nothing. */
static struct slice
take_while(struct slice *s, bool (*fits)(char c))
{
	struct slice taken = { s->p, 0 };

	while (taken.len < s->len && fits(s->p[taken.len]))
		taken.len++;
	*s = slice_from(*s, taken.len);
	return taken;
}

/* Pass over blanks and comments, and say if there were any. */
static bool
skip_comments(struct slice *s)
{
	size_t depth = 0, passed = 0;

	for (size_t i = 0; i < s->len; i++) {
		if (s->p[i] == '(')
			depth++;
		else if (depth == 0 && !is_blank(s->p[i]))
			break;
		else if (s->p[i] == ')')
			depth--;
		else if (s->p[i] == '\\')
			i++;
		if (depth == 0)
			passed = i + 1;
	}
	*s = slice_from(*s, passed);
	return passed > 0;
}

static bool
at_end(struct slice s)
{
	(void)skip_comments(&s);
	return s.len == 0;
}

static bool
take_dot_atom(struct slice *s)
{
	do
		if (take_while(s, is_atom_char).len == 0)
			return false;
	while (take_char(s, '.'));
	return true;
}

static bool
take_quoted(struct slice *s)
{
	if (!take_char(s, '"'))
		return false;
	while (s->len > 0 && s->p[0] != '"')
		*s = slice_from(*s, s->p[0] == '\\' ? 2 : 1);
	return take_char(s, '"');
}

static bool
is_literal_char(char c)
{
	return c != '[' && c != ']' && c != '\\';
}

static bool
take_domain(struct slice *s)
{
	if (!take_char(s, '['))
		return take_dot_atom(s);
	(void)take_while(s, is_literal_char);
	return take_char(s, ']');
}

bool
is_msgid(struct slice value)
{
	struct slice s = slice_from(slice_head(value, value.len - 1), 1);

	return msgid_valid(value) && !slice_has(s, '>') && take_dot_atom(&s) &&
	    take_char(&s, '@') && take_domain(&s) && s.len == 0;
}

/* A special such as @ or <, with any comments around it. */
static bool
take_special(struct slice *s, char c)
{
	(void)skip_comments(s);
	if (!take_char(s, c))
		return false;
	(void)skip_comments(s);
	return true;
}

static bool
take_bare_address(struct slice *s)
{
	(void)skip_comments(s);
	return (slice_starts(*s, "\"") ? take_quoted(s) : take_dot_atom(s)) &&
	    take_special(s, '@') && take_domain(s);
}

/* Pass over the words of a name, and say if there were any. */
static bool
skip_name(struct slice *s)
{
	for (bool any = false;; any = true) {
		struct slice after;

		(void)skip_comments(s);
		after = *s;
		if (take_quoted(&after))
			*s = after;
		else if (take_while(s, is_atom_char).len == 0 &&
		    !(any && take_char(s, '.')))
			return any;
	}
}

static bool
take_mailbox(struct slice *s)
{
	struct slice named = *s;

	(void)skip_name(&named);
	if (!take_special(&named, '<'))
		return take_bare_address(s);
	*s = named;
	return take_bare_address(s) && take_special(s, '>');
}

static bool
take_list(struct slice *s, bool (*take_item)(struct slice *s))
{
	do
		if (!take_item(s))
			return false;
	while (take_special(s, ','));
	return true;
}

static bool
take_address(struct slice *s)
{
	struct slice group = *s;

	if (!skip_name(&group) || !take_special(&group, ':'))
		return take_mailbox(s);
	*s = group;
	return take_special(s, ';') ||
	    (take_list(s, take_mailbox) && take_special(s, ';'));
}

bool
is_mailbox(struct slice value)
{
	return take_mailbox(&value) && at_end(value);
}

bool
is_mailbox_list(struct slice value)
{
	return take_list(&value, take_mailbox) && at_end(value);
}

bool
is_address_list(struct slice value)
{
	return take_list(&value, take_address) && at_end(value);
}

static bool
take_digits(struct slice *s, size_t count)
{
	return take_while(s, is_digit).len == count;
}

static bool
take_blanks(struct slice *s)
{
	return take_while(s, is_blank).len > 0;
}

static bool
take_day(struct slice *s)
{
	const size_t digits = take_while(s, is_digit).len;

	return digits >= 1 && digits <= 2 && take_blanks(s) &&
	    take_while(s, is_letter).len == 3 && take_blanks(s) &&
	    take_digits(s, 4);
}

static bool
take_time(struct slice *s)
{
	if (!take_digits(s, 2) || !take_char(s, ':') || !take_digits(s, 2) ||
	    (take_char(s, ':') && !take_digits(s, 2)) || !take_blanks(s))
		return false;
	if (take_char(s, '+') || take_char(s, '-'))
		return take_digits(s, 4);
	return slice_is_nocase(take_while(s, is_letter), "GMT");
}

static bool
falls_on(struct slice day, struct slice weekday)
{
	struct buf b = { 0 };
	int64_t noon;
	bool does;

	buf_printf(&b, "%.*s 12:00 GMT", SLICE_ARGS(day));
	if ((does = date_parse(buf_slice(&b), &noon))) {
		b.len = 0;
		date_format(&b, noon);
		does =
		    slice_equal_nocase(weekday, slice_head(buf_slice(&b), 3));
	}
	buf_free(&b);
	return does;
}

bool
is_date(struct slice value)
{
	struct slice s = value, day;
	const struct slice weekday = take_while(&s, is_letter);
	int64_t when;

	if (weekday.len > 0 && !take_char(&s, ','))
		return false;
	(void)take_blanks(&s);
	day = s;
	if (!take_day(&s))
		return false;
	day.len -= s.len;
	return take_blanks(&s) && take_time(&s) && at_end(s) &&
	    date_parse(slice_head(value, value.len - s.len), &when) &&
	    (weekday.len == 0 || falls_on(day, weekday));
}
