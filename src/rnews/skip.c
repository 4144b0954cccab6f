/* skip.c - moving text that cannot be filed to in.coming/bad. */
#include "skip.h"

#include <inttypes.h>
#include <stdio.h>

#include "resync.h"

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

/*
 * Move so many bytes to a part, unless the whole input is kept; set s->crlfs.
 */
static int
move_to_part(struct skipper *s, enum part which, uint64_t bytes,
    struct error *err)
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
		if (!s->parts->whole &&
		    bad_write(&s->parts->v[which], piece, err) == -1)
			return -1;
		s->crlfs += count_crlfs(stream_view(text), piece.len);
		stream_skip(text, piece.len);
		bytes -= piece.len;
	}
	return 0;
}

/* Keep the next so many bytes in a part, with s->reason. */
static int
skip(struct skipper *s, enum part which, uint64_t bytes, struct slice id,
    struct error *err)
{
	const uint64_t left = text_left(&s->input->text);

	if (bytes > left)
		bytes = left;
	if (bad_parts_allow(s->parts, bytes)) {
		if (bad_explain(&s->parts->v[which], id, s->reason, err) == -1)
			return -1;
	} else if (bytes == left) {
		unpack_discard_rest(s->input);
	}
	return move_to_part(s, which, bytes, err);
}

/* The text is damaged from here to the end, or if `search' to a sound chain. */
static int
damage(struct skipper *s, bool search, const char *what, struct error *err)
{
	struct unpacking *in = s->input;
	uint64_t bytes = STREAM_NO_END, resume;
	enum part part = PART_REST;

	(void)snprintf(s->reason, sizeof s->reason, "%s, at byte %" PRIu64,
	    what, in->text.offset);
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
	return skip(s, part, bytes, slice_of(""), err);
}

int
skip_rest(struct skipper *s, const char *what, struct error *err)
{
	return damage(s, false, what, err);
}

int
skip_until_sound(struct skipper *s, const char *what, struct error *err)
{
	return damage(s, true, what, err);
}

int
skip_bytes(struct skipper *s, uint64_t bytes, const char *what,
    struct error *err)
{
	(void)snprintf(s->reason, sizeof s->reason, "%s", what);
	return skip(s, PART_DAMAGE, bytes, slice_of(""), err);
}

int
skip_oversize(struct skipper *s, uint64_t bytes, struct slice id,
    struct error *err)
{
	(void)snprintf(s->reason, sizeof s->reason,
	    "article too large `max-article is %" PRIu64 " bytes'",
	    s->input->site->conf.max_article);
	return skip(s, PART_OVERSIZE, bytes, id, err);
}

int
skip_uncounted(struct skipper *s, const struct count *count, struct error *err)
{
	/* The count line's own CR is none of the article's. */
	if (count->crlf && s->crlfs > 0)
		s->crlfs--;
	while (s->crlfs > 0) {
		(void)bad_parts_allow(s->parts, s->crlfs);
		if (move_to_part(s, PART_OVERSIZE, s->crlfs, err) == -1)
			return -1;
	}
	return 0;
}
