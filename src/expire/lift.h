/* lift.h - undoing a takedown. */
#ifndef LIFT_H
#define LIFT_H

#include <stdbool.h>

#include "news/format/idlist.h"
#include "news/site/lock.h"

/*
 * Let these articles be filed or restored again.  An ID that was not taken down
 * is reported and left alone, and UNKNOWN_ID is returned.
 */
int lift_takedowns(const struct expire_lock *lock, const struct id_list *ids,
    bool verbose, struct error *err);

#endif
