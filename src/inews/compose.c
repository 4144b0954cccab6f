/* compose.c - from what a person gave, to a proto-article. */
#include "compose.h"

#include "news/format/article.h"
#include "news/format/date.h"
#include "news/format/names.h"
#include "news/post/postcheck.h"

#define SIGNATURE_LINES 4
/* Of one encoded-word's text: it leaves room for a name within 76 columns. */
#define WORD_TEXT_MOST 48
/* A line of References or groups that grows past this is folded. */
#define FOLD_AT 900

/* Is it UTF-8 with no control character, and more than ASCII? */
static bool
needs_encoding(struct slice text)
{
	struct buf printable = { 0 };
	bool beyond = false;

	for (size_t i = 0; i < text.len; i++)
		beyond |= (unsigned char)text.p[i] > 0x7f;
	buf_add_printable(&printable, text);
	beyond &= printable.len == text.len;
	buf_free(&printable);
	return beyond;
}

/* RFC 2047's Q encoding, in words that each end with a whole character. */
static void
add_encoded(struct buf *b, struct slice text)
{
	static const char opening[] = "=?UTF-8?Q?";
	size_t start;

	buf_add_string(b, opening);
	start = b->len;
	for (size_t i = 0; i < text.len; i++) {
		const unsigned char c = (unsigned char)text.p[i];

		if ((c & 0xc0) != 0x80 &&
		    b->len - start + (c > 0x7f ? 12 : 3) > WORD_TEXT_MOST) {
			buf_printf(b, "?=\n %s", opening);
			start = b->len;
		}
		if (is_letter(text.p[i]) || is_digit(text.p[i]) || c == ' ')
			buf_add_char(b, (char)(c == ' ' ? '_' : c));
		else
			buf_printf(b, "=%02X", (unsigned)c);
	}
	buf_add_string(b, "?=");
}

/* Of "Name <address>", only the name may be encoded. */
static void
add_encoded_mailbox(struct buf *b, struct slice value)
{
	const size_t bracket = slice_find(value, '<');
	struct slice name = slice_trim(slice_head(value, bracket));

	if (bracket == value.len || !needs_encoding(name)) {
		buf_add(b, value);
		return;
	}
	if (slice_starts(name, "\"") && slice_ends(name, "\""))
		name = slice_from(slice_head(name, name.len - 1), 1);
	add_encoded(b, name);
	buf_add_string(b, "\n ");
	buf_add(b, slice_from(value, bracket));
}

static void
add_groups(struct buf *b, struct slice value)
{
	size_t line = b->len;
	struct slice name;

	for (bool first = true; group_list_next(&value, &name); first = false) {
		if (!first)
			buf_add_char(b, ',');
		if (!first && b->len - line + name.len > FOLD_AT) {
			buf_add_string(b, "\n ");
			line = b->len;
		}
		buf_add(b, name);
	}
}

/* Keep the folds that it has, and add one where a line would be too long. */
static void
add_folded(struct buf *b, struct slice value)
{
	size_t column = 0;

	for (size_t i = 0; i < value.len; i++) {
		const struct slice rest = slice_from(value, i + 1);

		if (value.p[i] == ' ' && i > 0 && !is_blank(value.p[i - 1]) &&
		    column + slice_find(slice_head(rest, FOLD_AT), ' ') >
			FOLD_AT &&
		    !slice_starts(rest, "\n")) {
			buf_add_char(b, '\n');
			column = 0;
		}
		buf_add_char(b, value.p[i]);
		column = value.p[i] == '\n' ? 0 : column + 1;
	}
}

/* One that is right but for a zone's name, such as UTC, gets our own form. */
static void
add_date(struct buf *b, struct slice value)
{
	struct slice zoneless = value;
	struct buf trial = { 0 };
	int64_t when;

	while (zoneless.len > 0 && is_letter(zoneless.p[zoneless.len - 1]))
		zoneless.len--;
	buf_printf(&trial, "%.*sGMT", SLICE_ARGS(zoneless));
	if (!postcheck_date_valid(value) &&
	    postcheck_date_valid(buf_slice(&trial)) && date_parse(value, &when))
		date_format(b, when);
	else
		buf_add(b, value);
	buf_free(&trial);
}

static bool
is_one_of(struct slice name, const char *names)
{
	struct slice rest = slice_of(names), word;

	while ((word = slice_word(&rest)).len > 0)
		if (slice_equal_nocase(name, word))
			return true;
	return false;
}

