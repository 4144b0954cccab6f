/* judge.h - whether an article is filed, and in which groups. */
#ifndef JUDGE_H
#define JUDGE_H

#include "news/commit/commit.h"
#include "news/feed/route.h"
#include "news/groups/groupedit.h"
#include "news/history/refusal.h"
#include "news/relay/relay.h"
#include "news/removal/cancel.h"

/* What articles are judged by, in one turn. */
struct criteria {
	struct relay_options options;
	const struct turn *turn;
	struct commit *commit;
	struct active *active;
	struct router *router;
	struct index *index;
	struct refusals *refusals;
	struct cancelwait *waiting;
	int64_t cutoff;	    /* by explist */
	int64_t reach;	    /* as from history_reach() */
	bool had_live_news; /* not only imports; known only under -k */
};

/* Zeroed, it is ready, and it may be used again.  Free places and only. */
struct judgement {
	enum verdict verdict;
	struct placing *places; /* if it is to be filed */
	size_t place_count, place_room;
	bool moderated;
	bool local;	  /* posted here, so it is not for ME to turn it away */
	const char *note; /* if not NULL, a refusal is remembered with this */
	uint64_t renumbered;
	/* If the sender may not feed all its groups, the others; else empty. */
	struct buf only;

	/* When restoring; else zero. */
	struct index_hit former; /* the article's line in history, if any */
	bool own_copy;		 /* it has our Xref, and us in its Path */
	bool lifted;		 /* its takedown here has been undone */

	/* The groups made so far, for the caller to save; NULL for none. */
	struct groupedit *new_groups;
};

/* Returns 0, or -1 for local trouble.  With a refusal, err says why. */
int judge(const struct criteria *c, const struct article *a,
    const struct origin *origin, struct judgement *j, struct error *err);

#endif
