/*
 * expire.h - what the parts of expire share.
 *
 * scan.c reads history, with no lock but LOCKexpire, and gathers the links that
 * are due.  For each round of them, spare.c lets off those that a feed still
 * needs, archive.c copies those that a rule says to, and news/removal.h does
 * the rest.  Afterwards compact.c rewrites history, if that has become worth
 * it.
 */
#ifndef EXPIRE_H
#define EXPIRE_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/table.h"
#include "news/config/explist.h"
#include "news/feed/queue.h"
#include "news/groups/active.h"
#include "news/removal/removal.h"
#include "news/site/site.h"

struct rule_tally {
	uint64_t links, bytes;
	uint64_t held; /* could not be archived, and so stay */
};

struct feed_tally {
	uint64_t spared, lost;
};

struct expiry {
	struct site site;
	struct expire_lock *lock;
	struct store *store;
	struct active *active; /* NULL until it is needed */
	struct explist rules;
	char *rules_path;
	const char *archive; /* for `@', or NULL */
	int64_t now;
	bool dry_run, verbose;
	int status; /* the exit code, for trouble that has been reported */

	struct table rules_by_group;
	struct arena arena;
	struct removal due; /* this round's links */

	bool nearly_full;
	bool queues_unknown; /* one could not be read, as has been reported */
	struct queue_list queues;
	struct feed_tally *feeds;   /* for each queue */
	struct rule_tally *tallies; /* for each rule */

	uint64_t length; /* of history, as far as it is settled */
	uint64_t dead;	 /* how much of that compacting would drop */
};

/* rules.c */

/* From path, or with NULL the site's own.  `checking' is stricter, for -c. */
int read_rules(struct expiry *e, const char *path, bool checking,
    struct error *err);
/* Where a rule archives to, or NULL if it does not. */
const char *archive_of(const struct expiry *e, const struct rule *rule);

/* scan.c */

/* Remove all that is due, and work out e->dead. */
int scan(struct expiry *e, struct error *err);
/* The rule for a group that the scan has met. */
const struct rule *rule_of(const struct expiry *e, struct slice group);
/* Add "comp/lang/c/7 <id>" to b, for a due link. */
void describe(struct buf *b, const struct expiry *e, const struct due_group *g,
    const struct due_link *v);
/* May an ID that came then be forgotten, once it has no file? */
bool forgettable(const struct expiry *e, int64_t arrival);

/* spare.c */

/* Spare what is queued, if it can wait.  Are some that cannot still due? */
bool spare_queued(struct expiry *e);
/* Say which queued links are to go, once nothing else can spare them. */
void tell_losses(struct expiry *e);

/* archive.c */

/* Spares those that cannot be archived durably, and reports why. */
void archive_due(struct expiry *e);

/* compact.c */

struct compaction {
	uint64_t before, after; /* bytes */
	uint64_t forgotten;	/* IDs */
};

int compact(struct expiry *e, struct compaction *done, struct error *err);

#endif
