/* recode.c - reading a file that was saved as UTF-16, or with CRs for LFs. */
#include "source.h"

#include <inttypes.h>

/* Within this much, any file of articles has ended a line or two. */
#define SAMPLE 512
#define LONGEST_CHARACTER 4

static ssize_t
read_utf16(struct stream *s, char *to, size_t room, struct error *err)
{
	const struct recoder *r = s->source;
	size_t len, unread, left = room;
	char *from;

	if (stream_fill(r->raw, LONGEST_CHARACTER, err) == -1)
		return -1;
	if ((unread = len = stream_view(r->raw).len) == 0)
		return 0;
	from = r->raw->data.p + r->raw->used;
	if (iconv(r->utf16, &from, &unread, &to, &left) == (size_t)-1 &&
	    left == room)
		return error_set(err, ERROR_DATA, "bad UTF-16 at byte %" PRIu64,
		    r->raw->offset);
	stream_skip(r->raw, len - unread);
	return (ssize_t)(room - left);
}

static ssize_t
read_with_lfs(struct stream *s, char *to, size_t room, struct error *err)
{
	struct stream *from = s->source;
	struct slice view;
	size_t n = 0, used = 0;

	if (stream_fill(from, strlen("\r\n"), err) == -1)
		return -1;
	view = stream_view(from);
	/* Leave the last byte until we know whether an LF comes after it. */
	while (n < room && used + !from->ended < view.len) {
		const char c = view.p[used++];

		to[n++] = (char)(c == '\r' ? '\n' : c);
		if (c == '\r' && used < view.len && view.p[used] == '\n')
			used++;
	}
	stream_skip(from, used);
	return (ssize_t)n;
}

int
recoder_open(struct recoder *r, struct stream *raw, struct error *err)
{
	struct slice start;
	bool little;

	*r = (struct recoder){ .text = raw, .raw = raw };
	if (stream_fill(raw, SAMPLE, err) == -1)
		return -1;
	little = slice_starts(stream_view(raw), "\377\376");
	if (little || slice_starts(stream_view(raw), "\376\377")) {
		r->utf16 =
		    iconv_open("UTF-8", little ? "UTF-16LE" : "UTF-16BE");
		if ((intptr_t)r->utf16 == -1)
			return error_sys(err, "convert from UTF-16");
		r->decoded = (struct stream){
			.read = read_utf16, .source = r, .end = STREAM_NO_END
		};
		r->text = &r->decoded;
		if (stream_fill(r->text, SAMPLE, err) == -1)
			return -1;
	}
	start = slice_head(stream_view(r->text), SAMPLE);
	if (!slice_has(start, '\n') && slice_has(slice_trim(start), '\r')) {
		r->mended = (struct stream){ .read = read_with_lfs,
			.source = r->text,
			.end = STREAM_NO_END };
		r->text = &r->mended;
	}
	return 0;
}

void
recoder_close(struct recoder *r)
{
	if (r->decoded.read != NULL)
		(void)iconv_close(r->utf16);
	stream_free(&r->decoded);
	stream_free(&r->mended);
}
