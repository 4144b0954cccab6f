/*
 * rnews.h - what the parts of rnews share.
 *
 * An article's way through: main.c opens the input and intake.c starts a thread
 * to read it.  There unpack.c removes the envelopes, and split.c cuts it into
 * articles and parses them.  The conveyor brings them back to intake.c, which
 * offers each to the relay (news/relay.h) to be judged, filed and committed.
 */
#ifndef RNEWS_H
#define RNEWS_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"
#include "news/incoming/bad.h"
#include "news/relay/filter.h"
#include "news/relay/relay.h"
#include "news/site/site.h"

struct rnews {
	struct site site;
	struct dir incoming;
	struct relay *relay;
	struct bad *bad;
	struct filter filter;

	/* For the summary. */
	uint64_t verdicts[VERDICT_COUNT];
	uint64_t damaged, queued; /* inputs */
};

/* intake.c */

#define INPUT_DAMAGED 1

/*
 * File all that f holds, from where it stands.  When this returns 0 or
 * INPUT_DAMAGED, all of it is safe on disk, and any damage has been reported.
 */
int intake(struct rnews *r, const struct file *f, const struct origin *origin,
    struct error *err);

/* import.c */

/* Articles that keep their old numbers come in any order; overview must not. */
int sort_overviews(struct site *site, struct error *err);

/* drain.c */

/*
 * File what waits in in.coming.  Reports each failure; false if there was one.
 */
bool drain(struct rnews *r);

/* posts.c */

/* The same for the posts that wait in in.coming/posts. */
bool drain_posts(struct rnews *r);

#endif
