/* source.h - reading a file that may be compressed. */
#ifndef NEWSIMPORT_SOURCE_H
#define NEWSIMPORT_SOURCE_H

#include "news/base/child.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/stream.h"

struct source {
	struct stream stream; /* the contents, unpacked; damage is ERROR_DATA */
	struct child unpacker;
};

/*
 * Start reading f, which stays open and *s in place until source_close().  That
 * is due even after a failure.
 */
int source_open(struct source *s, const struct file *f, struct error *err);
void source_close(struct source *s);

#endif
