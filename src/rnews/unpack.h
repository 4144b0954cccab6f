/*
 * unpack.h - getting a batch out of its envelopes.
 *
 * A check sum comes at the end of its data, and an article that is filed from
 * corrupt data would block the good copy for ever.  So each layer is decoded to
 * its end before any of it is used.  A small result is kept from that trial; a
 * large one is decoded again, which costs time but no space.
 */
#ifndef UNPACK_H
#define UNPACK_H

#include <stdbool.h>
#include <stdint.h>

#include "decode.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/stream.h"
#include "news/site/site.h"

/* Zeroed but for the first two fields, it is ready.  It must not be moved. */
struct unpacking {
	const struct site *site;
	uint64_t limit; /* on what a layer may unpack to */

	/* The input to begin with; then what it unpacks to. */
	struct stream text;
	bool seekable;	 /* text reads a range of text.file */
	char fault[256]; /* why text is not all that was sent, or "" */

	/*
	 * The input as it came, if it was in an envelope; else original is
	 * NULL.
	 */
	const struct file *original;
	uint64_t original_start, original_size;

	struct file spooled, layer;
	struct decoder decoder;
};

/* Unwrap u->text until it is no longer in an envelope. */
int unpack(struct unpacking *u, struct error *err);
/* Make u->text seekable, by copying what is left of it if need be. */
int unpack_make_seekable(struct unpacking *u, struct error *err);
/* End u->text here, without reading on. */
void unpack_discard_rest(struct unpacking *u);
/*
 * How much of the unpacked text may be written to disk as it is.  The input
 * itself is kept instead of more, so a bomb takes no more room than it came in.
 */
uint64_t unpack_allowance(const struct unpacking *u);
void unpack_free(struct unpacking *u);

#endif
