/* charset.c - from whatever an article is written in to UTF-8. */
#include "charset.h"

#include <errno.h>
#include <gmime/gmime.h>

#define REPLACEMENT "\xef\xbf\xbd"

static bool
is_valid(struct slice s)
{
	return s.len == 0 || g_utf8_validate_len(s.p, s.len, NULL);
}

bool
charset_is_needless(struct slice s)
{
	return slice_is_ascii(s) && !slice_has(s, '\033') &&
	    !slice_has(s, '\0');
}

void
charset_add_valid(struct buf *b, struct slice s)
{
	const gchar *end;

	while (s.len > 0 && !g_utf8_validate_len(s.p, s.len, &end)) {
		buf_add(b, slice_head(s, (size_t)(end - s.p)));
		buf_add_string(b, REPLACEMENT);
		s = slice_from(s, (size_t)(end - s.p) + 1);
	}
	buf_add(b, s);
}

static void
convert(struct buf *b, GIConv from, struct slice text)
{
	union { /* g_iconv() only reads it */
		const char *given;
		char *taken;
	} in = { text.p };

	while (text.len > 0) {
		char piece[4096], *out = piece;
		size_t room = sizeof piece;
		const bool stuck = g_iconv(from, &in.taken, &text.len, &out,
				       &room) == (size_t)-1 &&
		    errno != E2BIG;

		charset_add_valid(b,
		    (struct slice){ piece, (size_t)(out - piece) });
		if (stuck && text.len > 0) {
			buf_add_string(b, REPLACEMENT);
			in.given++;
			text.len--;
		}
	}
}

static bool
open_charset(GIConv *from, const char *name)
{
	/* UTF-8 is tried first in any case, and ASCII is often claimed wrongly.
	 */
	return name != NULL && name[0] != '\0' &&
	    !slice_is_one_of(slice_of(name),
		"utf-8 utf8 us-ascii ascii x-unknown") &&
	    (intptr_t)(*from = g_iconv_open("UTF-8",
			   g_mime_charset_iconv_name(name))) != -1;
}

static bool
open_fallback(GIConv *from, struct slice text)
{
	const char **names = g_mime_parser_options_get_fallback_charsets(NULL);

	/* Japanese news went unlabelled, but its shifts give it away. */
	if (slice_search(text, "\033$B") < text.len ||
	    slice_search(text, "\033$@") < text.len)
		return open_charset(from, "iso-2022-jp");
	while (*names != NULL && !open_charset(from, *names))
		names++;
	return *names != NULL;
}

void
charset_convert(struct buf *b, struct slice text, const char *charset)
{
	GIConv from;
	const bool labelled = open_charset(&from, charset);

	if (!labelled && charset_is_needless(text)) {
		buf_add(b, text);
		return;
	}
	if (!labelled && !open_fallback(&from, text)) {
		charset_add_valid(b, text);
		return;
	}
	while (text.len > 0) {
		const struct slice piece = labelled ?
		    text :
		    slice_head(text, slice_find(text, '\n') + 1);

		if (!slice_is_ascii(piece) && is_valid(piece))
			buf_add(b, piece);
		else
			convert(b, from, piece);
		text = slice_from(text, piece.len);
	}
	(void)g_iconv_close(from);
}
