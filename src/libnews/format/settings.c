/* settings.c - the one way to read a file that an admin has typed. */
#include "news/format/settings.h"

#include "news/base/buf.h"
#include "news/format/date.h"
#include "news/format/names.h"

#define MOST_DAYS 1000000

/*
 * Is it all printable ASCII, tabs and LFs?  Then its lines need no closer look,
 * which matters for active.  The fixed stride lets the compiler use vectors.
 */
static bool
is_plain(struct slice text)
{
	enum {
		STRIDE = 64
	};
	uint8_t odd = 0;

	while (text.len > 0) {
		uint8_t block[STRIDE];

		memset(block, ' ', STRIDE);
		memcpy(block, text.p, slice_head(text, STRIDE).len);
		for (size_t i = 0; i < STRIDE; i++)
			odd |=
			    (uint8_t)(((uint8_t)(block[i] - ' ') > '~' - ' ') &
				(block[i] != '\t') & (block[i] != '\n'));
		text = slice_from(text, STRIDE);
	}
	return odd == 0;
}

struct slice
settings_cut_line(struct slice *rest)
{
	struct slice line = { rest->p, 0 };

	while (line.len < rest->len && line.p[line.len] != '\n' &&
	    line.p[line.len] != '\r')
		line.len++;
	*rest = slice_from(*rest, line.len);
	if (slice_starts(*rest, "\r\r\n")) /* converted to CRLF twice */
		*rest = slice_from(*rest, 1);
	*rest = slice_from(*rest, slice_starts(*rest, "\r\n") ? 2 : 1);

	/* Files joined with cat(1) can have one on any line. */
	(void)slice_take(&line, BYTE_ORDER_MARK);
	return line;
}

struct slice
settings_take_line(struct slice *rest)
{
	return slice_trim(settings_cut_line(rest));
}

int
settings_check_encoding(const char *name, struct slice text, struct error *err)
{
	if (slice_starts(text, "\xff\xfe") || slice_starts(text, "\xfe\xff"))
		return settings_refuse(err,
		    "%s:1: the file is in UTF-16; save it as UTF-8", name);
	return 0;
}

/* Refuse what an editor put in unseen, and would otherwise be misread. */
static int
check_bytes(struct slice line, struct error *err)
{
	struct slice rest = line;

	/* We write lists of Message-IDs, and a poster may put any of that in
	 * one. */
	if (msgid_valid(slice_word(&rest)))
		line = rest;
	for (size_t i = 0; i < line.len; i++) {
		if (line.p[i] >= ' ' && line.p[i] < 0x7f)
			continue;
		if (is_control(line.p[i]) && line.p[i] != '\t')
			return settings_refuse(err,
			    "control byte 0x%02x; save the file as plain text",
			    (unsigned)line.p[i]);
		if (slice_starts(slice_from(line, i), "\xc2\xa0"))
			return settings_refuse(err,
			    "a no-break space; type a plain one");
	}
	return 0;
}

/*
 * Join a line that ends in a backslash to those after it, counting them.  One
 * of those may have been commented out.
 */
static int
join_lines(struct buf *joined, struct slice *line, struct slice *rest,
    unsigned *number, struct error *err)
{
	joined->len = 0;
	for (; slice_ends(*line, "\\"); ++*number) {
		if (!slice_starts(*line, "#"))
			buf_add(joined, slice_head(*line, line->len - 1));
		*line = settings_take_line(rest);
	}
	if (!slice_starts(*line, "#"))
		buf_add(joined, *line);
	else if (slice_ends(slice_trim(buf_slice(joined)), ","))
		return settings_refuse(err,
		    "a backslash leads on to a comment; remove the backslash, or move the comment above the entry");
	*line = slice_trim(buf_slice(joined));
	return 0;
}

int
settings_parse(const char *name, struct slice text, settings_visit *visit,
    void *context, struct error *err)
{
	const bool plain = is_plain(text);
	struct buf joined = { 0 };
	unsigned next = 1;
	int result = settings_check_encoding(name, text, err);

	while (text.len > 0 && result == 0) {
		const unsigned number = next++;
		struct slice line = plain ? slice_trim(slice_cut(&text, '\n')) :
					    settings_take_line(&text);

		if (line.len == 0 || line.p[0] == '#')
			continue;
		if ((line.p[line.len - 1] == '\\' &&
			join_lines(&joined, &line, &text, &next, err) == -1) ||
		    (!plain && check_bytes(line, err) == -1) ||
		    (line.len > 0 && visit(context, line, number, err) == -1))
			result = error_wrap(err, "%s:%u", name, number);
	}
	buf_free(&joined);
	return result;
}

struct slice
settings_uncomment(struct slice line)
{
	for (size_t i = 1; i < line.len; i++)
		if (line.p[i] == '#' && is_blank(line.p[i - 1]))
			return slice_trim(slice_head(line, i));
	return line;
}

struct slice
settings_list(struct slice *rest)
{
	struct slice list = slice_word(rest);

	for (;;) {
		struct slice after = *rest, word = slice_word(&after);

		if (word.len == 0 ||
		    (!slice_ends(list, ",") && word.p[0] != ','))
			return list;
		list.len = (size_t)(word.p - list.p) + word.len;
		*rest = after;
	}
}

bool
settings_size(struct slice text, uint64_t *bytes)
{
	static const char *const units[][3] = { { "", "B", "B" },
		{ "K", "KB", "KiB" }, { "M", "MB", "MiB" },
		{ "G", "GB", "GiB" } };
	const struct slice digits = slice_digits(text);
	const struct slice unit = slice_trim(slice_from(text, digits.len));

	for (unsigned power = 0; power < 4; power++)
		for (size_t i = 0; i < 3; i++)
			if (slice_is_nocase(unit, units[power][i]) &&
			    slice_number(digits,
				UINT64_C(1) << (60 - 10 * power), bytes)) {
				*bytes <<= 10 * power;
				return true;
			}
	return false;
}

bool
settings_days(struct slice text, int64_t *seconds)
{
	struct slice whole = slice_cut(&text, '.');
	uint64_t days = 0, parts = 0, scale = 1;

	if (whole.len + text.len == 0 ||
	    (whole.len > 0 && !slice_number(whole, MOST_DAYS, &days)))
		return false;
	for (size_t i = 0; i < text.len; i++) {
		if (!is_digit(text.p[i]))
			return false;
		if (i < 9) {
			parts = parts * 10 + (uint64_t)(text.p[i] - '0');
			scale *= 10;
		}
	}
	*seconds = (int64_t)days * DAY + (int64_t)(parts * DAY / scale);
	return true;
}
