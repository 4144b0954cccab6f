/*
 * groupedit.h - making, changing and removing groups.
 *
 * Keeps active in step with the store, active.times (when each was made),
 * newsgroups (descriptions) and active.removed (the high marks of removed
 * groups, so that a group made again does not reuse numbers).  After a crash,
 * making the same changes again finishes them.
 */
#ifndef NEWS_GROUPEDIT_H
#define NEWS_GROUPEDIT_H

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/groups/active.h"
#include "news/site/lock.h"

#define DESCRIPTIONS_FILE "newsgroups"
#define TIMES_FILE "active.times"

/* After a restore or a promotion, so many numbers are skipped, and one for each
 * second lost. */
#define SKIP_LEAST 100000

struct groupedit;

/* active is the turn's. */
struct groupedit *groupedit_open(const struct turn *turn, struct active *active,
    struct error *err);
/* If there are changes that were not saved, the turn must end. */
void groupedit_close(struct groupedit *ge);

/*
 * Add a group that is not in active; name and flag are valid.  With an empty
 * creator it is not announced in active.times.
 */
struct group *groupedit_add(struct groupedit *ge, struct slice name,
    struct slice flag, struct slice creator, struct error *err);
/* Its articles stay until they expire. */
void groupedit_remove(struct groupedit *ge, struct group *g);
/* Leave the next numbers unused in every group, those not yet made included. */
int groupedit_skip(struct groupedit *ge, uint64_t count, struct error *err);
/* Say when a group was made, and by whom. */
void groupedit_date(struct groupedit *ge, struct slice name, int64_t made,
    struct slice creator);
/* Empty text removes the description. */
void groupedit_describe(struct groupedit *ge, struct slice name,
    struct slice text);

/* Make these changes, and any made to active directly, durable. */
int groupedit_save(struct groupedit *ge, struct error *err);

#endif
