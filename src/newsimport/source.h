/*
 * source.h - getting from a path to the text of the files that it stands for.
 */
#ifndef NEWSIMPORT_SOURCE_H
#define NEWSIMPORT_SOURCE_H

#include <iconv.h>
#include <stdbool.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/stream.h"
#include "news/incoming/unpacker.h"

/* walk.c: the files of a directory tree that may hold news. */

enum walk_find {
	WALK_FILE,
	WALK_SINGLE,	 /* one that a spool or a Maildir has for one article */
	WALK_SPECIAL,	 /* a device, a pipe or a link to nowhere */
	WALK_PASSED_OVER /* a file or a whole directory */
};

struct walk {
	bool follow_links; /* but not round in circles */
	int (*visit)(void *context, const char *path, enum walk_find what,
	    struct error *err);
	void *context;
};

/*
 * Visit each file below a directory, short names first so that articles come by
 * number.  A spool's queues and a Maildir's tmp are passed over, as are names
 * that start with a dot, but for a Maildir's folders.
 */
int walk_tree(const char *top, const struct walk *walk, struct error *err);

/* Seconds for a helper that makes no headway; rnews has the same default. */
#define HELPER_TIMEOUT 600

/* The most that so many bytes may unpack to.  News packs to about a quarter. */
static inline uint64_t
most_unpacked(uint64_t bytes)
{
	return 1024 * MIB + 200 * bytes;
}

#define UNPACKS_TOO_MUCH \
	"it unpacks to over 1 GB and 200 times its size; if that is right, unpack it first"

/* source.c: a file that may be compressed. */

struct source {
	struct stream stream; /* the contents, unpacked; damage is ERROR_DATA */
	struct unpacker unpacker;
	uint64_t most; /* that it may unpack to */
};

/*
 * Start reading f, which stays open and *s in place until source_close().  That
 * is due even after a failure.
 */
int source_open(struct source *s, const struct file *f, struct error *err);
void source_close(struct source *s);

/* bundle.c: zip and tar files, which unzip and tar unpack for us. */

/* bundle_is() needs to see this much. */
#define BUNDLE_VIEW 512

struct bundle {
	char *top;     /* a directory of our own */
	char *members; /* within that */
};

bool bundle_is(struct slice start);
/*
 * Unpack the rest of s below the directory `scratch'.  Damage is ERROR_DATA.
 * bundle_remove() is due even after a failure.
 */
int bundle_unpack(struct bundle *b, struct stream *s, const char *scratch,
    struct error *err);
/*
 * result is the outcome so far: if it is -1, it is returned with err untouched.
 */
int bundle_remove(struct bundle *b, int result, struct error *err);

/* A file that was saved as UTF-16, or with CRs for LFs. */

struct recoder {
	struct stream decoded, mended;
	struct stream *text; /* one of those, or the stream as it was given */
	struct stream *raw;
	iconv_t utf16;
};

/*
 * Make r->text a stream of bytes, with LF in its line ends.  *r stays in place
 * until recoder_close(), which is due even after a failure.
 */
int recoder_open(struct recoder *r, struct stream *raw, struct error *err);
void recoder_close(struct recoder *r);

#endif
