/* batch.h - the framing of a batch, and the envelopes that it can come in. */
#ifndef NEWS_BATCH_H
#define NEWS_BATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

/*
 * No count line or label is longer; the functions below need to see this much.
 */
#define BATCH_LINE_MAX 256

/* The line "#! rnews N" before each article. */
struct count {
	uint64_t bytes; /* N; one too large to hold is COUNT_HUGE */
	size_t line_len;
	bool crlf; /* the line itself ends in CRLF */
};

#define COUNT_HUGE (UINT64_MAX / 4)

/* Does text start with a whole count line?  Words after N are ignored. */
bool batch_count(struct slice text, struct count *count);
/*
 * Does an article end where `after' starts?  Only if, past any blank lines,
 * there is nothing, or a count line for as far as it goes.  Otherwise its count
 * is wrong, and it would pass for whole with too little text or too much.
 */
bool batch_ends_article(struct slice after);
void batch_add_count(struct buf *b, uint64_t bytes);

/* How many bytes of blank lines start text. */
size_t batch_gap(struct slice text);
/*
 * How many bytes of text a count covers that leaves out each CR before an LF.
 * SIZE_MAX if text is too short.
 */
size_t batch_span_without_crs(struct slice text, size_t bytes);

enum compression {
	COMPRESSION_NONE,
	COMPRESSION_GZIP,
	COMPRESSION_COMPRESS,
	COMPRESSION_BZIP2,
	COMPRESSION_XZ,
	COMPRESSION_ZSTD,
	COMPRESSION_7BIT
};

struct envelope {
	size_t label_len; /* of a line such as "#! cunbatch", or 0 */
	enum compression compression;
};

/*
 * Is text in an envelope?  The compression is told by the bytes themselves,
 * whatever the label says; only the 7-bit code, which has no signature, goes by
 * its label.
 */
bool batch_envelope(struct slice text, struct envelope *envelope);

#endif
