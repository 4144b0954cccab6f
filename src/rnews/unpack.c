/* unpack.c - getting a batch out of its envelopes. */
#include "unpack.h"

#include <inttypes.h>
#include <stdio.h>

#include "news/incoming/incoming.h"

#define MOST_ENVELOPES 4
/* Enough to see a label and the signature after it. */
#define SNIFF (2 * BATCH_LINE_MAX)
/* A scratch file of up to this size is kept in memory. */
#define SMALL (8 * MIB)

uint64_t
unpack_allowance(const struct unpacking *u)
{
	/* Real news shrinks to a third or so, and never to a twentieth. */
	return u->original != NULL ? 4 * MIB + 20 * u->original_size :
				     UINT64_MAX;
}

static int
open_scratch(const struct unpacking *u, struct file *f, bool small,
    struct error *err)
{
	struct dir incoming;
	int result = incoming_open(&incoming, &u->site->arts, err);

	if (result == 0)
		result = file_scratch(f, &incoming, small, err);
	dir_close(&incoming);
	return result;
}

/* Go on from the start of a file that now holds the text. */
static void
read_from(struct unpacking *u, struct file *home, struct file scratch,
    uint64_t size)
{
	stream_free(&u->text);
	decoder_close(&u->decoder);
	file_drop(home);
	*home = scratch;
	stream_from_range(&u->text, home, 0, size);
	u->seekable = true;
}

/* Past what could be filed and set aside, a pipe would only fill the disk. */
static int
copy_rest(struct unpacking *u, const struct file *to, struct error *err)
{
	const uint64_t most = u->limit == UINT64_MAX ?
	    STREAM_NO_END :
	    u->limit + u->site->conf.max_bad;

	if (stream_copy(&u->text, to, most, err) == -1 ||
	    stream_fill(&u->text, 1, err) == -1)
		return -1;
	if (stream_view(&u->text).len == 0)
		return 0;
	return error_set(err, ERROR_SYSTEM,
	    "the input is too large to file or to keep; raise max-batch or max-bad in news.conf");
}

int
unpack_make_seekable(struct unpacking *u, struct error *err)
{
	const uint64_t start = u->text.offset;
	struct file copy = { 0 };

	if (u->seekable)
		return 0;
	if (stream_fill(&u->text, MIB, err) == -1 ||
	    open_scratch(u, &copy,
		u->text.ended && stream_view(&u->text).len <= SMALL,
		err) == -1 ||
	    copy_rest(u, &copy, err) == -1) {
		file_drop(&copy);
		return -1;
	}
	read_from(u, u->original == NULL ? &u->spooled : &u->layer, copy,
	    u->text.offset - start);
	return 0;
}

/* The first fault is the cause of any later one. */
PRINTF_LIKE(2, 3)
static void
note_fault(struct unpacking *u, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (u->fault[0] == '\0')
		(void)vsnprintf(u->fault, sizeof u->fault, format, args);
	va_end(args);
}

void
unpack_discard_rest(struct unpacking *u)
{
	stream_free(&u->text);
	u->text.end = u->text.offset;
	u->text.ended = true;
}

/* A first decoding of one layer. */
struct trial {
	struct stream output;
	struct file kept;
	uint64_t keep; /* kept holds the output, if it is no longer than this */
	uint64_t limit;
};

static int
run_trial(struct unpacking *u, struct trial *t, struct error *err)
{
	struct envelope inner;
	struct slice piece;
	uint64_t most = UINT64_MAX;
	int result;

	if (stream_fill(&t->output, SNIFF, err) == -1)
		return -1;
	t->keep = SMALL;
	t->limit = u->limit;
	/* The next decoder will need it as a file. */
	if (batch_envelope(stream_view(&t->output), &inner)) {
		t->keep = unpack_allowance(u);
		t->limit = t->keep < t->limit ? t->keep : t->limit;
	}
	if (open_scratch(u, &t->kept, t->keep <= SMALL, err) == -1)
		return -1;
	while ((result = stream_piece(&t->output, &most, &piece, err)) == 1 &&
	    t->output.offset <= t->limit)
		if (t->output.offset <= t->keep &&
		    file_write(&t->kept, piece, err) == -1)
			return -1;
	return result == -1 ? -1 : 0;
}

/* Go on with what the trial has shown to be sound. */
static int
follow_trial(struct unpacking *u, struct trial *t, struct error *err)
{
	const enum compression compression = u->decoder.compression;
	const uint64_t sound = u->decoder.sound, at = u->text.offset;
	const struct file *compressed = u->text.file;

	if (t->output.offset > t->limit) {
		note_fault(u, "it unpacks to more than %" PRIu64 " bytes%s",
		    t->limit,
		    t->limit == u->limit ? ", the max-batch of news.conf" :
					   " of further envelopes");
		unpack_discard_rest(u);
		return 0;
	}
	note_fault(u, "%s", u->decoder.fault);
	if (t->output.offset <= t->keep) {
		/* A helper would read past the end of our range. */
		if (file_truncate(&t->kept, sound, err) == -1)
			return -1;
		read_from(u, &u->layer, t->kept, sound);
		t->kept = (struct file){ 0 };
		return 0;
	}
	stream_free(&u->text);
	decoder_close(&u->decoder);
	u->seekable = false;
	if (decoder_open(&u->decoder, &u->text, compression, compressed, at,
		&u->site->conf, err) == -1)
		return -1;
	u->text.end = sound;
	return 0;
}

static int
decode_layer(struct unpacking *u, enum compression compression,
    struct error *err)
{
	struct trial t = { 0 };
	int result = 0;

	if (decoder_open(&u->decoder, &t.output, compression, u->text.file,
		u->text.offset, &u->site->conf, err) == -1 ||
	    run_trial(u, &t, err) == -1 || follow_trial(u, &t, err) == -1)
		result = -1;
	stream_free(&t.output);
	file_drop(&t.kept);
	return result;
}

static int
remember_original(struct unpacking *u, struct error *err)
{
	if (unpack_make_seekable(u, err) == -1 ||
	    stream_fill(&u->text, SNIFF, err) == -1)
		return -1;
	u->original = u->text.file;
	u->original_start = u->text.offset;
	u->original_size = u->text.end - u->text.offset;
	return 0;
}

int
unpack(struct unpacking *u, struct error *err)
{
	for (int depth = 0;; depth++) {
		struct envelope e;
		struct count count;

		/*
		 * A plain batch on a slow pipe must not wait for a whole SNIFF.
		 */
		if (stream_fill_line(&u->text, 0, SNIFF, err) == -1)
			return -1;
		if (batch_count(stream_view(&u->text), &count))
			return 0;
		if (stream_fill(&u->text, SNIFF, err) == -1)
			return -1;
		if (!batch_envelope(stream_view(&u->text), &e))
			return 0;
		if (depth == MOST_ENVELOPES) {
			note_fault(u, "envelopes are nested more than %d deep",
			    MOST_ENVELOPES);
			unpack_discard_rest(u);
			return 0;
		}
		if (depth == 0 && remember_original(u, err) == -1)
			return -1;
		stream_skip(&u->text, e.label_len);
		if (u->text.offset == u->text.end)
			note_fault(u, "nothing follows the label");
		if (e.compression != COMPRESSION_NONE &&
		    decode_layer(u, e.compression, err) == -1)
			return -1;
	}
}

void
unpack_free(struct unpacking *u)
{
	stream_free(&u->text);
	decoder_close(&u->decoder);
	file_drop(&u->spooled);
	file_drop(&u->layer);
}
