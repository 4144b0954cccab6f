/* mbox.c - the mbox that we write. */
#include "news/format/mbox.h"

#include "news/format/date.h"

bool
mbox_is_quoted(struct slice line)
{
	size_t n = 0;

	while (n < line.len && line.p[n] == '>')
		n++;
	return n > 0 && slice_starts(slice_from(line, n), "From ");
}

/* As ctime() has it, in GMT: "Thu Apr  1 12:00:00 1993". */
static void
add_time(struct buf *b, int64_t when)
{
	struct buf date = { 0 };
	const char *d;

	date_format(&date, when);
	d = date.p; /* "Thu, 01 Apr 1993 12:00:00 +0000" */
	buf_printf(b, "%.3s %.3s %c%c %.8s %.4s", d, d + 8,
	    d[5] == '0' ? ' ' : d[5], d[6], d + 17, d + 12);
	buf_free(&date);
}

void
mbox_add(struct buf *b, struct slice article, int64_t when)
{
	const bool ended = slice_ends(article, "\n");

	buf_printf(b, "From %s ", ended ? MBOX_SENDER : MBOX_SENDER_NOEOL);
	add_time(b, when);
	buf_add_char(b, '\n');
	while (article.len > 0) {
		const struct slice line = slice_line(&article);

		if (slice_starts(line, "From ") || mbox_is_quoted(line))
			buf_add_char(b, '>');
		buf_add(b, line);
	}
	buf_add_string(b, ended ? "\n" : "\n\n");
}

void
mbox_unquote(struct buf *text)
{
	struct slice rest = buf_slice(text);

	for (text->len = 0; rest.len > 0;) {
		struct slice line = slice_line(&rest);

		line = slice_from(line, mbox_is_quoted(line));
		memmove(text->p + text->len, line.p, line.len);
		text->len += line.len;
	}
}
