/* overline.c - one line of a group's overview. */
#include "news/format/overline.h"

#include "news/format/names.h"

/*
 * For all the fields that come from the article; the rest is under 100 bytes.
 */
#define TEXT_MAX 15800
/* When they do not all fit, the shares of those that can be long. */
#define SUBJECT_MAX 2000
#define FROM_MAX 1000
#define DATE_MAX 200
#define XREF_MAX 8000
/*
 * The line is written once for each group, so it must shrink as they grow in
 * number, or a small article could cost hundreds of megabytes.
 */
#define GROUPS_AT_FULL_SIZE 500
#define MOST_SHRINKING 25

/* Whole words from the start of s, in at most `most' bytes. */
static struct slice
first_words(struct slice s, size_t most)
{
	if (s.len <= most)
		return s;
	while (most > 0 && !is_blank(s.p[most]))
		most--;
	return slice_trim(slice_head(s, most));
}

/* The same from the end: threading needs the nearest ancestors. */
static struct slice
last_words(struct slice s, size_t most)
{
	if (s.len <= most)
		return s;
	while (most > 0 && !is_blank(s.p[s.len - most - 1]))
		most--;
	return slice_trim(slice_from(s, s.len - most));
}

static size_t
shrinking(struct slice xref)
{
	size_t by = 1;

	if (xref.len >= GROUPS_AT_FULL_SIZE)
		by += slice_count(xref, ':') / GROUPS_AT_FULL_SIZE;
	return by < MOST_SHRINKING ? by : MOST_SHRINKING;
}

static void
add_field(struct buf *b, struct slice value)
{
	buf_add_char(b, '\t');
	header_unfold(b, value);
}

void
overline_format(struct buf *b, const struct article *a, uint64_t size,
    struct slice xref)
{
	struct slice subject = a->value[HEADER_SUBJECT];
	struct slice from = a->value[HEADER_FROM];
	struct slice date = slice_head(a->value[HEADER_DATE], DATE_MAX);
	struct slice id = slice_head(a->value[HEADER_MESSAGE_ID], MSGID_MAX);
	struct slice references = a->value[HEADER_REFERENCES];
	const size_t by = shrinking(xref);
	const size_t room = (TEXT_MAX - date.len - id.len) / by;

	if (subject.len + from.len + references.len + xref.len > room) {
		subject = slice_head(subject, SUBJECT_MAX / by);
		from = slice_head(from, FROM_MAX / by);
		xref = first_words(xref, XREF_MAX / by);
		references = last_words(references,
		    room - subject.len - from.len - xref.len);
	}
	add_field(b, subject);
	add_field(b, from);
	add_field(b, date);
	add_field(b, id);
	add_field(b, references);
	buf_add_char(b, '\t');
	buf_add_number(b, size);
	buf_add_char(b, '\t');
	buf_add_number(b, article_lines(a));
	buf_add_string(b, "\tXref: ");
	header_unfold(b, xref);
	buf_add_char(b, '\n');
}

bool
overline_number(struct slice line, uint32_t *number)
{
	size_t tab = slice_find(line, '\t');
	uint64_t n;

	if (tab == line.len ||
	    !slice_number(slice_head(line, tab), NUMBER_MAX, &n))
		return false;
	*number = (uint32_t)n;
	return true;
}
