/* split.h - finding the articles in a file of any form that we know. */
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
	uint64_t offset, line; /* in the stream */
	bool alone;	       /* it had the file to itself */
	bool exact;	       /* news software wrote it, and changed nothing */
	bool postmarked;       /* the mbox's From line gave a date ... */
	int64_t postmark;      /* ... namely this */
};

struct split_job {
	size_t limit; /* about the most of one article to hold */
	bool single;  /* the file's place shows that it holds one article */
	bool mail;    /* messages that name no group are wanted too */
	/* May change *found, which is good only for the call. */
	int (*visit)(void *context, struct found *found, struct error *err);
	/*
	 * Told of each guess at the file's form, and the line that it is about.
	 */
	void (*guess)(void *context, enum note note, uint64_t line);
	void *context;
};

#define SPLIT_NO_NEWS 1

/*
 * Visit each article of s.  Returns 0, -1, or SPLIT_NO_NEWS if s is in no form
 * that we know.  An article that an error cuts short is not visited.
 */
int split_archive(struct stream *s, const struct split_job *job,
    struct error *err);

#endif
