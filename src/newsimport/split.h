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
