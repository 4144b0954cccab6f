/* html.c - putting text in a page. */
#include "news/format/html.h"

#include <limits.h>

/* What stands for a byte that buf_add_printable() is not to see; or NULL. */
static const char *const replacements[UCHAR_MAX + 1] = { ['&'] = "&amp;",
	['<'] = "&lt;",
	['>'] = "&gt;",
	['"'] = "&quot;",
	['\''] = "&#39;",
	['\t'] = "\t",
	['\n'] = "\n" };

static inline const char *
replacement(char c)
{
	return replacements[(unsigned char)c];
}

void
html_add_text(struct buf *b, struct slice text)
{
	while (text.len > 0) {
		size_t plain = 0;

		while (plain < text.len && replacement(text.p[plain]) == NULL)
			plain++;
		buf_add_printable(b, slice_head(text, plain));
		if (plain < text.len)
			buf_add_string(b, replacement(text.p[plain]));
		text = slice_from(text, plain + 1);
	}
}
