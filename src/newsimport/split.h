/* split.h - finding the articles in an mbox, a batch or a file of one. */
#ifndef NEWSIMPORT_SPLIT_H
#define NEWSIMPORT_SPLIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/stream.h"
#include "tally.h"

/* An article as the archive has it, less the archive's own framing. */
struct found {
	struct buf text; /* incomplete if NOTE_TOO_LARGE */
	note_set notes;
	uint64_t offset;  /* in the stream */
	bool alone;	  /* it had the file to itself */
	bool postmarked;  /* the mbox's From line gave a date ... */
	int64_t postmark; /* ... namely this */
};

/* May change *found, which is good only for the call. */
typedef int split_visit(void *context, struct found *found, struct error *err);

#define SPLIT_NO_NEWS 1

/*
 * Visit each article of s, holding about `limit' bytes of one at most.  Returns
 * 0, -1, or SPLIT_NO_NEWS if s is in no form that we know.  An article that an
 * error cuts short is not visited.
 */
int split_archive(struct stream *s, size_t limit, split_visit *visit,
    void *context, struct error *err);

#endif
