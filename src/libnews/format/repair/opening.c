/* opening.c - the lines with which mail and news programs open an article. */
#include "news/format/repair/opening.h"

#include "news/format/article.h"
#include "news/format/date.h"
#include "news/format/mbox.h"

/* The number in a From line is a 64-bit hash; no year is so long. */
#define HASH_DIGITS 10
#define LONGEST_LINE (4 * KIB)
#define LONGEST_NAME 32
/* The time that git writes in the From line of every patch. */
#define PATCH_TIME "Mon Sep 17 00:00:00 2001"

static const struct {
	const char *name;
	unsigned kind;
} known[] = { { "From", HAS_FROM }, { ">From", HAS_FROM },
	{ "Subject", HAS_SUBJECT }, { "Title", HAS_SUBJECT },
	{ "Date", HAS_DATE }, { "Posted", HAS_DATE }, { "Message-ID", HAS_ID },
	{ "Article-I.D.", HAS_ID }, { "Newsgroups", HAS_GROUPS },
	{ "Path", HAS_PATH }, { "Xref", HAS_OTHER },
	{ "Relay-Version", HAS_OTHER }, { "To", HAS_OTHER },
	{ "Received", HAS_DELIVERY }, { "Return-Path", HAS_DELIVERY },
	{ "Delivered-To", HAS_DELIVERY }, { "Status", HAS_DELIVERY },
	{ "X-Mozilla-Status", HAS_DELIVERY }, { "X-GM-THRID", HAS_DELIVERY },
	{ "X-Google-Thread", HAS_OTHER }, { "X-Google-Language", HAS_OTHER },
	{ "X-From-Line", HAS_OTHER } };

static unsigned
field_kind(struct slice name)
{
	for (size_t i = 0; name.len > 0 && i < COUNT_OF(known); i++)
		if (to_lower(name.p[0]) == to_lower(known[i].name[0]) &&
		    slice_is_nocase(name, known[i].name))
			return known[i].kind;
	return 0;
}

/* The name of the field that text starts with; empty if it is not one. */
static struct slice
field_name(struct slice text)
{
	size_t n = 0;

	while (n < text.len && text.p[n] > ' ' && text.p[n] < 0x7f &&
	    text.p[n] != ':')
		n++;
	return slice_head(text, n < text.len && text.p[n] == ':' ? n : 0);
}

static void
read_count(struct slice value, uint64_t *count)
{
	if (!slice_number(value, UINT32_MAX, count))
		*count = NO_COUNT;
}

void
outline_read(struct slice text, struct outline *o)
{
	struct slice rest = slice_head(text, OPENING_VIEW);
	struct field f;

	*o = (struct outline){ .lines = NO_COUNT, .bytes = NO_COUNT };
	/* Broken folding may be forgiven once it is plainly a header. */
	while (header_next(&rest, &f) &&
	    (f.name.len > 0 || outline_is_message(o))) {
		o->len += f.whole.len;
		o->has |= field_kind(f.name);
		if (slice_is_nocase(f.name, "Lines"))
			read_count(f.value, &o->lines);
		else if (slice_is_nocase(f.name, "Content-Length"))
			read_count(f.value, &o->bytes);
	}
}

bool
outline_is_message(const struct outline *o)
{
	return (o->has & (o->has - 1)) != 0 || (o->has & HAS_GROUPS);
}

bool
outline_is_news(const struct outline *o)
{
	return outline_is_message(o) && (o->has & (HAS_GROUPS | HAS_PATH));
}

static bool
has_time_of_day(struct slice line)
{
	for (size_t i = 1; i + 1 < line.len; i++)
		if (line.p[i] == ':' && is_digit(line.p[i - 1]) &&
		    is_digit(line.p[i + 1]))
			return true;
	return false;
}

/* Read what follows "From ".  False if it is surely prose. */
static bool
read_postmark(struct slice line, struct opening *o)
{
	struct slice sender = slice_word(&line);
	uint64_t number;

	o->kind = OPENER_POSTMARK;
	line = slice_trim(line);
	if (line.len == 0) {
		sender = slice_from(sender, slice_starts(sender, "-"));
		if (slice_number(sender, UINT64_MAX, &number)) {
			o->kind = OPENER_NUMBER;
			o->sure = sender.len >= HASH_DIGITS;
		}
		return true;
	}
	if (!has_time_of_day(line))
		return false;
	o->patch = slice_is(line, PATCH_TIME);
	/* The sender may have blanks in it. */
	while (line.len > 0 && !date_parse(line, &o->date))
		(void)slice_word(&line);
	o->dated = line.len > 0;
	o->noeol = o->dated && slice_is(sender, MBOX_SENDER_NOEOL);
	o->exact = o->noeol || (o->dated && slice_is(sender, MBOX_SENDER));
	o->sure = o->exact;
	return true;
}

