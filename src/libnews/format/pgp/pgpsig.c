/* pgpsig.c - signatures in the X-PGP-Sig header, and in clear text. */
#include "news/format/pgpsig.h"

#include "news/format/date.h"
#include "news/format/mime.h"
#include "news/format/openpgp.h"

/* Each costs a pass over the header, and may add most of it to the text. */
#define MOST_SIGNED 32
/* GnuPG leaves the end of a line of 20,000 bytes out of its hash. */
#define LONGEST_LINE 19000

static int
refuse(const char *reason, struct error *err)
{
	return error_set(err, ERROR_DATA, "%s", reason);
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
		buf_add(b, slice_trim_end(slice_cut(&text, '\n')));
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
	if (!base64_decode(&sig->packet, value) ||
	    !packet_is_one_signature(buf_slice(&sig->packet)))
		return refuse("X-PGP-Sig does not hold one signature", err);
	if (!covers(names, "Control"))
		return refuse("the signature does not cover Control", err);
	if (!covers(names, "Message-ID"))
		return refuse("the signature does not cover Message-ID", err);
	if (!signed_date(a, names, &sig->date))
		return refuse("the signature covers no date", err);
	return make_text(&sig->text, a, names, err);
}

/* RFC 4880, 7.1.  *rest is moved past the line that starts the signature. */
static int
take_clear_text(struct buf *text, struct slice *rest, struct error *err)
{
	for (bool first = true; rest->len > 0; first = false) {
		const struct slice line = slice_trim_end(slice_cut(rest, '\n'));

		if (slice_starts(line, "-") &&
		    armour_line_is(line, "BEGIN", "SIGNATURE"))
			return 0;
		if (line.len > LONGEST_LINE || slice_has(line, '\0'))
			return refuse("NUL or overlong line in a signed text",
			    err);
		if (!first)
			buf_add_string(text, "\r\n");
		buf_add(text,
		    slice_from(line, slice_starts(line, "- ") ? 2 : 0));
	}
	return refuse("its signature is missing", err);
}

int
pgpsig_parse_clear(struct pgpsig *sig, struct slice body, struct error *err)
{
	*sig = (struct pgpsig){ 0 };
	while (!armour_line_is(slice_cut(&body, '\n'), "BEGIN",
	    "SIGNED MESSAGE"))
		if (body.len == 0)
			return refuse("it is not signed", err);
	/* Headers, such as Hash, which the signature does not cover. */
	while (slice_trim(slice_cut(&body, '\n')).len > 0)
		continue;
	if (take_clear_text(&sig->text, &body, err) == -1)
		return -1;
	if (!armour_decode(&sig->packet, &body, "SIGNATURE") ||
	    !packet_is_one_signature(buf_slice(&sig->packet)))
		return refuse("it does not end in one signature", err);
	return 0;
}

void
pgpsig_free(struct pgpsig *sig)
{
	buf_free(&sig->packet);
	buf_free(&sig->text);
}
