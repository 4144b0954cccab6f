/*
 * words.c - cutting text into words, by GLib's Unicode tables.
 *
 * Any change to what this gives needs a new DB_VERSION.
 */
#include "news/search/words.h"

#include <glib.h>

#include "news/base/mem.h"

enum role {
	ROLE_BREAK,
	ROLE_LETTER,
	ROLE_ALONE,  /* a word by itself */
	ROLE_MARK,   /* a part of what it follows */
	ROLE_ACCENT, /* the same, but left out */
};

/* Letters that Unicode does not take apart, though readers do. */
static const struct {
	gunichar c;
	const char *folded;
} spellings[] = { { 0xdf, "ss" }, { 0xe6, "ae" }, { 0xf8, "o" }, { 0x111, "d" },
	{ 0x127, "h" }, { 0x142, "l" }, { 0x153, "oe" } };

static enum role
role_of(gunichar c)
{
	/* Accents, Hebrew and Arabic points, the soft hyphen, glyph variants.
	 */
	if ((c >= 0x300 && c <= 0x36f) || c == 0xad ||
	    (c >= 0xfe00 && c <= 0xfe0f) ||
	    (c >= 0x591 && c <= 0x6ff && g_unichar_ismark(c)))
		return ROLE_ACCENT;
	/* Half-width kana have their voicing marks as letters. */
	if (g_unichar_ismark(c) || c == 0xff9e || c == 0xff9f)
		return ROLE_MARK;
	if (!g_unichar_isalnum(c))
		return ROLE_BREAK;
	switch (g_unichar_get_script(c)) {
	case G_UNICODE_SCRIPT_HAN:
	case G_UNICODE_SCRIPT_HIRAGANA:
	case G_UNICODE_SCRIPT_KATAKANA:
	case G_UNICODE_SCRIPT_THAI:
	case G_UNICODE_SCRIPT_LAO:
	case G_UNICODE_SCRIPT_KHMER:
	case G_UNICODE_SCRIPT_MYANMAR:
		return ROLE_ALONE;
	default: /* kana's long-vowel signs belong to no script */
		return c == 0x30fc || c == 0xff70 ? ROLE_ALONE : ROLE_LETTER;
	}
}

static void
add_lower(struct buf *b, gunichar c)
{
	gint len;

	/* By way of the capital, which Greek's two sigmas share. */
	if (c != 0xdf)
		c = g_unichar_tolower(g_unichar_toupper(c));
	for (size_t i = 0; i < COUNT_OF(spellings); i++)
		if (c == spellings[i].c) {
			buf_add_string(b, spellings[i].folded);
			return;
		}
	len = g_unichar_to_utf8(c, buf_reserve(b, 6));
	b->len += (size_t)len;
}

static void
add_folded(struct buf *b, gunichar c)
{
	gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
	const gsize count =
	    g_unichar_fully_decompose(c, TRUE, parts, COUNT_OF(parts));

	for (gsize i = 0; i < count; i++) {
		const enum role role = role_of(parts[i]);

		if (role != ROLE_BREAK && role != ROLE_ACCENT)
			add_lower(b, parts[i]);
	}
}

/* Look at the character that s starts with, and return its length. */
static size_t
examine(struct slice s, gunichar *c, enum role *role)
{
	*c = (unsigned char)s.p[0];
	*role = is_alphanumeric(s.p[0]) ? ROLE_LETTER : ROLE_BREAK;
	if (*c < 0x80)
		return 1;
	*c = g_utf8_get_char_validated(s.p, s.len < 4 ? (gssize)s.len : 4);
	if (!g_unichar_validate(*c))
		return 1;
	*role = role_of(*c);
	return (size_t)g_unichar_to_utf8(*c, NULL);
}

/* Most words are ASCII and need no tables.  Returns false for any other. */
static bool
take_ascii(struct slice *rest, struct buf *b, struct slice *source)
{
	const char *p = rest->p;
	char *to = buf_reserve(b, WORD_MOST + 1);
	size_t at = 0, len = 0;

	while (at < rest->len && (unsigned char)p[at] < 0x80 &&
	    !is_alphanumeric(p[at]))
		at++;
	for (; at < rest->len && len < WORD_MOST && is_alphanumeric(p[at]);
	     at++)
		to[len++] = (char)(p[at] | 0x20);
	if (len == 0 || len == WORD_MOST ||
	    (at < rest->len && (unsigned char)p[at] >= 0x80))
		return false;
	to[len] = ' ';
	b->len += len + 1;
	*source = (struct slice){ p + at - len, len };
	*rest = slice_from(*rest, at);
	return true;
}

static bool
take_any(struct slice *rest, struct buf *b, struct slice *source)
{
	const size_t start = b->len;
	struct slice s = *rest;
	const char *first = s.p;
	bool alone = false;

	while (s.len > 0) {
		enum role role;
		gunichar c;
		const size_t len = examine(s, &c, &role);

		if (b->len == start) {
			first = s.p;
			alone = role == ROLE_ALONE;
			if (role == ROLE_MARK)
				role = ROLE_BREAK;
		} else if (role == ROLE_BREAK || role == ROLE_ALONE ||
		    (role == ROLE_LETTER && alone)) {
			break;
		}
		if (role != ROLE_BREAK && b->len - start < WORD_MOST) {
			if (c < 0x80)
				buf_add_char(b, to_lower((char)c));
			else if (role != ROLE_ACCENT)
				add_folded(b, c);
		}
		s.p += len;
		s.len -= len;
	}
	*rest = s;
	if (b->len == start)
		return false;
	buf_add_char(b, ' ');
	*source = (struct slice){ first, (size_t)(s.p - first) };
	return true;
}

bool
words_next(struct slice *rest, struct buf *b, struct slice *source)
{
	return take_ascii(rest, b, source) || take_any(rest, b, source);
}

void
words_fold(struct buf *b, struct slice text)
{
	struct slice source;

	while (words_next(&text, b, &source))
		continue;
}
