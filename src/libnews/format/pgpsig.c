/* pgpsig.c - the X-PGP-Sig header. */
#include "news/format/pgpsig.h"

#include "news/format/date.h"

/* Each costs a pass over the header, and may add most of it to the text. */
#define MOST_SIGNED 32
#define SIGNATURE_TAG 2

static int
refuse(const char *reason, struct error *err)
{
	return error_set(err, ERROR_DATA, "%s", reason);
}

/* Decode up to the padding, or the checksum that starts in the same way. */
static bool
decode_base64(struct buf *b, struct slice text)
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

/* Does the big-endian number at the front of s count all that follows it? */
static bool
counts_rest(struct slice s, size_t width)
{
	uint64_t n = 0;

	if (s.len < width)
		return false;
	for (size_t i = 0; i < width; i++)
		n = n << 8 | (unsigned char)s.p[i];
	return n == s.len - width;
}

/*
 * RFC 4880, 4.2.  gpgv would also read compressed packets, or thousands of
 * signatures, and so a stranger could make it time out and hold up the queue.
 */
static bool
is_one_signature(struct slice packet)
{
	const unsigned char *p = (const unsigned char *)packet.p;

	if (packet.len < 3)
		return false;
	if ((p[0] & 0xfc) == (0x80 | SIGNATURE_TAG << 2))
		return (p[0] & 3) != 3 &&
		    counts_rest(slice_from(packet, 1), (size_t)1 << (p[0] & 3));
	if (p[0] != (0xc0 | SIGNATURE_TAG))
		return false;
	if (p[1] < 192)
		return counts_rest(slice_from(packet, 1), 1);
	if (p[1] < 224)
		return (size_t)(p[1] - 192) * 256 + p[2] + 192 ==
		    packet.len - 3;
	return p[1] == 255 && counts_rest(slice_from(packet, 2), 4);
}

/* *value is empty if there is no such header. */
static int
find_only(struct slice head, struct slice name, struct slice *value,
    struct error *err)
{
	struct field f;
	bool found = false;

	*value = (struct slice){ 0 };
	while (header_next(&head, &f)) {
		if (!slice_equal_nocase(f.name, name))
			continue;
		if (found)
			return error_set(err, ERROR_DATA,
			    "repeated %.*s header", SLICE_ARGS(name));
		found = true;
		*value = f.value;
	}
	return 0;
}

/* In the signed text it would pass for the end of the header. */
static bool
has_blank_line(struct slice value)
{
	while (value.len > 0)
		if (slice_trim(slice_cut(&value, '\n')).len == 0)
			return true;
	return false;
}

static void
add_lines(struct buf *b, struct slice text)
{
	while (text.len > 0) {
		struct slice line = slice_cut(&text, '\n');

		while (line.len > 0 && is_blank(line.p[line.len - 1]))
			line.len--;
		buf_add(b, line);
		buf_add_char(b, '\n');
	}
}

static int
make_text(struct buf *text, const struct article *a, struct slice names,
    struct error *err)
{
	struct slice name, value;

	if (slice_count(names, ',') >= MOST_SIGNED)
		return refuse("too many signed headers", err);
	/* In the signed text, the rest would pass for the header's value. */
	if (slice_has(names, ':'))
		return refuse("colon in the name of a signed header", err);
	/* gpgv leaves those at the end of a line out of its hash. */
	if (slice_has(a->body, '\0'))
		return refuse("NUL in a signed body", err);
	buf_printf(text, "X-Signed-Headers: %.*s\n", SLICE_ARGS(names));
	while (slice_item(&names, ',', &name)) {
		if (find_only(a->head, name, &value, err) == -1)
			return -1;
		if (has_blank_line(value))
			return refuse("blank line in a signed header", err);
		buf_add(text, name);
		buf_add_string(text, value.len > 0 ? ": " : ":\n");
		add_lines(text, value);
	}
	buf_add_char(text, '\n');
	add_lines(text, a->body);
	return 0;
}

static bool
covers(struct slice names, const char *header)
{
	struct slice name;

	while (slice_item(&names, ',', &name))
		if (slice_is_nocase(name, header))
			return true;
	return false;
}

static bool
signed_date(const struct article *a, struct slice names, int64_t *date)
{
	return (covers(names, "Injection-Date") &&
		   date_parse(a->value[HEADER_INJECTION_DATE], date)) ||
	    (covers(names, "Date") && date_parse(a->value[HEADER_DATE], date));
}

int
pgpsig_parse(struct pgpsig *sig, const struct article *a, struct error *err)
{
	struct slice value, names;

	*sig = (struct pgpsig){ 0 };
	if (find_only(a->head, slice_of("X-PGP-Sig"), &value, err) == -1)
		return -1;
	if (value.len == 0)
		return refuse("it is not signed", err);
	(void)slice_word(&value); /* the version of the signer's program */
	names = slice_word(&value);
	if (!decode_base64(&sig->packet, value) ||
	    !is_one_signature(buf_slice(&sig->packet)))
		return refuse("X-PGP-Sig does not hold one signature", err);
	if (!covers(names, "Control"))
		return refuse("the signature does not cover Control", err);
	if (!covers(names, "Message-ID"))
		return refuse("the signature does not cover Message-ID", err);
	if (!signed_date(a, names, &sig->date))
		return refuse("the signature covers no date", err);
	return make_text(&sig->text, a, names, err);
}

void
pgpsig_free(struct pgpsig *sig)
{
	buf_free(&sig->packet);
	buf_free(&sig->text);
}
