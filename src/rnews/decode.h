/*
 * decode.h - one layer of compression or coding, undone as a stream.
 *
 * Data that is damaged is no error: the stream just ends, and the decoder says
 * why.  An error is local trouble, such as a helper that is missing.
 */
#ifndef DECODE_H
#define DECODE_H

#include <stdbool.h>
#include <stdint.h>
#include <zlib.h>

#include "news/base/error.h"
#include "news/base/stream.h"
#include "news/format/batch.h"
#include "news/format/c7.h"
#include "news/incoming/unpacker.h"
#include "news/site/conf.h"

/* Zeroed, it is closed.  Once open it must not be moved. */
struct decoder {
	/* These are final once the stream has ended. */
	char fault[256]; /* what is wrong with the data, or "" */
	uint64_t sound;	 /* how much of the output can be trusted */

	enum compression compression;
	uint64_t produced;
	struct stream input;
	z_stream zlib;
	bool in_member;
	struct c7 c7;
	struct buf decoded;
	struct unpacker helper;
};

/*
 * Set *output to decode a regular file from an offset to its end.  If the
 * caller lowers output->end, data that stops short of it is an error.
 */
int decoder_open(struct decoder *d, struct stream *output,
    enum compression compression, const struct file *f, uint64_t offset,
    const struct conf *conf, struct error *err);
void decoder_close(struct decoder *d);

#endif
