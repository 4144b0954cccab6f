/* output.c - a settings file in the making. */
#include "output.h"

#include "news/format/article.h"
#include "news/format/settings.h"
#include "news/format/wildmat.h"

#define PREFIX CHECKED_AS ":1: "

void
output_comment(struct output *o, struct slice text)
{
	if (o->check == NULL || o->text.len > OUTPUT_MAX)
		return;
	buf_add_string(&o->text, "# ");
	buf_add_printable(&o->text, text);
	buf_add_char(&o->text, '\n');
}

void
output_note(struct output *o, const struct line *about, const char *format, ...)
{
	struct buf note = { 0 };
	va_list args;

	buf_printf(&note, "%s:%u: ", about->file, about->number);
	va_start(args, format);
	buf_vprintf(&note, format, args);
	va_end(args);
	if (o->notes.len <= OUTPUT_MAX) {
		buf_add_printable(&o->notes, buf_slice(&note));
		buf_add_char(&o->notes, '\n');
	}
	output_comment(o, buf_slice(&note));

	note.len = 0;
	buf_add_string(&note, "    ");
	header_unfold(&note, about->text);
	if (about->text.len > 0 && !o->secret)
		output_comment(o, buf_slice(&note));
	buf_free(&note);
}

void
output_note_key(struct output *o, const struct value *v, const char *advice)
{
	const struct line place = { v->line.file, v->line.number, { 0 } };

	output_note(o, &place, "%.*s is not carried over: %s",
	    SLICE_ARGS(v->key), advice);
}

/* Why the line would not be read back as it stands, or NULL. */
static const char *
objection(const struct output *o, struct slice line, struct error *err)
{
	if (o->check == NULL)
		return NULL;
	if (line.len > LINE_LONGEST)
		return "it is too long";
	/* Blanks do not hide a backslash from the parser. */
	line = slice_trim(line);
	if (slice_starts(line, "#") || slice_ends(line, "\\") ||
	    (!o->secret && settings_uncomment(line).len < line.len))
		return "a # or a \\ in it would be misread";
	if (o->check(line, err) == 0)
		return NULL;
	return err->text +
	    (slice_starts(slice_of(err->text), PREFIX) ? sizeof PREFIX - 1 : 0);
}

bool
output_line(struct output *o, const struct line *from, const char *format, ...)
{
	struct buf line = { 0 };
	struct error err;
	const char *fault;
	va_list args;

	va_start(args, format);
	buf_vprintf(&line, format, args);
	va_end(args);
	if ((fault = objection(o, buf_slice(&line), &err)) != NULL)
		output_note(o, from, "left out of %s: %s", o->name, fault);
	else if (o->text.len <= OUTPUT_MAX)
		buf_printf(&o->text, "%s\n", buf_string(&line));
	buf_free(&line);
	return fault == NULL;
}

void
output_free(struct output *o)
{
	buf_free(&o->text);
	buf_free(&o->notes);
}

void
add_patterns(struct buf *b, struct slice list)
{
	const size_t start = b->len;
	struct slice pattern;

	while (wildmat_next(&list, &pattern)) {
		/* Nothing before a star can decide. */
		if (slice_is(pattern, "*") || slice_is(pattern, "!*"))
			b->len = start;
		if (b->len == start && pattern.p[0] == '!')
			continue;
		buf_add_char(b, b->len == start ? '~' : ',');
		buf_add(b, pattern);
	}
	if (b->len == start) {
		buf_add_string(b, NO_GROUPS);
	} else if (slice_is(slice_from(buf_slice(b), start), "~*")) {
		b->len = start;
		buf_add_string(b, "all");
	}
}
