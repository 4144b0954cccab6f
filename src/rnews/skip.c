/* aside.c - passing over text that cannot be filed. */
#include "skip.h"

#include <inttypes.h>
#include <stdio.h>

#include "resync.h"

int
aside_report(struct splitter *s, const char *what, struct error *err)
{
	char *copy;

	if (conveyor_add(s->conveyor, slice_of(""), &copy, err) == NULL)
		return -1;
	conveyor_explain(s->conveyor, ITEM_DAMAGE, what);
	return 0;
}

/* How much of the text is left, as far as we can know without reading it. */
static uint64_t
text_left(const struct stream *text)
{
	return text->end - text->offset;
}

/* How many CRLFs start within the first len bytes of text. */
static size_t
count_crlfs(struct slice text, size_t len)
{
	size_t count = 0;

	for (size_t at = slice_find(text, '\r'); at < len;
	     at += 1 + slice_find(slice_from(text, at + 1), '\r'))
		count += slice_starts(slice_from(text, at), "\r\n");
	return count;
}

/* Move so many bytes to a part, unless the whole is kept; set s->crlfs. */
static int
pass(struct splitter *s, enum part which, uint64_t bytes, struct error *err)
{
	struct stream *text = &s->input->text;

	for (s->crlfs = 0; bytes > 0;) {
		struct slice piece;

		if (stream_fill(text, 2, err) == -1)
			return -1;
		if ((piece = stream_view(text)).len == 0)
			break;
		piece.len -= !text->ended; /* a CR may have its LF to come */
		if (piece.len > bytes)
			piece.len = (size_t)bytes;
		if (!s->keeping->whole &&
		    bad_write(&s->keeping->parts[which], piece, err) == -1)
			return -1;
		s->crlfs += count_crlfs(stream_view(text), piece.len);
		stream_skip(text, piece.len);
		bytes -= piece.len;
	}
	return 0;
}

/* Keep the next so many bytes in a part; or pass them, if the whole is kept. */
static int
set_aside(struct splitter *s, enum part which, uint64_t bytes, struct slice id,
    const char *reason, struct error *err)
{
	const uint64_t left = text_left(&s->input->text);

	if (bytes > left)
		bytes = left;
	if (keeping_allows(s->keeping, bytes)) {
		if (bad_explain(&s->keeping->parts[which], id, reason, err) ==
		    -1)
			return -1;
	} else if (bytes == left) {
		unpack_discard_rest(s->input);
	}
	return pass(s, which, bytes, err);
}

/* The text is damaged from here to the end, or if `search' to a sound chain. */
static int
damage(struct splitter *s, bool search, const char *what, struct error *err)
{
	struct unpacking *in = s->input;
	uint64_t bytes = STREAM_NO_END, resume;
	enum part part = PART_REST;
	char reason[200];

	(void)snprintf(reason, sizeof reason, "%s, at byte %" PRIu64, what,
	    in->text.offset);
	/* Searching needs the rest on disk, and a bomb must not get there. */
	if (search && !s->resumed &&
	    (in->seekable || text_left(&in->text) <= unpack_allowance(in))) {
		if (unpack_make_seekable(in, err) == -1 ||
		    resync(in->text.file, in->text.offset, in->text.end,
			&resume, err) == -1)
			return -1;
		s->resumed = true;
		bytes = resume - in->text.offset;
		part = PART_DAMAGE;
	}
	if (aside_report(s, reason, err) == -1)
		return -1;
	return set_aside(s, part, bytes, slice_of(""), reason, err);
}

int
aside_rest(struct splitter *s, const char *what, struct error *err)
{
	return damage(s, false, what, err);
}

int
aside_until_sound(struct splitter *s, const char *what, struct error *err)
{
	return damage(s, true, what, err);
}

int
aside_bytes(struct splitter *s, uint64_t bytes, const char *what,
    struct error *err)
{
	if (aside_report(s, what, err) == -1)
		return -1;
	return set_aside(s, PART_DAMAGE, bytes, slice_of(""), what, err);
}

int
aside_oversize(struct splitter *s, size_t line_len, uint64_t bytes,
    struct error *err)
{
	const struct slice start =
	    slice_head(slice_from(stream_view(&s->input->text), line_len),
		GLIMPSE);
	char reason[80], *copy;
	struct item *item = conveyor_add(s->conveyor, start, &copy, err);

	if (item == NULL)
		return -1;
	(void)article_parse(&item->article, item->article.text, GLIMPSE, err);
	(void)snprintf(reason, sizeof reason,
	    "article too large `max-article is %" PRIu64 " bytes'",
	    s->input->site->conf.max_article);
	conveyor_explain(s->conveyor, ITEM_OVERSIZE, reason);
	return set_aside(s, PART_OVERSIZE, bytes,
	    item->article.value[HEADER_MESSAGE_ID], reason, err);
}

int
aside_uncounted(struct splitter *s, const struct count *count,
    struct error *err)
{
	/* The count line's own CR is none of the article's. */
	if (count->crlf && s->crlfs > 0)
		s->crlfs--;
	while (s->crlfs > 0) {
		(void)keeping_allows(s->keeping, s->crlfs);
		if (pass(s, PART_OVERSIZE, s->crlfs, err) == -1)
			return -1;
	}
	return 0;
}