/* "Article 7 of a.b:", "Article: 7 of a.b" or "Article 7 (2 more) in a.b:". */
static bool
is_reader_line(struct slice line)
{
	struct slice word = slice_word(&line);
	uint64_t number;

	if (!slice_is(word, "Article") && !slice_is(word, "Article:"))
		return false;
	word = slice_word(&line);
	if (!slice_number(slice_from(word, slice_starts(word, "#")), UINT64_MAX,
		&number))
		return false;
	if (slice_starts(slice_trim(line), "("))
		(void)slice_cut(&line, ')');
	word = slice_word(&line);
	return (slice_is(word, "of") || slice_is(word, "in")) &&
	    slice_word(&line).len > 0;
}

static struct slice
first_line(struct slice text)
{
	text = slice_head(text, LONGEST_LINE);
	return slice_head(text, slice_find(text, '\n') + 1);
}

static void
take_bom(struct slice *rest, struct opening *o)
{
	while (slice_take(rest, BYTE_ORDER_MARK))
		o->has_bom = true;
}

/* Pass over what programs put between the first line and the header. */
static struct slice
find_header(struct slice rest, struct opening *o)
{
	for (;;) {
		struct slice line;

		take_bom(&rest, o);
		line = first_line(rest);
		if (!o->reader && slice_starts(line, "Article") &&
		    is_reader_line(line))
			o->reader = true;
		else if (o->kind == OPENER_HEADER || line.len == 0 ||
		    (slice_trim(line).len > 0 &&
			!(slice_starts(line, ">From ") &&
			    has_time_of_day(line))))
			return rest;
		if (o->kind == OPENER_HEADER)
			o->kind = OPENER_READER;
		rest = slice_from(rest, line.len);
	}
}

/* Take the lines apart, whether or not they make an opening. */
static bool
read_lines(struct slice text, struct opening *o)
{
	struct slice rest = text = slice_head(text, OPENING_VIEW), header;

	*o = (struct opening){ .kind = OPENER_HEADER };
	take_bom(&rest, o);
	if (slice_starts(rest, "From ") && !slice_starts(rest, "From :")) {
		const struct slice line = first_line(rest);

		if (!slice_ends(line, "\n") ||
		    !read_postmark(slice_from(line, strlen("From ")), o))
			return false;
		rest = slice_from(rest, line.len);
	}
	header = o->exact ? rest : find_header(rest, o);
	outline_read(header, &o->header);
	/* What lay between may only be framing if a header did follow. */
	if (header.p != rest.p && !outline_is_message(&o->header)) {
		header = rest;
		o->reader = false;
		outline_read(header, &o->header);
	}
	o->len = text.len - header.len;
	return true;
}

bool
opening_possible(struct slice text, bool after_blank)
{
	const struct slice name = field_name(slice_head(text, LONGEST_NAME));

	/* With no empty line above, "Phone: 123" is the end of a signature. */
	return slice_starts(text, "From ") || slice_starts(text, "Article") ||
	    slice_starts(text, BYTE_ORDER_MARK) ||
	    (after_blank && name.len > 0) || field_kind(name) != 0;
}

bool
opening_read(struct slice text, bool after_blank, struct opening *o)
{
	const unsigned whole = HAS_FROM | HAS_SUBJECT | HAS_DATE;

	if (!read_lines(text, o))
		return false;
	switch (o->kind) {
	case OPENER_HEADER:
		return (o->header.has & whole) == whole &&
		    (o->header.has & (HAS_GROUPS | HAS_ID));
	case OPENER_READER:
		return outline_is_message(&o->header);
	default:
		/* Many writers leave "From " in a body unquoted. */
		if (o->dated)
			return o->sure || after_blank || o->header.len > 0;
		return o->sure ||
		    (after_blank && outline_is_message(&o->header));
	}
}

bool
opening_read_first(struct slice text, struct opening *o)
{
	if (!read_lines(text, o))
		return false;
	return o->sure || o->dated ||
	    field_name(slice_from(text, o->len)).len > 0;
}
