/* compose.c - from what a person gave, to a proto-article. */
#include "compose.h"

#include "news/format/article.h"

#define SIGNATURE_LINES 4

/* An empty field is left out, so that a default can take its place. */
static void
compose_field(struct buf *b, struct slice name, struct slice value)
{
	if ((value = slice_trim(value)).len == 0)
		return;
	buf_add(b, name);
	buf_add_string(b, ": ");
	buf_add(b, value);
	buf_add_char(b, '\n');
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
