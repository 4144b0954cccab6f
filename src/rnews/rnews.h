/*
 * rnews.h - what the parts of rnews share.
 *
 * An article's way down, from stdin to disk:
 *
 *	main.c		opens the input; drain.c, the inputs that wait
 *	input.c		takes lists of articles from the reader, and files them
 *	  reader.c	  reads ahead in a thread:
 *	    split.c	    cuts at the counts, after unpack.c and decode.c
 *	    skip.c	    moves damage to in.coming/bad
 *	  relay/intake.c  parses and filters; then, in libnews:
 *	  relay/relay.c	  takes a turn, in which
 *	    judge.c	    refuses the article or chooses its groups
 *	    filing.c	    makes all that is written for it
 *	  commit/commit.c  has store/ write it, and makes it durable
 */
#ifndef RNEWS_H
#define RNEWS_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/relay/intake.h"
#include "news/site/site.h"
#include "reuse.h"

struct rnews {
	struct site site;
	struct dir incoming;
	struct expire_lock *lock; /* while restoring */
	struct intake intake;	  /* closed while inputs are only queued */
	struct reuse reuse;	  /* zeroed unless it is an import */

	/* For the summary. */
	uint64_t verdicts[VERDICT_COUNT];
	uint64_t damaged, queued; /* inputs */
};

/* input.c */

#define INPUT_DAMAGED 1

/*
 * File all that f holds, from where it stands.  When this returns 0 or
 * INPUT_DAMAGED, all of it is safe on disk, and any damage has been reported.
 * max-batch applies if it is limited, as all input is but the admin's own.
 */
int input_file(struct rnews *r, const struct file *f,
    const struct origin *origin, bool limited, struct error *err);

/* import.c */

/* Articles that keep their old numbers come in any order; overview must not. */
int sort_overviews(struct site *site, struct error *err);

/* drain.c */

/*
 * File what waits in in.coming, posts included.  Reports each failure; false if
 * there was local trouble.
 */
bool drain(struct rnews *r);

#endif
