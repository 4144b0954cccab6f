/* conceal.c - keeping mail addresses and closed groups off the web. */
#include "conceal.h"

#include "news/base/mem.h"
#include "news/format/article.h"
#include "news/format/names.h"
#include "news/format/pattern.h"

static bool
is_name_byte(char c)
{
	return is_letter(c) || is_digit(c) || c == '-' || c == '_' ||
	    (unsigned char)c >= 0x80;
}

/* The length of the domain that starts text: names with dots between.  Or 0. */
static size_t
domain_length(struct slice text)
{
	bool dotted = false;
	size_t len = 0;

	for (; len < text.len; len++)
		if (text.p[len] == '.' && len > 0 && len + 1 < text.len &&
		    is_name_byte(text.p[len + 1]))
			dotted = true;
		else if (!is_name_byte(text.p[len]))
			break;
	return dotted ? len : 0;
}

void
conceal_addresses(struct buf *b, struct slice text, bool keep_width)
{
	size_t at;

	while ((at = slice_find(text, '@')) < text.len) {
		const bool has_user = at > 0 && !is_blank(text.p[at - 1]) &&
		    text.p[at - 1] != '/';
		const size_t len =
		    has_user ? domain_length(slice_from(text, at + 1)) : 0;

		buf_add(b, slice_head(text, at + 1));
		if (len > 0 && !keep_width)
			buf_add_string(b, ELLIPSIS);
		for (size_t i = 1; i <= len && keep_width; i++)
			if (!is_continuation(text.p[at + i]))
				buf_add_string(b, MIDDLE_DOT);
		text = slice_from(text, at + 1 + len);
	}
	buf_add(b, text);
}

/* Gateways and readers keep copies under names like X-Original-Newsgroups. */
static bool
names_groups(struct slice name)
{
	static const char *const endings[] = { "Newsgroups", "Newsgroup",
		"Followup-To", "Posted-To", "Xref" };

	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (name.len >= strlen(endings[i]) &&
		    slice_is_nocase(slice_from(name,
					name.len - strlen(endings[i])),
			endings[i]))
			return true;
	return false;
}

/* A field that has nothing to hide keeps its bytes. */
static void
add_open_groups(struct buf *b, const struct field *f, struct slice patterns)
{
	const bool is_xref = slice_is_nocase(f->name, "Xref");
	struct slice rest = f->value, item;
	const size_t start = b->len;
	bool kept = false, hidden = false;

	buf_printf(b, "%.*s:", SLICE_ARGS(f->name));
	if (is_xref) {
		item = slice_word(&rest);
		buf_printf(b, " %.*s", SLICE_ARGS(item));
	}
	while (group_list_next(&rest, &item))
		if (slice_is(item, "poster") ||
		    pattern_match(patterns,
			slice_head(item, slice_find(item, ':')))) {
			buf_add_char(b, kept && !is_xref ? ',' : ' ');
			buf_add(b, item);
			kept = true;
		} else {
			hidden = true;
		}
	buf_add_char(b, '\n');
	if (!hidden || !kept)
		b->len = start;
	if (!hidden)
		buf_add(b, f->whole);
}

void
conceal_groups(struct buf *b, struct slice article, struct slice patterns)
{
	struct field f;

	while (header_next(&article, &f))
		if (names_groups(f.name))
			add_open_groups(b, &f, patterns);
		else
			buf_add(b, f.whole);
	buf_add(b, article);
}
