/* mime.c - transfer encodings, and the parts of a multipart body. */
#include "news/format/mime.h"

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
	const struct slice encoding =
	    header_find(part, "Content-Transfer-Encoding");
	struct field f;
	bool readable = true;

	if (given.p == NULL)
		given = slice_of("text/plain");
	if (!slice_is_nocase(slice_trim(slice_cut(&given, ';')), type))
		return 0;
	while (header_next(&part, &f))
		readable &= f.name.len > 0;
	if (slice_is_nocase(encoding, "base64"))
		readable &= base64_decode(b, part);
	else if (slice_is_nocase(encoding, "quoted-printable"))
		readable &= quoted_printable_decode(b, part);
	else
		buf_add(b, part);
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
