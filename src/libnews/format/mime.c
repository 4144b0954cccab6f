/* mime.c - transfer encodings, and the parts of a multipart body. */
#include "news/format/mime.h"

#include <iconv.h>
#include <stdint.h>

#include "news/format/article.h"

#define MOST_PARTS 100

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

static bool
quoted_printable_decode(struct buf *b, struct slice text)
{
	while (text.len > 0) {
		struct slice line = slice_trim_end(slice_cut(&text, '\n'));

		buf_add(b, slice_head(line, slice_find(line, '=')));
		line = slice_from(line, slice_find(line, '='));
		while (line.len > 1) {
			if (line.len < 3 || hex_digit(line.p[1]) > 15 ||
			    hex_digit(line.p[2]) > 15)
				return false;
			buf_add_char(b,
			    (char)(hex_digit(line.p[1]) * 16 +
				hex_digit(line.p[2])));
			line = slice_from(line, 3);
			buf_add(b, slice_head(line, slice_find(line, '=')));
			line = slice_from(line, slice_find(line, '='));
		}
		/* An = that is left joins the next line on. */
		if (line.len == 0)
			buf_add_char(b, '\n');
	}
	return true;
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

/* Open the charset that a Content-Type names, if it leaves ASCII as it is. */
static bool
open_charset(iconv_t *from, struct slice type)
{
	const struct slice ascii = slice_of("a.z\t(Moderated)\n");
	struct slice name = { 0 };
	struct buf b = { 0 };
	bool usable;

	for (struct slice rest; name.len == 0 && slice_item(&type, ';', &rest);)
		if (slice_is_nocase(slice_trim(slice_cut(&rest, '=')),
			"charset"))
			name = slice_word(&rest);
	if (slice_starts(name, "\"") && slice_ends(name, "\""))
		name = slice_from(slice_head(name, name.len - 1), 1);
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

/* A line that is UTF-8 already is taken as that, whatever the label says. */
static void
add_text(struct buf *b, struct slice type, struct slice text)
{
	iconv_t from;

	if (!open_charset(&from, type)) {
		buf_add(b, text);
		return;
	}
	while (text.len > 0) {
		const struct slice line =
		    slice_head(text, slice_find(text, '\n') + 1);

		/* ISO 2022 is seven bits wide, and shifts by escapes. */
		if ((is_utf8(line) && !slice_has(line, '\033')) ||
		    !convert(b, from, line))
			buf_add(b, line);
		text = slice_from(text, line.len);
	}
	(void)iconv_close(from);
}

bool
mime_decode(struct buf *b, struct slice head, struct slice body)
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
	if (readable)
		add_text(b, header_find(head, "Content-Type"),
		    buf_slice(&bytes));
	buf_free(&bytes);
	return readable;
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

int
multipart_collect(struct buf *b, struct slice body, const char *type,
    struct error *err)
{
	const struct slice delimiter = multipart_delimiter(body);
	struct slice part = { 0 };
	int parts = 0, found = 0, result = 0;

	while (body.len > 0) {
		const struct slice line = slice_cut(&body, '\n');
		const struct slice after =
		    slice_trim(slice_from(line, delimiter.len));

		if (!slice_equal(slice_head(line, delimiter.len), delimiter) ||
		    (after.len > 0 && !slice_is(after, "--")))
			continue;
		if (parts++ > MOST_PARTS)
			return error_set(err, ERROR_DATA,
			    "it has more than %d parts", MOST_PARTS);
		if (part.p != NULL)
			result = add_part(b,
			    slice_head(part, (size_t)(line.p - part.p)), type,
			    err);
		if (result == -1)
			return -1;
		found += result;
		if (after.len > 0)
			return found;
		part = body;
	}
	return error_set(err, ERROR_DATA, "its multipart body is cut short");
}
