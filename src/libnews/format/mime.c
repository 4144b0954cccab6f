/* mime.c - transfer encodings, and the parts of a multipart body. */
#include "news/format/mime.h"

#include <iconv.h>
#include <stdint.h>

#include "news/format/article.h"

#define MOST_PARTS 100
#define MOST_DEPTH 4
/* Of one field's encoded words: opening a charset may load a library. */
#define MOST_CONVERTED 20

bool
base64_decode(struct buf *b, struct slice text)
{
	const struct slice digits = slice_of(
	    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
	unsigned bits = 0, count = 0;

	for (size_t i = 0; i < text.len && text.p[i] != '='; i++) {
		const size_t value = slice_find(digits, text.p[i]);

		if (is_blank(text.p[i]))
			continue;
		if (value == digits.len)
			return false;
		bits = (bits << 6 | (unsigned)value) & 0xffff;
		if ((count += 6) >= 8) {
			count -= 8;
			buf_add_char(b, (char)(bits >> count & 0xff));
		}
	}
	return true;
}

/* `space' stands for one.  False if an = had to be left as it is. */
static bool
add_unquoted(struct buf *b, struct slice text, char space)
{
	bool sound = true;

	for (size_t i = 0; i < text.len; i++) {
		char c = text.p[i];

		if (c == '=' && text.len - i > 2 &&
		    hex_digit(text.p[i + 1]) < 16 &&
		    hex_digit(text.p[i + 2]) < 16) {
			c = (char)(hex_digit(text.p[i + 1]) * 16 +
			    hex_digit(text.p[i + 2]));
			i += 2;
		} else if (c == '=') {
			sound = false;
		} else if (c == space) {
			c = ' ';
		}
		buf_add_char(b, c);
	}
	return sound;
}

static bool
quoted_printable_decode(struct buf *b, struct slice text)
{
	bool sound = true;

	while (text.len > 0) {
		const struct slice line =
		    slice_trim_end(slice_cut(&text, '\n'));
		const bool joined = slice_ends(line, "=");

		sound &=
		    add_unquoted(b, slice_head(line, line.len - joined), ' ');
		if (!joined)
			buf_add_char(b, '\n');
	}
	return sound;
}

/* Add text to b in UTF-8.  False, with nothing added, if it will not go. */
static bool
convert(struct buf *b, iconv_t from, struct slice text)
{
	size_t room = text.len * 4 + 1;
	char *start = buf_reserve(b, room), *out = start;
	union { /* iconv() only reads it */
		const char *given;
		char *taken;
	} in = { text.p };

	(void)iconv(from, NULL, NULL, NULL, NULL);
	if (iconv(from, &in.taken, &text.len, &out, &room) == (size_t)-1)
		return false;
	b->len += (size_t)(out - start);
	return true;
}

static struct slice
charset_of(struct slice head)
{
	struct slice type = header_find(head, "Content-Type"), name = { 0 };

	for (struct slice rest; name.len == 0 && slice_item(&type, ';', &rest);)
		if (slice_is_nocase(slice_trim(slice_cut(&rest, '=')),
			"charset"))
			name = slice_word(&rest);
	if (slice_starts(name, "\"") && slice_ends(name, "\""))
		name = slice_from(slice_head(name, name.len - 1), 1);
	return name;
}

/* Open a charset, if it leaves ASCII as it is. */
static bool
open_charset(iconv_t *from, struct slice name)
{
	const struct slice ascii = slice_of("a.z\t(Moderated)\n");
	struct buf b = { 0 };
	bool usable;

	if (name.len == 0 || !slice_made_of(name, "-_"))
		return false;
	buf_add(&b, name);
	*from = iconv_open("UTF-8", buf_string(&b));
	b.len = 0;
	usable = (intptr_t)*from != -1 && convert(&b, *from, ascii) &&
	    slice_equal(buf_slice(&b), ascii);
	if (!usable && (intptr_t)*from != -1)
		(void)iconv_close(*from);
	buf_free(&b);
	return usable;
}

/* ISO 2022 is seven bits wide, and shifts by escapes. */
static bool
needs_no_charset(struct slice text)
{
	return is_utf8(text) && !slice_has(text, '\033');
}

/* A line that is UTF-8 already is taken as that, whatever the label says. */
static void
add_text(struct buf *b, struct slice charset, struct slice text)
{
	iconv_t from;

	if (needs_no_charset(text) || !open_charset(&from, charset)) {
		buf_add(b, text);
		return;
	}
	while (text.len > 0) {
		const struct slice line = slice_line(&text);

		if (needs_no_charset(line) || !convert(b, from, line))
			buf_add(b, line);
	}
	(void)iconv_close(from);
}

/* Take "=?charset?Q?text?=" (RFC 2047) from *rest, and add its text to b. */
static bool
take_encoded_word(struct buf *b, struct slice *rest, bool converted)
{
	struct slice word = *rest, charset, method, text;
	struct buf bytes = { 0 };

	if (!slice_take(&word, "=?"))
		return false;
	charset = slice_cut(&word, '?');
	method = slice_cut(&word, '?');
	text = slice_cut(&word, '?');
	if (!slice_take(&word, "=") || !slice_is_one_of(method, "B Q"))
		return false;
	if (slice_is_nocase(method, "B"))
		(void)base64_decode(&bytes, text);
	else
		(void)add_unquoted(&bytes, text, '_');
	add_text(b,
	    slice_head(charset, converted ? slice_find(charset, '*') : 0),
	    buf_slice(&bytes));
	buf_free(&bytes);
	*rest = slice_starts(slice_trim(word), "=?") ? slice_trim(word) : word;
	return true;
}

bool
mime_decode_words(struct buf *b, struct slice value)
{
	struct buf decoded = { 0 };
	size_t words = 0;

	while (value.len > 0)
		if (take_encoded_word(&decoded, &value,
			words < MOST_CONVERTED)) {
			words++;
		} else {
			buf_add_char(&decoded, value.p[0]);
			value = slice_from(value, 1);
		}
	header_unfold(b, slice_trim(buf_slice(&decoded)));
	buf_free(&decoded);
	return words > 0;
}

/* As mime_decode(), but adds as much as can be read. */
static bool
add_decoded(struct buf *b, struct slice head, struct slice body)
{
	const struct slice encoding =
	    header_find(head, "Content-Transfer-Encoding");
	struct buf bytes = { 0 };
	bool readable = true;

	if (slice_is_nocase(encoding, "base64"))
		readable = base64_decode(&bytes, body);
	else if (slice_is_nocase(encoding, "quoted-printable"))
		readable = quoted_printable_decode(&bytes, body);
	else
		buf_add(&bytes, body);
	add_text(b, charset_of(head), buf_slice(&bytes));
	buf_free(&bytes);
	return readable;
}

bool
mime_decode(struct buf *b, struct slice head, struct slice body)
{
	const size_t before = b->len;

	if (add_decoded(b, head, body))
		return true;
	b->len = before;
	return false;
}

struct slice
multipart_delimiter(struct slice body)
{
	while (body.len > 0) {
		const struct slice line =
		    slice_trim_end(slice_cut(&body, '\n'));

		/* Two dashes alone start a signature. */
		if (slice_starts(line, "--"))
			return slice_head(line, line.len > 2 ? line.len : 0);
	}
	return body;
}

/* Returns 1 if the part is of this type, else 0; or -1. */
static int
add_part(struct buf *b, struct slice part, const char *type, struct error *err)
{
	struct slice given = header_find(part, "Content-Type");
	const struct slice head = part;
	struct field f;
	bool readable = true;

	if (given.p == NULL)
		given = slice_of("text/plain");
	if (!slice_is_nocase(slice_trim(slice_cut(&given, ';')), type))
		return 0;
	while (header_next(&part, &f))
		readable &= f.name.len > 0;
	readable &= mime_decode(b, head, part);
	buf_add_char(b, '\n');
	return readable ?
	    1 :
	    error_set(err, ERROR_DATA, "its %s part is garbled", type);
}

enum part_end {
	PART_CUT_SHORT,
	PART_FOLLOWED,
	PART_LAST
};

/* Take what comes before the next delimiter from *rest, and that line too. */
static enum part_end
take_part(struct slice *rest, struct slice delimiter, struct slice *part)
{
	*part = *rest;
	while (rest->len > 0) {
		const struct slice line = slice_cut(rest, '\n');
		const struct slice after =
		    slice_trim(slice_from(line, delimiter.len));

		if (slice_equal(slice_head(line, delimiter.len), delimiter) &&
		    (after.len == 0 || slice_is(after, "--"))) {
			part->len = (size_t)(line.p - part->p);
			return after.len == 0 ? PART_FOLLOWED : PART_LAST;
		}
	}
	return PART_CUT_SHORT;
}

int
multipart_collect(struct buf *b, struct slice body, const char *type,
    struct error *err)
{
	const struct slice delimiter = multipart_delimiter(body);
	struct slice part;
	enum part_end end = take_part(&body, delimiter, &part);
	int parts = 0, found = 0, result;

	while (end == PART_FOLLOWED &&
	    (end = take_part(&body, delimiter, &part)) != PART_CUT_SHORT) {
		if (++parts > MOST_PARTS)
			return error_set(err, ERROR_DATA,
			    "it has more than %d parts", MOST_PARTS);
		if ((result = add_part(b, part, type, err)) == -1)
			return -1;
		found += result;
	}
	return end == PART_LAST ?
	    found :
	    error_set(err, ERROR_DATA, "its multipart body is cut short");
}

/* MOST_DEPTH bounds the recursion.  NOLINTBEGIN(misc-no-recursion) */
static void
add_encoded_parts(struct buf *b, struct slice head, int depth, int *parts)
{
	struct slice type = header_find(head, "Content-Type"), body = head;
	const struct slice kind = slice_trim(slice_cut(&type, '/'));

	for (struct field f; header_next(&body, &f);)
		continue;
	if (slice_is_nocase(kind, "multipart") && depth < MOST_DEPTH) {
		const struct slice delimiter = multipart_delimiter(body);
		struct slice part;
		enum part_end end = take_part(&body, delimiter, &part);

		while (end == PART_FOLLOWED && ++*parts <= MOST_PARTS) {
			end = take_part(&body, delimiter, &part);
			add_encoded_parts(b, part, depth + 1, parts);
		}
	} else if ((kind.len == 0 || slice_is_nocase(kind, "text")) &&
	    (slice_is_one_of(header_find(head, "Content-Transfer-Encoding"),
		 "base64 quoted-printable") ||
		(charset_of(head).len > 0 && !needs_no_charset(body)))) {
		(void)slice_cut(&body, '\n');
		(void)add_decoded(b, head, body);
		if (b->len > 0 && !slice_ends(buf_slice(b), "\n"))
			buf_add_char(b, '\n');
	}
}
/* NOLINTEND(misc-no-recursion) */

void
mime_add_encoded_text(struct buf *b, struct slice article)
{
	add_encoded_parts(b, article, 0, &(int){ 0 });
}