/* Add a field, unless it is empty: tidied, folded and if need be encoded. */
static void
compose_field(struct buf *b, struct slice name, struct slice value)
{
	struct buf line = { 0 };

	value = slice_trim(value);
	if (value.len == 0 ||
	    (slice_is_nocase(name, "Distribution") &&
		slice_is_nocase(value, "world")))
		return;
	header_unfold(&line, value);
	buf_add(b, name);
	buf_add_string(b, ": ");
	if (is_one_of(name, "Newsgroups Followup-To"))
		add_groups(b, value);
	else if (is_one_of(name, "Date Expires"))
		add_date(b, value);
	else if (!needs_encoding(buf_slice(&line)))
		add_folded(b, value);
	else if (is_one_of(name, "Subject Organization Summary Comments"))
		add_encoded(b, buf_slice(&line));
	else if (is_one_of(name, "From Reply-To Sender"))
		add_encoded_mailbox(b, buf_slice(&line));
	else
		buf_add(b, value);
	buf_add_char(b, '\n');
	buf_free(&line);
}

void
compose_plain_text(struct buf *text)
{
	static const char mark[] = BYTE_ORDER_MARK;
	const struct slice all = buf_slice(text);
	const bool has_lf = slice_has(all, '\n');

	text->len = 0;
	for (size_t i = slice_starts(all, mark) ? strlen(mark) : 0; i < all.len;
	     i++) {
		while (all.p[i] == '\n' && text->len > 0 &&
		    text->p[text->len - 1] == '\r')
			text->len--;
		text->p[text->len++] =
		    (char)(all.p[i] == '\r' && !has_lf ? '\n' : all.p[i]);
	}
}

struct slice
compose_from_header(struct slice input)
{
	struct slice rest = input;

	while (rest.len > 0 &&
	    (slice_trim(slice_head(rest, slice_find(rest, '\n'))).len == 0 ||
		slice_starts(rest, "From ")))
		(void)slice_cut(&rest, '\n');
	return compose_sees_header(rest) ? rest : input;
}

bool
compose_sees_header(struct slice input)
{
	struct field f;

	while (header_next(&input, &f) && f.name.len > 0)
		if (is_one_of(f.name, "Newsgroups Subject From"))
			return true;
	return false;
}

static bool
has_field(struct slice head, struct slice name)
{
	struct field f;

	while (header_next(&head, &f))
		if (slice_equal_nocase(f.name, name))
			return true;
	return false;
}

static void
end_line(struct buf *b)
{
	if (b->len > 0 && b->p[b->len - 1] != '\n')
		buf_add_char(b, '\n');
}

/* Returns the body. */
static struct slice
add_input_fields(struct buf *b, const struct ingredients *in)
{
	struct slice rest = in->input;
	struct field f;

	while (header_next(&rest, &f)) {
		if (slice_trim(f.whole).len == 0)
			continue;
		if (f.name.len == 0) {
			buf_add(b, f.whole);
			end_line(b);
		} else if (!has_field(in->fields, f.name)) {
			compose_field(b, f.name, f.value);
		}
	}
	(void)slice_cut(&rest, '\n');
	return rest;
}

static bool
is_signed(struct slice body)
{
	while (body.len > 0)
		if (slice_is(slice_cut(&body, '\n'), "-- "))
			return true;
	return false;
}

static void
add_signature(struct buf *b, struct slice signature)
{
	if (slice_starts(signature, "-- \n"))
		(void)slice_cut(&signature, '\n');
	if (slice_trim(signature).len == 0)
		return;
	buf_add_string(b, "-- \n");
	for (int i = 0; i < SIGNATURE_LINES && signature.len > 0; i++) {
		buf_add(b, slice_cut(&signature, '\n'));
		buf_add_char(b, '\n');
	}
}

void
compose(struct buf *b, const struct ingredients *in)
{
	const struct slice body =
	    in->has_header ? add_input_fields(b, in) : in->input;
	struct field f;

	for (struct slice rest = in->fields; header_next(&rest, &f);)
		compose_field(b, f.name, f.value);
	buf_add_char(b, '\n');
	buf_add(b, body);
	end_line(b);
	/* It would spoil a control message, and hide that a body is empty. */
	if (header_find(buf_slice(b), "Control").len == 0 &&
	    slice_trim(body).len > 0 && !is_signed(body))
		add_signature(b, in->signature);
}

void
compose_default(struct buf *b, const char *name, struct slice value)
{
	struct slice rest = buf_slice(b);
	struct buf whole = { 0 };
	struct field f;

	if (has_field(rest, slice_of(name)))
		return;
	while (header_next(&rest, &f))
		buf_add(&whole, f.whole);
	compose_field(&whole, slice_of(name), value);
	buf_add(&whole, rest);
	buf_free(b);
	*b = whole;
}
