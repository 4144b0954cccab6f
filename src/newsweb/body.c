/* body.c - an article's text as HTML. */
#include "body.h"

#include "conceal.h"
#include "markup.h"
#include "news/format/html.h"

#define MOST_QUOTE_DEPTH 8
#define MOST_UNFOLDED_LINES 5
#define MOST_SIGNATURE_LINES 20
#define MOST_INDENT 8 /* of a paragraph of prose */
/* A line was broken for want of room if the next word would pass this. */
#define LEAST_MARGIN 60

static void add_blocks(struct buf *b, struct slice text, unsigned depth);

static struct slice
first_line(struct slice text)
{
	return slice_trim_end(slice_line(&text));
}

static bool
is_one_of(char c, const char *set)
{
	return slice_has(slice_of(set), c);
}

/* The length of the web address that starts text, or 0. */
static size_t
link_length(struct slice text)
{
	size_t len = 0;

	if (!slice_starts(text, "http://") && !slice_starts(text, "https://") &&
	    !slice_starts(text, "ftp://"))
		return 0;
	while (len < text.len && text.p[len] > ' ' && text.p[len] < 0x7f &&
	    !is_one_of(text.p[len], "<>\"`\\^{|}"))
		len++;
	if (text.p[len - 1] == ')' && slice_has(slice_head(text, len), '('))
		return len;
	while (is_one_of(text.p[len - 1], ".,;:!?')]"))
		len--;
	return len;
}

static void
add_linked(struct buf *b, struct slice text, bool keep_width)
{
	struct buf safe = { 0 };

	if (slice_has(text, '@')) {
		conceal_addresses(&safe, text, keep_width);
		text = buf_slice(&safe);
	}
	for (size_t i = 0; i < text.len; i++) {
		const size_t len = text.p[i] == 'h' || text.p[i] == 'f' ?
		    link_length(slice_from(text, i)) :
		    0;
		const struct slice link = slice_head(slice_from(text, i), len);

		if (len == 0)
			continue;
		i += len - 1;
		/* It has no host, or part of it has been concealed. */
		if (slice_ends(link, "://") || slice_ends(link, "@"))
			continue;
		html_add_text(b, slice_head(text, i + 1 - len));
		buf_add_string(b, "<a rel=\"nofollow ugc\" href=\"");
		html_add_text(b, link);
		buf_add_string(b, "\">");
		html_add_text(b, link);
		buf_add_string(b, "</a>");
		text = slice_from(text, i + 1);
		i = (size_t)-1;
	}
	html_add_text(b, text);
	buf_free(&safe);
}

static bool
is_word_byte(char c)
{
	return is_letter(c) || is_digit(c) || (unsigned char)c >= 0x80;
}

static size_t
indent_of(struct slice line)
{
	size_t column = 0;

	for (size_t i = 0; i < line.len && is_blank(line.p[i]); i++)
		column += line.p[i] == '\t' ? 8 - column % 8 : 1;
	return column;
}

/* Is it like a line of a drawing, a table or a program? */
static bool
is_laid_out(struct slice line)
{
	size_t words = 0, symbols = 0;

	line = slice_trim(line);
	for (size_t i = 0; i < line.len; i++) {
		const struct slice rest = slice_from(line, i);

		if (line.p[i] == '\t' ||
		    (line.p[i] == ' ' && slice_starts(rest, "   ") &&
			(!is_one_of(line.p[i - 1], ".?! ") ||
			    slice_starts(rest, "    "))))
			return true;
		/* The characters for drawing boxes are U+2500 to U+25FF. */
		if (line.p[i] == '\xe2' && rest.len > 1 &&
		    is_one_of(rest.p[1], "\x94\x95\x96\x97"))
			return true;
		if (is_word_byte(line.p[i]))
			words++;
		else if (line.p[i] != ' ')
			symbols++;
	}
	return 2 * symbols > words || slice_ends(line, ");") ||
	    slice_ends(line, "{") || slice_ends(line, "}");
}

/* Prose has a straight left edge, but for its first line. */
static bool
is_prose(struct slice paragraph)
{
	size_t edge = 0;

	for (size_t n = 0; paragraph.len > 0; n++) {
		const struct slice line = slice_line(&paragraph);
		const size_t indent = indent_of(line);

		if (is_laid_out(line) || indent > MOST_INDENT ||
		    (n > 1 && indent != edge))
			return false;
		edge = indent;
	}
	return true;
}

/* Did the writer choose to start a line, as in verse or a list? */
static bool
breaks_before(struct slice line, struct slice next)
{
	const struct slice word = slice_word(&next);

	return line.len + 1 + word.len < LEAST_MARGIN ||
	    slice_is_one_of(word, "- * +") ||
	    (word.len <= 3 && slice_made_of(word, "(.)") &&
		(slice_ends(word, ")") ||
		    (is_digit(word.p[0]) && slice_ends(word, "."))));
}

