/* framing.h - finding where each article of a batch ends. */
#ifndef NEWS_FRAMING_H
#define NEWS_FRAMING_H

#include "news/base/stream.h"
#include "news/format/batch.h"

/* What comes next.  Each caller has its own policy on damage. */
enum frame {
	FRAME_FAILED = -1,
	FRAME_END,
	FRAME_ARTICLE,
	FRAME_OVERSIZE, /* it has not been read */
	FRAME_CUT_SHORT,
	FRAME_NO_COUNT,
	FRAME_WRONG_COUNT,
	FRAME_AMBIGUOUS /* it fits both with the CRs and without */
};

struct framing {
	/* The caller sets these two; the rest may start as zero. */
	struct stream *text;
	uint64_t most; /* bytes in an article */

	struct count count;
	struct slice article; /* the longer reading, if it is ambiguous */
	bool begun;	      /* so an article must have a count */
	bool single;	      /* the input is one article, with no count */
	bool counted;	      /* the way of counting is known */
	bool without_crs;     /* the last count left out the CRs */
};

/* Pass blank lines, and have the next line in view. */
int framing_pass_gap(struct stream *text, struct error *err);
/* Do that, and say what is then in view, without using it up. */
enum frame framing_look(struct framing *f, struct error *err);
/*
 * Does an article end where the stream stands?  Returns 1, 0 or -1.  This is
 * for a caller that has used up an oversize one.
 */
int framing_at_boundary(struct framing *f, struct error *err);

#endif
