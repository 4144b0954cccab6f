/* markup.c - the text of an HTML part. */
#include "markup.h"

#include <glib.h>
#include <stdio.h>

#include "news/base/mem.h"

#define LONGEST_ENTITY 10
#define NO_BREAK_SPACE 0xa0

/* HTML's names for Latin-1, from the no-break space on. */
static const char latin1_names[] =
    " nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy "
    "reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm "
    "raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring "
    "AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde "
    "Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml "
    "Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil "
    "egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve "
    "oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute "
    "thorn yuml ";

static const struct {
	const char *name;
	gunichar c;
} other_names[] = { { "amp", '&' }, { "lt", '<' }, { "gt", '>' },
	{ "quot", '"' }, { "apos", '\'' }, { "nbsp", ' ' }, { "ndash", 0x2013 },
	{ "mdash", 0x2014 }, { "lsquo", 0x2018 }, { "rsquo", 0x2019 },
	{ "ldquo", 0x201c }, { "rdquo", 0x201d }, { "hellip", 0x2026 },
	{ "euro", 0x20ac } };

static gunichar
numbered(struct slice digits)
{
	const unsigned base =
	    slice_take(&digits, "x") || slice_take(&digits, "X") ? 16 : 10;
	gunichar c = 0;

	for (size_t i = 0; i < digits.len; i++) {
		if (hex_digit(digits.p[i]) >= base)
			return 0;
		c = c * base + hex_digit(digits.p[i]);
	}
	return g_unichar_validate(c) ? c : 0;
}

/* The character that stands between & and ;, or 0. */
static gunichar
entity(struct slice name)
{
	char spaced[LONGEST_ENTITY + 3];
	const char *at;

	if (slice_take(&name, "#"))
		return numbered(name);
	for (size_t i = 0; i < COUNT_OF(other_names); i++)
		if (slice_is(name, other_names[i].name))
			return other_names[i].c;
	(void)snprintf(spaced, sizeof spaced, " %.*s ", SLICE_ARGS(name));
	if (slice_has(name, ' ') || (at = strstr(latin1_names, spaced)) == NULL)
		return 0;
	return NO_BREAK_SPACE +
	    (gunichar)slice_count((struct slice){ latin1_names,
				      (size_t)(at - latin1_names) },
		' ');
}

static void
take_entity(struct buf *b, struct slice *rest)
{
	const struct slice near = slice_head(*rest, LONGEST_ENTITY);
	const size_t len = slice_find(near, ';');
	const gunichar c = len < near.len ? entity(slice_head(near, len)) : 0;
	char utf8[6];

	if (c == 0) {
		buf_add_char(b, '&');
		return;
	}
	buf_add(b, (struct slice){ utf8, (size_t)g_unichar_to_utf8(c, utf8) });
	*rest = slice_from(*rest, len + 1);
}

static void
skip_past(struct slice *rest, const char *end)
{
	*rest = slice_from(*rest, slice_search(*rest, end) + strlen(end));
}

static void
take_tag(struct buf *b, struct slice *rest)
{
	struct slice name;
	bool closing;

	if (slice_take(rest, "!--")) {
		skip_past(rest, "-->");
		return;
	}
	name = slice_cut(rest, '>');
	closing = slice_take(&name, "/");
	name = slice_cut(&name, '/');
	name = slice_word(&name);
	if (!closing && slice_is_one_of(name, "script style")) {
		do
			skip_past(rest, "</");
		while (rest->len > 0 &&
		    !slice_equal_nocase(slice_head(*rest, name.len), name));
		skip_past(rest, ">");
	} else if (slice_is_one_of(name, "td th")) {
		buf_add_char(b, ' ');
	} else if (
	    slice_is_one_of(name,
		"br p div li dt dd tr hr pre blockquote title h1 h2 h3 h4 h5 h6") &&
	    b->len > 0 && !slice_ends(buf_slice(b), "\n\n")) {
		buf_add_char(b, '\n');
	}
}

void
markup_strip(struct buf *b, struct slice html)
{
	while (html.len > 0) {
		const char c = html.p[0];

		html = slice_from(html, 1);
		if (c == '&')
			take_entity(b, &html);
		else if (c == '<' && html.len > 0 &&
		    (is_letter(html.p[0]) ||
			slice_has(slice_of("/!?"), html.p[0])))
			take_tag(b, &html);
		else
			buf_add_char(b, c);
	}
}