static void
add_prose(struct buf *b, struct slice paragraph)
{
	buf_add_string(b, "<p dir=\"auto\">");
	while (paragraph.len > 0) {
		const struct slice line =
		    slice_trim_end(slice_line(&paragraph));

		add_linked(b, slice_trim(line), false);
		if (paragraph.len > 0)
			buf_add_string(b,
			    breaks_before(line, paragraph) ? "<br>\n" : "\n");
	}
	buf_add_string(b, "</p>\n");
}

static void
add_fixed(struct buf *b, const char *tag, struct slice lines)
{
	if ((lines = slice_trim_end(lines)).len == 0)
		return;
	buf_add_string(b, tag);
	add_linked(b, lines, true);
	buf_add_string(b, "</pre>\n");
}

/* The length of the mark that makes the first line a quoted one, or 0. */
static size_t
quote_mark(struct slice text)
{
	const struct slice line = slice_line(&text);
	struct slice rest = line;

	if (!slice_take(&rest, ">") && !slice_take(&rest, "|>") &&
	    !slice_take(&rest, " >") && !slice_take(&rest, ": ") &&
	    !(slice_is(slice_trim_end(rest), ":") && slice_take(&rest, ":")))
		return 0;
	if (line.p[0] != ':')
		(void)slice_take(&rest, " ");
	/* Carets point into the line above, which must then keep its mark. */
	if (slice_starts(slice_trim(first_line(text)), "^^"))
		return 0;
	return line.len - rest.len;
}

/* Take the quoted lines that start *text, and add them without their marks. */
static size_t
take_quotation(struct slice *text, struct buf *inner)
{
	size_t lines = 0, mark;

	for (; (mark = quote_mark(*text)) > 0; lines++)
		buf_add(inner, slice_from(slice_line(text), mark));
	return lines;
}

/* A mark with no words behind it is more likely part of a drawing. */
static bool
starts_quotation(struct slice text)
{
	for (int n = 0; n < MOST_SIGNATURE_LINES && quote_mark(text) > 0; n++) {
		const struct slice line = slice_line(&text);

		if (quote_mark(line) == 1 && is_laid_out(line))
			continue;
		for (size_t i = 1; i < line.len; i++)
			if (is_word_byte(line.p[i - 1]) &&
			    is_word_byte(line.p[i]))
				return true;
	}
	return false;
}

/* NOLINTBEGIN(misc-no-recursion): it ends at MOST_QUOTE_DEPTH. */
static void
add_quotation(struct buf *b, struct slice *text, unsigned depth)
{
	struct buf inner = { 0 };
	const size_t lines = take_quotation(text, &inner);
	const bool folded = depth == 0 && lines > MOST_UNFOLDED_LINES;

	if (folded)
		buf_printf(b, "<details><summary>%zu quoted lines</summary>",
		    lines);
	buf_add_string(b, "<blockquote>\n");
	add_blocks(b, buf_slice(&inner), depth + 1);
	buf_add_string(b,
	    folded ? "</blockquote></details>\n" : "</blockquote>\n");
	buf_free(&inner);
}

static bool
starts_signature(struct slice text)
{
	if (!slice_is(first_line(text), "--"))
		return false;
	for (int n = 0; n < MOST_SIGNATURE_LINES; n++)
		(void)slice_line(&text);
	return text.len == 0;
}

static bool
ends_paragraph(struct slice text, unsigned depth)
{
	return first_line(text).len == 0 || starts_signature(text) ||
	    (depth < MOST_QUOTE_DEPTH && starts_quotation(text));
}

static void
add_blocks(struct buf *b, struct slice text, unsigned depth)
{
	/* Neighbours that are laid out share one block, empty lines and all. */
	struct slice fixed = { 0 };

	while (text.len > 0) {
		struct slice block = text;

		if (first_line(text).len == 0) {
			(void)slice_line(&text);
			continue;
		}
		while (!ends_paragraph(text, depth))
			(void)slice_line(&text);
		block.len -= text.len;
		if (!is_prose(block)) {
			fixed.p = fixed.len > 0 ? fixed.p : block.p;
			fixed.len = (size_t)(block.p - fixed.p) + block.len;
			continue;
		}
		add_fixed(b, "<pre>", fixed);
		fixed.len = 0;
		if (block.len > 0) {
			add_prose(b, block);
		} else if (starts_signature(text)) {
			add_fixed(b, "<pre class=\"signature\">", text);
			return;
		} else {
			add_quotation(b, &text, depth);
		}
	}
	add_fixed(b, "<pre>", fixed);
}
/* NOLINTEND(misc-no-recursion) */

bool
body_add(struct buf *b, struct slice text, size_t most)
{
	const struct slice shown = whole_characters(text, most);
	struct buf plain = { 0 };

	/* Old articles have form feeds before spoilers, and stray CRs. */
	for (size_t i = 0; i < shown.len; i++)
		if (shown.p[i] != '\r' && shown.p[i] != '\f')
			buf_add_char(&plain, shown.p[i]);
	add_blocks(b, slice_trim_end(buf_slice(&plain)), 0);
	buf_free(&plain);
	return text.len > most;
}
