/*
 * groupedit.h - making, changing and removing groups.
 *
 * Keeps active in step with the group's directory, active.times (when each was
 * made), newsgroups (descriptions) and active.removed (the high marks of
 * removed groups, so that a group made again does not reuse numbers).  A roster
 * lives within one turn.  After a crash, making the same changes again finishes
 * them.
 */
#ifndef NEWS_GROUPEDIT_H
#define NEWS_GROUPEDIT_H

#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/groups/active.h"
#include "news/site/site.h"

struct roster;

struct roster *roster_open(struct site *site, struct error *err);
/* Changes that were not saved are forgotten. */
void roster_close(struct roster *r);

/*
 * Add a group that is not in active; name and flag are valid.  With an empty
 * creator it is not announced in active.times.
 */
struct group *roster_add(struct roster *r, struct slice name, struct slice flag,
    struct slice creator, struct error *err);
/* Its articles stay until they expire. */
void roster_remove(struct roster *r, struct group *g);
/* Empty text removes the description. */
void roster_describe(struct roster *r, struct slice name, struct slice text);

/* Make these changes, and any made to active directly, durable. */
int roster_save(struct roster *r, struct error *err);

#endif
