/*
 * incoming.h - NEWSARTS/in.coming: input that is safe on disk but not yet
 * filed.
 *
 * A name that starts with a digit is a whole input, ours or C News's.  Ours
 * start with a line that says when and from whom we took them.  The transport's
 * group may write here, so nothing in the directory is trusted.  No turn is
 * needed.
 */
#ifndef NEWS_INCOMING_H
#define NEWS_INCOMING_H

#include <sys/types.h>

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/stream.h"
#include "news/site/site.h"

#define INCOMING_DIR "in.coming"

/* Open the directory, making it, for the owner alone, if it is missing. */
int incoming_open(struct dir *d, const struct dir *arts, struct error *err);
/* Has the admin paused filing?  Returns 1, 0 or -1. */
int incoming_stopped(const struct dir *d, struct error *err);
/* The same for one who has no use for the directory.  With 1, err says so. */
int incoming_paused(const struct site *site, struct error *err);

/*
 * Durably leave header, then all of input, in d under a new name that starts
 * with the time.  The file is readable by all, since the site's owner must read
 * it.
 */
int incoming_publish(const struct dir *d, struct slice header,
    struct stream *input, struct error *err);
/* Publish input for rnews -U.  sender may be NULL. */
int incoming_queue(const struct dir *d, struct stream *input,
    const char *sender, struct error *err);

/*
 * Call take for each input that waits in d, until filing is paused in incoming.
 * A failure is reported and holds up no other input.  Returns false if there
 * was local trouble.  Also removes what was left half written two days ago.
 */
bool incoming_each(const struct site *site, const struct dir *incoming,
    const struct dir *d,
    int (*take)(void *context, const char *name, struct error *err),
    void *context,
    int (*report)(const struct site *site, const struct error *err));

/*
 * How much of the start of a file is our own heading, and not the input.  Sets
 * *id to the ID that it gives a post, or to nothing.
 */
size_t incoming_heading(struct slice start, struct slice *id);

struct waiting_input {
	struct file file; /* locked against other takers; drop it when done */
	uint64_t start;	  /* of the input itself */
	int64_t taken;
	uid_t owner;
	char sender[64]; /* "" if none was noted */
};

/*
 * Returns FILE_ABSENT if another process has it or has had it.  A link, or
 * anything but a plain file, is an error.
 */
int incoming_claim(const struct dir *d, const char *name,
    struct waiting_input *input, struct error *err);

#endif
