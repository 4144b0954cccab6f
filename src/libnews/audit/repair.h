/* repair.h - acting on an inventory that has been checked. */
#ifndef REPAIR_H
#define REPAIR_H

#include "check.h"

struct repair {
	const struct expire_lock *lock;
	const struct turn *turn;
	struct inventory *inv;
	const struct checked_history *history;
	struct audit_tally *tally; /* has the damage, and gets what is done */
};

/* repair.c: as audit_repair(). */
int repair_all(const struct repair *r, struct active *active, bool anew,
    struct error *err);
/* repairhistory.c: the step that writes history again. */
int repair_history(const struct repair *r, struct error *err);

#endif
